import type { Dismissal } from '../documents/scoring/issue-history.ts';
import type { RememberedIssue } from '../documents/scoring/review-memory.ts';
import { oneLine, shorten } from '../text/plain.ts';
import { samenessOf } from './same-issue.ts';

const MAX_REASON_CHARS = 500;

type Denied = Pick<RememberedIssue['issue'], 'fingerprint' | 'severity' | 'evidence' | 'anchor'>;

/** The denial of an issue, which may be one of a memory's. */
export function dismissalOf({ issue, claims }: { issue: Denied; claims: string[] }, reason?: string): Dismissal {
  const { fingerprint, severity, evidence, anchor } = issue;
  const { path, ...code } = anchor;
  const why = shorten(oneLine(reason ?? ''), MAX_REASON_CHARS) || undefined;
  return { fingerprint, path, line: evidence.line, severity, claims, reason: why, ...code };
}

/** Two people may have denied different issues on one line, and those can share a fingerprint. */
export function isSameDenial(one: Dismissal, other: Dismissal): boolean {
  return (
    one.fingerprint === other.fingerprint &&
    samenessOf({ claims: one.claims, line: 1 }, { claims: other.claims, line: 1 }) > 0
  );
}
