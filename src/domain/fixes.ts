// Which fix an issue has: the one from its proof, or a reviewer's suggestion.
import type { SuggestedEdit } from './documents/scoring/finding.ts';
import type { Edit } from './documents/scoring/proof.ts';
import type { Issue, TalliedFinding } from './documents/scoring/tally.ts';
import { isWithdrawn } from './scoring/tiers.ts';

export type Suggesting = Pick<TalliedFinding, 'id' | 'debate' | 'suggestedEdit'>;

export interface IssueFix {
  source: 'proof' | 'suggestion';
  /** The proof's command failed without this fix and passed with it. */
  proved: boolean;
  /** The script is sound, since it passed at the base, and it did not pass with this fix. */
  failed: boolean;
  edits: (Edit | SuggestedEdit)[];
}

/** The suggestion of the finding that says it best, or else of another that still stands. */
export function suggestedEditOf(issue: Issue, members: readonly Suggesting[]): SuggestedEdit | undefined {
  const suggesting = members.filter((member) => member.suggestedEdit && !isWithdrawn(member));
  return (suggesting.find(({ id }) => id === issue.representative) ?? suggesting[0])?.suggestedEdit;
}

/** A proved fix comes first. A prover's fix that was not proved comes after a suggestion, since it may have failed. */
export function fixOf(issue: Issue, members: readonly Suggesting[]): IssueFix | undefined {
  const { fix = [], fixProved = false, status } = issue.proof ?? {};
  const suggested = suggestedEditOf(issue, members);
  if (suggested && !fixProved) return { source: 'suggestion', proved: false, failed: false, edits: [suggested] };
  const failed = status === 'reproduced' && !fixProved;
  return fix.length > 0 ? { source: 'proof', proved: fixProved, failed, edits: fix } : undefined;
}
