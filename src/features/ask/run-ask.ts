import type { CouncilEstimate } from '../../domain/documents/council/council-estimate.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { estimateCouncil } from '../council/estimate.ts';
import { runCouncil } from '../council/run-council.ts';
import { runFanout } from '../fanout/run-fanout.ts';
import { type AskOptions, councilToEstimate, prepareQuestion } from './prepare.ts';

/** Resolves to a council's run, or to a wave of one leg if one model was asked. */
export async function runAsk(options: AskOptions): Promise<CouncilRun | WaveDocument> {
  const prepared = await prepareQuestion(options);
  return prepared.kind === 'council'
    ? runCouncil(prepared.options, prepared.extras)
    : runFanout(prepared.options, 'Answer');
}

export async function estimateAsk(given: AskOptions): Promise<CouncilEstimate> {
  const { options, extras } = councilToEstimate(await prepareQuestion(given));
  return estimateCouncil(options, extras);
}
