import type { Config } from '../../domain/config/config.ts';
import type { RunDocument } from '../../domain/documents/runs/run.ts';
import type { AliasAudit } from '../../domain/documents/setup/alias-audit.ts';
import { inScratchDir } from '../../store/files/scratch.ts';
import { setting } from '../../store/settings.ts';
import { runFanout } from '../fanout/run-fanout.ts';
import { tryRoutes } from '../models/routing/bench.ts';
import { createRouter } from '../models/routing/router.ts';

type Probe = AliasAudit['probe'][number];

const WINDOW_MINUTES = 0.5;

function probeOf({ modelInput, model, status, error, usage }: RunDocument): Probe {
  const wasSilent = status === 'timeout' || error?.startsWith('NO_OUTPUT_BACKSTOP');
  const outcome = status === 'complete' ? 'served' : wasSilent ? 'accepted-but-silent' : 'error';
  return { alias: modelInput ?? '', target: model ?? '', outcome, detail: error, cost: usage?.cost.amount ?? null };
}

function callEach(models: string[]): Promise<Probe[]> {
  // An empty project, so that the models are shown nothing of the user's.
  return inScratchDir(async (project) => {
    const { legs } = await runFanout({
      project,
      models,
      prompt: 'This is a connection check. Reply with the one word OK.',
      tag: 'models-check',
      includeContext: false,
      summaryLength: 'brief',
      timeoutMinutes: WINDOW_MINUTES,
      validateModel: false,
      costGate: false,
      fallback: false,
    });
    return legs.map(probeOf);
  });
}

/** Makes one paid call to each stored alias, whatever the catalog says of it. */
export async function probeAliases(config: Config): Promise<Probe[]> {
  const { aliases = {} } = config;
  const tried = await tryRoutes(Object.keys(aliases), createRouter({ config, validate: false }));
  const probes = tried.flatMap(({ member: alias, error }): Probe[] =>
    error ? [{ alias, target: aliases[alias] ?? '', outcome: 'error', detail: error.message, cost: 0 }] : [],
  );
  const waiting = tried.flatMap(({ member, route }) => (route ? member : []));
  const batch = Math.max(1, setting('FANOUT_MAX_LEGS'));
  while (waiting.length > 0) probes.push(...(await callEach(waiting.splice(0, batch))));
  return probes;
}
