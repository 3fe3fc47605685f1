import type { CouncilEstimate } from '../../domain/documents/council/council-estimate.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import { badArgs } from '../../domain/errors.ts';
import { loadConfig } from '../../store/config/config.ts';
import { runCouncil } from '../council/run-council.ts';
import { seatCouncil } from '../council/seating.ts';
import type { CouncilOptions } from '../launch/options.ts';
import { applyPack } from '../packs/apply.ts';
import type { ReviewOptions } from './options.ts';
import { type PreparedReview, prepareReview, type ReviewContext } from './prepare.ts';

type AskForBench = () => Promise<{ models: string[]; chair?: string }>;

function refuseWithoutBench(): never {
  throw badArgs('No models are named for the review.', 'Name two or more, or run amicus setup to choose a bench.');
}

/** The bench is the one named, else the pack's, else the team's, else config `council`, else asked for. */
async function withBench(options: CouncilOptions, askForBench: AskForBench): Promise<CouncilOptions> {
  const { options: packed } = await applyPack('council', options);
  if (packed.models !== undefined || packed.council !== undefined) return options;
  const saved = loadConfig().council;
  if (saved !== undefined) return { ...options, council: saved };
  const { models, chair } = await askForBench();
  return { ...options, models, chair: packed.chair ?? chair };
}

/** A review with the options of its council. It calls no model, and is null when there is nothing to review. */
export async function planReview(
  options: ReviewOptions,
  context: ReviewContext = {},
  askForBench: AskForBench = refuseWithoutBench,
): Promise<(PreparedReview & { council: CouncilOptions }) | null> {
  let council: CouncilOptions = options;
  const prepared = await prepareReview(options, {
    ...context,
    async seat(teamOptions) {
      council = await withBench({ ...options, ...teamOptions }, askForBench);
      return seatCouncil((await applyPack('council', council)).options, loadConfig());
    },
  });
  return prepared && { ...prepared, council: { ...council, prompt: prepared.briefing } };
}

/** Null when there is nothing to review. */
export async function runReview(options: ReviewOptions, context?: ReviewContext): Promise<CouncilRun | null> {
  const planned = await planReview(options, context);
  return planned && runCouncil(planned.council, planned.extras);
}

/** The estimate of a review's council, with the files that it would send. Null when there is nothing to review. */
export async function estimateReview(
  options: ReviewOptions,
  context?: ReviewContext,
): Promise<(CouncilEstimate & { files: string[] }) | null> {
  const planned = await planReview(options, context);
  if (!planned) return null;
  const { estimateCouncil } = await import('../council/estimate.ts');
  return { ...(await estimateCouncil(planned.council, planned.extras)), files: planned.paths };
}
