import { formatDollars } from '../../domain/text/format.ts';
import { type Proposal, TYPICAL_LINES } from './proposal.ts';

export function describeTypicalCost(dollars: number): string {
  return `Estimate for a review of ${TYPICAL_LINES} lines: ${dollars > 0 ? `~${formatDollars(dollars)}` : '$0'}`;
}

/** What the user should know before taking a bench. */
export function proposalCaveats({ seats, chair }: Proposal): string[] {
  const everyone = chair ? [...seats, chair] : seats;
  const unpriced = new Set(everyone.flatMap(({ name, price }) => (price ? [] : name)));
  const caveats = [
    new Set(seats.map(({ model }) => model)).size === 1 &&
      'One model holds every seat, and a model cannot confirm its own findings. Add a second to get recommended issues.',
    unpriced.size > 0 && `The cost of ${[...unpriced].join(', ')} is not known, and is not in the estimate.`,
    everyone.some(({ model }) => model.endsWith(':free')) &&
      'The hosts of free models may keep what you send them, or train on it.',
  ];
  return caveats.filter((caveat) => caveat !== false);
}
