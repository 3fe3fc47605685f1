import { estimatePlan } from '../../domain/council/estimate.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import { isDirectory } from '../../store/files/inspect.ts';
import { randomHex } from '../../store/random.ts';
import { claimCouncilDir } from '../../store/runs/council-dir.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { recordOptions } from '../packs/recorded-options.ts';
import { executeCouncil } from './execute-council.ts';
import { planCouncil } from './plan.ts';
import { describeParts } from './plan-parts.ts';

async function withPartsAllowed(plan: CouncilPlan, { askForAllParts }: CouncilExtras): Promise<CouncilPlan> {
  const { parts, partLimit } = plan;
  if (!parts || partLimit === undefined || !askForAllParts) return plan;
  const question = { parts: parts.length, unasked: partLimit, estimateUsd: estimatePlan(plan).total };
  return (await askForAllParts(question)) ? { ...plan, partLimit: undefined } : plan;
}

/** Runs a council. It rejects only before any call is made. */
export async function runCouncil(given: CouncilOptions, extras: CouncilExtras): Promise<CouncilRun> {
  const { plan: proposed, options, notices } = await planCouncil(given, extras);
  const plan = await withPartsAllowed(proposed, extras);
  const release = claimCouncilDir(plan, false);
  try {
    recordOptions(plan.runDir, options);
    for (const notice of [...notices, ...describeParts(plan)]) options.onNotice?.(notice);
    return await executeCouncil({ plan, nonce: randomHex(12), memoryStore: extras.memoryStore }, options);
  } finally {
    release();
  }
}

/** False when its directory was deleted while it ran. */
export function hasFiles(run: CouncilRun): boolean {
  return isDirectory(run.options.outDir);
}
