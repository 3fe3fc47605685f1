import type { Proof } from '../documents/scoring/proof.ts';
import type { Issue, Tally } from '../documents/scoring/tally.ts';
import type { TallyInput } from '../documents/scoring/tally-input.ts';
import { reachesLevel } from './gate.ts';

/** A later script that shows less does not undo an earlier one. */
function strength({ status, fixProved }: Proof): number {
  return { inconclusive: 0, 'not-reproduced': 1, reproduced: fixProved ? 3 : 2 }[status];
}

/** A denial stands, because a proof shows behaviour, and the user has said that this behaviour is no fault. */
function isProved({ proof, state }: Issue): boolean {
  return proof?.status === 'reproduced' && state !== 'dismissed';
}

/** An earlier review's proof stands until this run has finished one, and a reproduction until one that is conclusive. */
function withStrongest(issue: Issue, proofs: readonly Proof[]): Issue {
  const saysNothing = ({ unfinished, status }: Proof): boolean =>
    Boolean(unfinished) || (status === 'inconclusive' && issue.proof?.status === 'reproduced');
  const earlier = issue.proof && proofs.every(saysNothing) ? [issue.proof] : [];
  const proof = [...earlier, ...proofs].sort((a, b) => strength(a) - strength(b)).at(-1);
  if (proof?.status !== 'reproduced') return proof ? { ...issue, proof } : issue;
  const { dismissal } = issue;
  return dismissal
    ? { ...issue, proof, dismissal: { ...dismissal, wasRecommended: true } }
    : { ...issue, proof, recommended: true };
}

/**
 * Gives each issue its strongest proof. A reproduced issue is recommended whatever the votes, and comes first. It keeps
 * its id, which the user and the chair may have quoted already.
 */
export function withProofs(tally: Tally, proofs: TallyInput['proofs'] = []): Tally {
  const proofsOf = ({ findingIds }: Issue): Proof[] =>
    proofs.flatMap(({ findingId, proof }) => (findingIds.includes(findingId) ? proof : []));
  const issues = tally.issues
    .map((issue) => withStrongest(issue, proofsOf(issue)))
    .sort((a, b) => Number(isProved(b)) - Number(isProved(a)));
  const { gate } = tally;
  const blocked = new Set(gate.blocking);
  const blocks = (issue: Issue): boolean =>
    blocked.has(issue.id) || (isProved(issue) && reachesLevel(issue, gate.failOn));
  const blocking = issues.filter(blocks).map(({ id }) => id);
  return { ...tally, issues, gate: blocking.length > 0 ? { status: 'fail', failOn: gate.failOn, blocking } : gate };
}
