import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import { randomHex } from '../../store/random.ts';
import { claimCouncilDir } from '../../store/runs/council-dir.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { recordOptions } from '../packs/recorded-options.ts';
import { executeCouncil } from './execute-council.ts';
import { planCouncil } from './plan.ts';

/** Runs a council. It rejects only before any call is made. */
export async function runCouncil(given: CouncilOptions, extras: CouncilExtras): Promise<CouncilRun> {
  const { plan, options, notices } = await planCouncil(given, extras);
  const release = claimCouncilDir(plan, false);
  try {
    recordOptions(plan.runDir, options);
    for (const notice of notices) options.onNotice?.(notice);
    return await executeCouncil({ plan, nonce: randomHex(12), memoryStore: extras.memoryStore }, options);
  } finally {
    release();
  }
}
