import { join } from 'node:path';
import { startFanout } from '../../actors/fanout.ts';
import { Workers } from '../../actors/pool/workers.ts';
import { inRealWorld } from '../../actors/real-world.ts';
import { shareEach } from '../../domain/council/waves.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { checkId } from '../../domain/ids.ts';
import { charsOf } from '../../domain/leg/history.ts';
import type { LegPlan, Limits } from '../../domain/leg/plan.ts';
import type { AgentMode } from '../../domain/leg/tools.ts';
import type { WavePlan } from '../../domain/wave/plan.ts';
import { loadConfig } from '../../store/config/config.ts';
import { settleKilledRuns } from '../../store/ledgers/open-runs.ts';
import { resolveProject, sessionDir } from '../../store/paths.ts';
import { randomHex } from '../../store/random.ts';
import { checkPartsAreFree, claimRun } from '../../store/runs/claim.ts';
import { indexRun } from '../../store/runs/sessions-index.ts';
import { completeRun } from '../launch/complete.ts';
import { inheritedCeiling, launchLimits } from '../launch/limits.ts';
import type { FanoutOptions } from '../launch/options.ts';
import { guardPrices } from '../launch/price-guard.ts';
import { applyPack } from '../packs/apply.ts';
import { recordOptions } from '../packs/recorded-options.ts';
import { type FanoutPlan, planFanout } from './plan.ts';
import { markRetried } from './retried.ts';

function wavePlan(waveId: string, { legs: drafts, retryOf }: FanoutPlan, limits: Limits): WavePlan {
  const replay = { phase: 0 };
  const budgetShare = shareEach(1, drafts);
  const legs = drafts.map(
    (draft, index): LegPlan => ({
      ...draft,
      legId: `${waveId}-${index + 1}`,
      waveId,
      role: 'leg',
      limits,
      budgetShare,
      replay,
      // An agent brings its own tools.
      toolbox: draft.unroutable || draft.route.gateway === 'agent' ? undefined : draft.toolbox,
    }),
  );
  return { waveId, legs, replay, retryOf };
}

async function launch(
  wave: WavePlan,
  plan: FanoutPlan,
  maxCost: number | null,
  options: FanoutOptions,
): Promise<WaveDocument> {
  const { waveId: id } = wave;
  const { project, briefing, prompt, councilName, tag, pack, notices, retryOf } = plan;
  const { signal, onEvent, onNotice } = options;
  const dir = sessionDir(project, id);
  const release = claimRun({ project, id, dir, resumed: false });
  try {
    if (retryOf) markRetried(project, retryOf, id);
    indexRun(id, project);
    recordOptions(dir, options);
    for (const notice of notices) onNotice?.(notice);
    const identity = { id, nonce: randomHex(12), op: 'leg', isCouncil: false } as const;
    const scope = { ...identity, project, briefing, prompt, councilName, tag, pack, maxCost };
    const taskIds = wave.legs.map((leg) => leg.legId);
    const { done } = inRealWorld(
      { project, dir, workers: new Workers(undefined, options.customModels), onNotice },
      (world) =>
        startFanout(world, {
          plan: wave,
          scope,
          signal,
          onEvent,
          extend: (document) => ({ ...document, notices, effective: plan.effective?.(document) }),
          onOpened: () => options.onStarted?.({ id, type: 'wave', project, dir, taskIds }),
        }),
    );
    return await done;
  } finally {
    release();
  }
}

/** It rejects only before any call is made. */
export async function runFanout(given: FanoutOptions, defaultAgent: AgentMode = 'Plan'): Promise<WaveDocument> {
  const { options, pack, warnings } = await applyPack('fanout', given);
  const config = loadConfig();
  const ownLimits = launchLimits(options, config);
  const waveId = checkId(options.waveId ?? randomHex(8), 'wave id');
  const project = resolveProject(options.project);
  if (options.retryFailed !== undefined) await settleKilledRuns();
  const planned =
    options.retryFailed === undefined
      ? await planFanout(options, project, config, defaultAgent)
      : await (await import('./retry.ts')).planRetry(options.retryFailed, options, project, config);
  if ('waveId' in planned) return planned;
  if (options.waveId !== undefined) {
    const legNumbers = planned.legs.map((_, index) => index + 1);
    checkPartsAreFree(planned.project, waveId, new RegExp(`^(?:${legNumbers.join('|')})$`));
  }
  const { maxCost, notices: ofCeiling } = inheritedCeiling(options, planned.earlierMaxCost, config);
  const limits = { ...ownLimits, maxCost: maxCost ?? ownLimits.maxCost };
  const routes = planned.legs.flatMap((leg) => (leg.unroutable ? [] : leg.route));
  const promptChars = charsOf(planned.legs[0]?.messages ?? []);
  const notices = [
    ...warnings,
    ...planned.notices,
    ...ofCeiling,
    ...guardPrices(routes, promptChars, { ...options, maxCost }, config),
  ];
  const plan = { ...planned, pack: pack ?? planned.pack, notices };
  const document = await launch(wavePlan(waveId, plan, limits), plan, limits.maxCost, options);
  const resultFile = join(sessionDir(plan.project, waveId), 'wave.json');
  await completeRun(options, document, { taskId: waveId, project: plan.project, resultFile });
  return document;
}
