// What a first run and a resumed one share, once the run directory is theirs.

import { join } from 'node:path';
import { type CouncilLaunch, startCouncil } from '../../actors/council.ts';
import { Workers } from '../../actors/pool/workers.ts';
import { inRealWorld } from '../../actors/real-world.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { Sandbox } from '../../domain/proof/sandbox.ts';
import { readReview } from '../../domain/replies/review.ts';
import { MINUTE_MS } from '../../domain/units.ts';
import { sessionsHome } from '../../store/paths.ts';
import { indexRun } from '../../store/runs/sessions-index.ts';
import { completeRun } from '../launch/complete.ts';
import type { ExecutionOptions } from '../launch/options.ts';
import { type MemoryStore, rememberReview } from '../memory/memory-store.ts';
import { loadRenderers, writeReports } from '../report/write-reports.ts';

const FIRST_CALLS_SENT_MS = 100;
const EMPTY_REVIEW = 'Nothing is wrong.\n\n```json\n{"overall":"Sound.","findings":[]}\n```';

type Execution = Pick<
  CouncilLaunch,
  | 'plan'
  | 'nonce'
  | 'earlierJournal'
  | 'earlierStages'
  | 'earlierEvents'
  | 'crashedAt'
  | 'reopens'
  | 'addsProofs'
  | 'decided'
> & { memoryStore?: MemoryStore; sandbox?: Sandbox };

/** Loading and compiling cost nothing while the models think. An update during the run then cannot take files away, either. */
function prepareWhileWaiting(): void {
  loadRenderers().catch(() => {});
  // V8 compiles a pattern once for its first use, and again for its second.
  for (const reply of [EMPTY_REVIEW, EMPTY_REVIEW]) readReview(reply);
}

async function runPlan(execution: Execution, options: ExecutionOptions): Promise<CouncilRun> {
  const { runId: id, project, runDir: dir, labels } = execution.plan;
  const { signal, onEvent, onNotice } = options;
  const { scripted } = labels;
  const deadlineMs = (options.deadlineMinutes ?? 0) * MINUTE_MS;
  const home = sessionsHome(execution.plan);
  if (!scripted) indexRun(id, home);
  const workers = new Workers(scripted ? () => ({}) : undefined, options.customModels);
  const { done } = inRealWorld({ project: home, dir, workers, scripted, onNotice }, (world) =>
    startCouncil(
      { ...world, sandbox: execution.sandbox },
      {
        ...execution,
        deadlineMs,
        signal,
        onEvent,
        onNotice,
        async writeReports(verdict) {
          // Before the run is seen to end, since the next review may start at that moment.
          await rememberReview(execution.plan, verdict, { store: execution.memoryStore, onNotice });
          return writeReports(dir, verdict);
        },
      },
    ),
  );
  options.onStarted?.({ id, type: 'council-run', project: home, dir });
  setTimeout(prepareWhileWaiting, FIRST_CALLS_SENT_MS).unref();
  const run = await done;
  await completeRun(options, run, { taskId: id, project, resultFile: join(dir, 'run.json') });
  return run;
}

/** When a commit or the index is under review, the tools read a copy of it, which lasts as long as this process's run. */
async function withReadableCode(execution: Execution, options: ExecutionOptions): Promise<CouncilRun> {
  const { plan } = execution;
  const { toolbox, toolsRead } = plan;
  if (!toolbox || !toolsRead) return runPlan(execution, options);
  const { withProjectCopy } = await import('../../store/copy/project-copy.ts');
  const inCopy = (project: string): Promise<CouncilRun> =>
    runPlan({ ...execution, plan: { ...plan, toolbox: { ...toolbox, project } } }, options);
  return withProjectCopy(plan.project, toolsRead, inCopy, options.signal);
}

export async function executeCouncil(execution: Execution, options: ExecutionOptions): Promise<CouncilRun> {
  const { plan, earlierJournal, addsProofs } = execution;
  const { proof } = plan;
  if (!proof) return withReadableCode(execution, options);
  const { startProving, withoutWorkspace } = await import('./proof-workspace.ts');
  const { settings, sandbox, close } = await startProving(plan, proof, options).catch((error) => {
    if (!earlierJournal || addsProofs || options.signal?.aborted) throw error;
    return withoutWorkspace(proof, error);
  });
  return withReadableCode({ ...execution, plan: { ...plan, proof: settings }, sandbox }, options).finally(close);
}
