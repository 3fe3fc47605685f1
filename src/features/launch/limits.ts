import type { Config } from '../../domain/config/config.ts';
import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import { AmicusError } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { ceilingNeededBy } from '../../domain/leg/ceiling-needed.ts';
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

/**
 * Refuses to run legs again under a ceiling that has left them too little once. `portion` is how many of the earlier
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
    phrase`Raise the ceiling with ${option('maxCost', needed)}.`,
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
