import { createHash } from 'node:crypto';
import type { Severity } from '../../domain/documents/scoring/finding.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { type IssueView, issueViews } from './view/issues.ts';
import { locationOf } from './view/location.ts';
import { SCRIPTED_WARNING } from './view/outcome.ts';

const SEVERITIES: Record<Severity, string> = { blocker: 'blocker', major: 'major', minor: 'minor', nit: 'info' };

/** GitLab shows one entry for each fingerprint, and only the issues of a review come with their own. */
function fingerprintOf({ fingerprint, place, claim }: IssueView): string {
  return fingerprint ?? createHash('sha256').update(`${place}\n${claim}`).digest('hex');
}

function entryOf(issue: IssueView, scripted: boolean | undefined): object {
  // GitLab drops an entry that has no location.
  const { path = '.', line = 1 } = locationOf(issue) ?? {};
  return {
    description: oneLine([issue.claim, issue.rationale, scripted && SCRIPTED_WARNING].filter(Boolean).join(' — ')),
    check_name: `amicus/${issue.severity}`,
    fingerprint: fingerprintOf(issue),
    severity: SEVERITIES[issue.severity],
    location: { path: oneLine(path), lines: { begin: line } },
  };
}

/** A GitLab Code Quality report of the recommended issues. */
export function renderCodeQuality(verdict: Verdict): string {
  const entries = issueViews(verdict)
    .filter(({ recommended }) => recommended)
    .map((issue) => entryOf(issue, verdict.scripted));
  return `${JSON.stringify(entries, null, 2)}\n`;
}
