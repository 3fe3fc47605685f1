import type { CouncilEstimate } from '../../domain/documents/council/council-estimate.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import { badArgs } from '../../domain/errors.ts';
import { loadConfig } from '../../store/config/config.ts';
import { runCouncil } from '../council/run-council.ts';
import type { CouncilOptions } from '../launch/options.ts';
import { applyPack } from '../packs/apply.ts';
import type { ReviewOptions } from './options.ts';
import { type PreparedReview, prepareReview, type ReviewContext } from './prepare.ts';

type AskForBench = () => Promise<{ models: string[]; chair?: string }>;

function refuseWithoutBench(): never {
  throw badArgs('No models are named for the review.', 'Name two or more, or run amicus setup to choose a bench.');
}

/** The options of a review's council. Its bench is the one named, else the pack's, else the team's, else config `council`, else asked for. */
export async function reviewCouncilOptions(
  options: ReviewOptions,
  { briefing, teamOptions }: PreparedReview,
  askForBench: AskForBench = refuseWithoutBench,
): Promise<CouncilOptions> {
  const council = { ...options, ...teamOptions, prompt: briefing };
  const { options: packed } = await applyPack('council', council);
  if (packed.models !== undefined || packed.council !== undefined) return council;
  const saved = loadConfig().council;
  if (saved !== undefined) return { ...council, council: saved };
  const { models, chair } = await askForBench();
  return { ...council, models, chair: packed.chair ?? chair };
}

/** Null when there is nothing to review. */
export async function runReview(options: ReviewOptions, context?: ReviewContext): Promise<CouncilRun | null> {
  const prepared = await prepareReview(options, context);
  return prepared && runCouncil(await reviewCouncilOptions(options, prepared), prepared.extras);
}

/** The estimate of a review's council, with the files that it would send. Null when there is nothing to review. */
export async function estimateReview(options: ReviewOptions): Promise<(CouncilEstimate & { files: string[] }) | null> {
  const prepared = await prepareReview(options);
  if (!prepared) return null;
  const { estimateCouncil } = await import('../council/estimate.ts');
  const council = await reviewCouncilOptions(options, prepared);
  return { ...(await estimateCouncil(council, prepared.extras)), files: prepared.paths };
}
