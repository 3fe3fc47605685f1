// The failures that an ordinary retry would only repeat.

import type { LegResult } from '../leg/result.ts';

/** The provider refused the prompt for its length. */
export function wasTooLong(leg: LegResult | undefined): boolean {
  return leg?.stoppedBy === null && leg.calls.at(-1)?.failureClass === 'context';
}

/** An agent changed files without asking. It is not run again. */
export function wroteUnasked(leg: LegResult | undefined): boolean {
  return leg?.calls.at(-1)?.failureClass === 'unasked-write';
}
