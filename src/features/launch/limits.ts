import type { Config } from '../../domain/config/config.ts';
import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import type { RunDocument } from '../../domain/documents/runs/run.ts';
import { AmicusError } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import type { Limits } from '../../domain/leg/plan.ts';
import { option } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { phrase } from '../../domain/phrase.ts';
import { formatDollars } from '../../domain/text/format.ts';
import { MINUTE_MS } from '../../domain/units.ts';
import { setting } from '../../store/settings.ts';
import type { LaunchOptions } from './options.ts';

const DEFAULT_OUTPUT_TOKENS = 32_000;

/** Null when there is none. */
export function ceilingOf(options: Pick<LaunchOptions, 'maxCost'>, config: Config): number | null {
  const maxCost = options.maxCost ?? config.maxCost ?? 0;
  return maxCost > 0 ? maxCost : null;
}

/** Going on with a run must not lift its ceiling unasked, nor pass one that the config has set since. */
export function inheritedCeiling(
  { maxCost }: Pick<LaunchOptions, 'maxCost'>,
  earlier: number | undefined,
  config: Config,
): { maxCost?: number; notices: string[] } {
  const keepsEarlier = maxCost === undefined && earlier !== undefined && earlier < (ceilingOf({}, config) ?? Infinity);
  if (!keepsEarlier) return { maxCost, notices: [] };
  const notice = `This may spend up to ${formatDollars(earlier)} more, the ceiling that it had before. Give a new ceiling to change that.`;
  return { maxCost: earlier, notices: [notice] };
}

/** A ceiling that lets each of these legs answer, if any spent a cap that the last one had cut on reasoning alone. */
export function ceilingNeededBy(legs: readonly Pick<RunDocument, 'ceilingNeededUsd'>[]): string | undefined {
  const neededUsd = Math.max(0, ...legs.map((leg) => leg.ceilingNeededUsd ?? 0));
  return neededUsd > 0 ? neededUsd.toFixed(2) : undefined;
}

/**
 * Refuses to pay again for reasoning that an unraised ceiling would cut off again. `portion` is how many of the earlier
 * run's legs are to share the ceiling, from 0 to 1.
 */
export function refuseStarvingCeiling(
  earlier: Pick<SessionMetadata, 'maxCost' | 'usage'>,
  legs: readonly SessionMetadata[],
  portion: number,
  options: Pick<LaunchOptions, 'maxCost' | 'thinking'>,
): void {
  const needed = ceilingNeededBy(legs);
  const ceiling = options.maxCost ?? earlier.maxCost;
  if (!needed || !ceiling || ceiling > (earlier.maxCost ?? 0) || options.thinking !== undefined) return;
  if (ceiling >= (Number(needed) - (earlier.usage?.cost.amount ?? 0)) * portion) return;
  const models = legs.flatMap((leg) => (leg.ceilingNeededUsd ? leg.model : [])).join(', ');
  throw new AmicusError(
    'BUDGET_EXCEEDED',
    `The ${formatDollars(ceiling)} ceiling would again leave ${models} too few output tokens to answer, so no call is made.`,
    phrase`Raise the ceiling with ${option('maxCost', needed)}, or lower ${option('thinking')}.`,
  );
}

/** Also checks the tag, which every launch takes. */
export function launchLimits(
  options: Pick<LaunchOptions, 'timeoutMinutes' | 'maxCost' | 'tag' | 'face'>,
  config: Config,
): Limits {
  if (options.tag !== undefined) checkId(options.tag, 'tag');

  return {
    timeoutMs: (options.timeoutMinutes ?? OPTIONS.timeoutMinutes.default) * MINUTE_MS,
    silenceMs: setting('NO_OUTPUT_BACKSTOP_MS'),
    toolStallMs: setting('TOOL_CALL_STALL_MS'),
    idleMs: setting('IDLE_TIMEOUT') * MINUTE_MS,
    graceMs: setting('ABORT_GRACE_MS'),
    retries: setting('LEG_RETRIES'),
    outputBudget: config.outputBudget || DEFAULT_OUTPUT_TOKENS,
    maxCost: ceilingOf(options, config),
    face: options.face,
  };
}
