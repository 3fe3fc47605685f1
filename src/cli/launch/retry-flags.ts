import type { RunDocument } from '../../domain/documents/runs/run.ts';
import { ceilingNeededBy } from '../../features/launch/limits.ts';

/** What a command that runs these legs again must end with, if it is to fare better. */
export function retryFlags(legs: readonly RunDocument[]): string {
  const ceiling = ceilingNeededBy(legs);
  return ceiling ? ` --max-cost ${ceiling}` : '';
}
