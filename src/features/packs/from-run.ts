import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import type { PackKind } from '../../domain/pack-names.ts';
import { resolveProject } from '../../store/paths.ts';
import { locateRun } from '../../store/runs/locate.ts';
import { readCouncilRun, readLegs, readSessionMetadata, readWaveMetadata } from '../../store/runs/read.ts';
import { recordedOptions } from './recorded-options.ts';

/** What a pack holds, before it is checked. */
export interface PackSettings {
  kind?: PackKind;
  bench?: string | string[];
  model?: string;
  chair?: string;
  critic?: string;
  lenses?: string[];
  template?: string;
  options?: Record<string, unknown>;
}

function councilSettings(runDir: string): PackSettings {
  const { bench, chair, critic, lenses, template, options, debate, quick } = readCouncilRun(runDir);
  const { timeout, maxCost, gateway } = options;
  return {
    kind: 'council',
    bench,
    // A chair from the bench was the run's best-ranked seat, not a choice of the user's.
    chair: chair && !bench.includes(chair) ? chair : undefined,
    critic: critic ?? undefined,
    lenses: lenses ?? undefined,
    template,
    options: { timeout, maxCost: maxCost ?? undefined, gateway, debate: debate?.enabled, quick },
  };
}

function sessionOptions(session: SessionMetadata | undefined): PackSettings['options'] {
  return { agent: session?.agent, thinking: session?.thinking ?? undefined };
}

function modelAsTyped({ modelInput, model }: SessionMetadata): string {
  return modelInput ?? model;
}

function settingsInDocuments({ type, project, dir }: ReturnType<typeof locateRun>, id: string): PackSettings {
  if (type === 'council-run') return councilSettings(dir);
  if (type === 'wave') {
    const legs = readLegs(project, readWaveMetadata(project, id));
    return { kind: 'fanout', bench: legs.map(modelAsTyped), options: sessionOptions(legs[0]) };
  }
  const session = readSessionMetadata(project, id);
  const options = { ...sessionOptions(session), noUi: session.mode === 'headless' };
  return { kind: 'solo', model: modelAsTyped(session), options };
}

/** The settings of a run. Its documents give those that it settled on, and its recorded options the rest. */
export function settingsOfRun(from: string | undefined, id: string): PackSettings {
  const run = locateRun(resolveProject(from), id);
  const settings = settingsInDocuments(run, id);
  const settled = Object.entries(settings.options ?? {}).filter(([, value]) => value !== undefined);
  return { ...settings, options: { ...recordedOptions(run.dir), ...Object.fromEntries(settled) } };
}
