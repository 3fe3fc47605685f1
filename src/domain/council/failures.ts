// The failures that an ordinary retry would only repeat.

import type { LegResult } from '../leg/result.ts';

/** The provider refused the prompt for its length. */
export function wasTooLong(leg: LegResult | undefined): boolean {
  return leg?.stoppedBy === null && leg.calls.at(-1)?.failureClass === 'context';
}
