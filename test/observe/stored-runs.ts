// Run files written by hand, for the states that a real run cannot be held in: old formats, damage, long silences.
import { spawnSync } from 'node:child_process';
import { thisProcess } from '../../src/store/runs/owner.ts';
import type { Sandbox } from '../support/sandbox.ts';

export const alive = thisProcess();
const gone = { pid: spawnSync(process.execPath, ['-e', '0']).pid, pidStart: 'an earlier boot' };

export const secondsAgo = (seconds: number) => new Date(Date.now() - seconds * 1000).toISOString();

export function usage(amount: number | null, source = amount === null ? 'unknown' : 'reported') {
  const tokens = { input: 1000, output: 200, reasoning: 0, cacheRead: 0, cacheWrite: 0 };
  return { tokens, cost: { amount, currency: 'USD', source } };
}

export function storeSession(
  box: Sandbox,
  taskId: string,
  fields: object = {},
  files: Record<string, string | object> = {},
) {
  box.write(box.sessionPath(taskId, 'metadata.json'), {
    ...{ taskId, model: 'lab/one', project: box.project, briefing: `About ${taskId}`, mode: 'headless' },
    ...{ agent: 'Plan', thinking: null, status: 'complete', ...gone, createdAt: secondsAgo(600), ...fields },
  });
  for (const [name, content] of Object.entries(files)) box.write(box.sessionPath(taskId, name), content);
}

/** Each of `legs` holds the fields of one leg's metadata. */
export function storeWave(box: Sandbox, waveId: string, fields: object, legs: object[]) {
  const ids = legs.map((_, index) => `${waveId}-${index + 1}`);
  storeSession(box, waveId, { type: 'wave', model: undefined, legs: ids, models: ids.map(() => 'lab/one'), ...fields });
  for (const [index, id] of ids.entries()) storeSession(box, id, { parentWave: waveId, ...legs[index] });
}

export function storeCouncil(box: Sandbox, runId: string, fields: object = {}) {
  const runDir = box.path(`council-${runId}`);
  const run = { schemaVersion: 2, type: 'council-run', runId, status: 'complete', bench: ['a', 'b'], stages: [] };
  box.write(box.path(runDir, 'run.json'), { ...run, ...gone, createdAt: secondsAgo(700), ...fields });
  box.write(box.sessionPath(`council-${runId}.json`), { runId, runDir });
  return runDir;
}
