// The ceiling that a hint names.

/** A call reserves more than it is likely to cost. */
export const CEILING_MARGIN = 2;

/** Rounded up to the cent. A ceiling of zero is none, and calls that cost nothing need one all the same. */
export function ceilingText(neededUsd: number): string {
  return Math.max(0.01, Math.ceil(neededUsd * 100) / 100).toFixed(2);
}

interface MayNeedCeiling {
  ceilingNeededUsd?: number;
}

/** A ceiling that lets each of these legs answer, if the last one was too low for any of them. */
export function ceilingNeededBy(legs: readonly MayNeedCeiling[]): string | undefined {
  const neededUsd = Math.max(0, ...legs.map((leg) => leg.ceilingNeededUsd ?? 0));
  return neededUsd > 0 ? neededUsd.toFixed(2) : undefined;
}

/** What a command that runs these legs again must end with, if it is to fare better. */
export function retryFlags(legs: readonly MayNeedCeiling[]): string {
  const ceiling = ceilingNeededBy(legs);
  return ceiling ? ` --max-cost ${ceiling}` : '';
}
