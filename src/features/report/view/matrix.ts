import type { Severity, Tier } from '../../../domain/documents/scoring/finding.ts';
import type { Verdict, VerdictFinding } from '../../../domain/documents/scoring/verdict.ts';
import { VOTES, type VoteKind } from '../../../domain/scoring/scales.ts';
import { isWithdrawn, raiserSeatOf, voterOf } from '../../../domain/scoring/tiers.ts';
import { matchChoice } from '../../../domain/text/choice.ts';
import { oneLine } from '../../../domain/text/plain.ts';
import { judgeIds, type Namer } from './seats.ts';

export interface MatrixCell {
  judge: string;
  vote: VoteKind | undefined;
  /** The vote's sign, then `*` for the raiser or `†` for its twin's support. */
  mark: string;
  reason: string;
}

export interface MatrixRow {
  id: string;
  issueId: string | undefined;
  claim: string;
  severity: Severity;
  raiser: string;
  cells: MatrixCell[];
  tier: Tier;
  decision: string;
}

export interface Matrix {
  judges: string[];
  rows: MatrixRow[];
}

const VOTE_SIGNS: Record<VoteKind, string> = { agree: '✓', dispute: '✗', neutral: '–' };
export const MATRIX_LEGEND = '✓ agree · ✗ dispute · – neutral · blank no vote · * raiser · † twin support';

function cellsOf(finding: VerdictFinding, judges: string[], name: Namer): MatrixCell[] {
  const votes = new Map(finding.adjudications.map((vote) => [voterOf(vote), vote]));
  return judges.map((judge) => {
    const cast = votes.get(judge);
    const vote = matchChoice(VOTES, cast?.verdict);
    const twinAgrees = vote === 'agree' && cast?.judge === finding.raiser && finding.sameModelCorroboration;
    const suffix = judge === raiserSeatOf(finding) ? '*' : twinAgrees ? '†' : '';
    const mark = `${vote ? VOTE_SIGNS[vote] : ''}${suffix}`;
    return { judge: name(judge), vote, mark, reason: oneLine(cast?.reason ?? '') };
  });
}

export function matrixOf(verdict: Verdict, name: Namer): Matrix {
  const judges = judgeIds(verdict);
  const issueIds = new Map(verdict.issues.flatMap((issue) => issue.findingIds.map((id) => [id, issue.id])));
  const rows = verdict.findings.map((finding) => ({
    id: oneLine(finding.id),
    issueId: issueIds.get(finding.id),
    claim: oneLine(finding.claim ?? ''),
    severity: finding.severity,
    raiser: name(raiserSeatOf(finding)),
    cells: cellsOf(finding, judges, name),
    tier: finding.tier,
    decision: [isWithdrawn(finding) && 'withdrawn', finding.decision, finding.applied && 'applied']
      .filter(Boolean)
      .join(', '),
  }));
  return { judges: judges.map(name), rows };
}
