import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { materialIn } from '../../domain/prompts/prefix.ts';
import { readStart, readTextIfPresent } from '../files/read.ts';
import { sessionDir, sessionStoreDir } from '../paths.ts';

/** Enough for the brief that precedes a council's material, and the material's first lines. */
const HEAD_BYTES = 16_384;

/** `id` names a session, a leg or a wave, unless `isCouncil`. */
export function storedRuns(project: string): { id: string; isCouncil: boolean }[] {
  const store = sessionStoreDir(project);
  return (existsSync(store) ? readdirSync(store) : []).map((name) => {
    const councilId = /^council-([\w-]+)\.json$/.exec(name)?.[1];
    return { id: councilId ?? name, isCouncil: councilId !== undefined };
  });
}

export function readWaveBriefing(project: string, waveId: string): string | undefined {
  return readTextIfPresent(join(sessionDir(project, waveId), 'briefing.md'));
}

/** What the user gave the council, without the reviewers' brief: all of it, or only its start. */
export function readCouncilBriefing(runDir: string, extent: 'whole' | 'start'): string {
  const path = join(runDir, 'briefing-stage1.md');
  if (!existsSync(path)) return '';
  const text = extent === 'whole' ? (readTextIfPresent(path) ?? '') : readStart(path, HEAD_BYTES).toString();
  return materialIn(text).trimStart();
}
