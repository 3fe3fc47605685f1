import type { FixOutcome, FixResult } from '../../domain/documents/scoring/fix.ts';
import type { Issue } from '../../domain/documents/scoring/tally.ts';
import type { VerdictFinding } from '../../domain/documents/scoring/verdict.ts';
import { messageOf, systemCodeOf } from '../../domain/errors.ts';
import { fixOf } from '../../domain/fixes.ts';
import { issuesNamed } from '../../domain/scoring/issue-names.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { decide } from '../scoring/verdict.ts';
import { ChangeSet } from './change-set.ts';
import { type FixableRun, openRun } from './open-run.ts';

export interface FixOptions {
  /** The council's id, or its directory. */
  run: string;
  /** As `issue-1`, `1` or a finding's id. By default, the recommended and accepted issues. */
  issues?: string[];
  /** Also add each proved fix's reproduction, as a test. */
  addTest?: boolean;
  /** Change nothing, and give the patch. */
  dryRun?: boolean;
  /** The working directory by default. */
  project?: string;
}

/** Why an issue's fix is applied only when the issue is named. */
function whyNotByDefault({ recommended, proof }: Issue, { decision }: VerdictFinding): string | undefined {
  if (decision === 'accepted') return undefined;
  if (decision) return `It was ${decision}.`;
  if (proof?.status === 'not-reproduced') return 'Its script did not reproduce it.';
  return recommended ? undefined : 'It is not recommended.';
}

function planFix(issue: Issue, run: FixableRun, changes: ChangeSet, options: FixOptions): FixOutcome[] {
  const members = run.verdict.findings.filter(({ id }) => issue.findingIds.includes(id));
  const lead = members.find(({ id }) => id === issue.representative);
  if (!lead) return [];
  const isNamed = Boolean(options.issues?.length);
  const fix = fixOf(issue, members);
  const outcome = (status: FixOutcome['status'], reason: string | null, more?: Partial<FixOutcome>): FixOutcome[] => [
    {
      ...{ issue: issue.id, claim: oneLine(lead.claim ?? ''), status, reason: reason && oneLine(reason) },
      ...{ source: fix?.source ?? null, proved: fix?.proved ?? false, files: [], test: null, ...more },
    },
  ];
  const passedOver = isNamed ? undefined : whyNotByDefault(issue, lead);
  if (!fix) {
    const reason = members.some(({ suggestion }) => suggestion)
      ? 'Its suggestion has no certain place in the code, so it has to be applied by hand.'
      : 'It has no fix.';
    return passedOver ? [] : outcome(isNamed ? 'refused' : 'skipped', reason);
  }
  if (passedOver) return outcome('skipped', `${passedOver} Name it to apply its fix.`);
  if (fix.failed && !isNamed)
    return outcome('skipped', 'Its script did not pass with its fix. Name it to apply that anyway, or prove it again.');
  const proof = options.addTest && fix.proved ? issue.proof : undefined;
  if (lead.applied && !proof) return outcome('skipped', 'Its fix was applied before.');
  try {
    const newFiles = proof?.files ?? [];
    const files = changes.add(issue.id, { edits: lead.applied ? [] : fix.edits, newFiles }, run.reviewedText);
    const test = proof?.command ? { files: newFiles.map(({ path }) => path), command: proof.command } : null;
    return outcome(options.dryRun ? 'would-apply' : 'applied', null, { files, test });
  } catch (error) {
    const isReadOnly = ['EACCES', 'EPERM', 'EROFS'].includes(systemCodeOf(error) ?? '');
    return outcome(
      'refused',
      isReadOnly ? 'One of its files is read-only.' : messageOf(error).replace(/^Refused: /, ''),
    );
  }
}

/** Applies a council's fixes to the working tree, each whole or not at all, and records their issues as applied. */
export async function applyFixes(options: FixOptions): Promise<FixResult> {
  const run = await openRun(options.run, options.project);
  const { verdict, runDir } = run;
  const issues = options.issues?.length ? issuesNamed(options.issues, verdict) : verdict.issues;
  const changes = new ChangeSet(run.root, run.project);
  const fixes = issues.flatMap((issue) => planFix(issue, run, changes, options));
  const applied = fixes.filter(({ status }) => status === 'applied');
  if (applied.length > 0) {
    const decisions = applied.map(({ issue }) => ({ id: issue, decision: 'accepted', applied: true }));
    await changes.write(() => decide(runDir, decisions));
  }
  const has = (...statuses: FixOutcome['status'][]): boolean => fixes.some(({ status }) => statuses.includes(status));
  const exitCode = has('refused') ? (has('applied', 'would-apply') ? 2 : 1) : 0;
  const { runId } = verdict;
  return {
    schemaVersion: 2,
    type: 'fix',
    runId,
    dryRun: Boolean(options.dryRun),
    fixes,
    patch: changes.patch(),
    exitCode,
  };
}
