import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import { randomHex } from '../../store/random.ts';
import { claimCouncilDir } from '../../store/runs/council-dir.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { planCouncil } from './plan.ts';
import { sit } from './sit.ts';

/** Runs a council. It rejects only before any call is made. */
export async function convene(options: CouncilOptions, extras: CouncilExtras): Promise<CouncilRun> {
  const { plan, notices } = await planCouncil(options, extras);
  const release = claimCouncilDir(plan, false);
  try {
    for (const notice of notices) options.onNotice?.(notice);
    return await sit({ plan, nonce: randomHex(12) }, options);
  } finally {
    release();
  }
}
