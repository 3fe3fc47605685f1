// The one way in which a decision on a run is stored, whichever face it came from: in the run's decisions.json and
// verdict.json, in the ledger behind the stats, and, for a denial in a review, in the team's file.
import { join } from 'node:path';
import type { DecisionLedgerRow } from '../../domain/documents/scoring/decision-ledger-row.ts';
import type { Decision } from '../../domain/documents/scoring/decisions.ts';
import type { Dismissal } from '../../domain/documents/scoring/issue-history.ts';
import type { Issue } from '../../domain/documents/scoring/tally.ts';
import type { Verdict, VerdictFinding } from '../../domain/documents/scoring/verdict.ts';
import { badArgs } from '../../domain/errors.ts';
import { claimsOf } from '../../domain/memory/apply-recall.ts';
import { dismissalOf, isSameDenial } from '../../domain/memory/dismissal.ts';
import { decisionsByFinding, decisionsIn } from '../../domain/scoring/decisions.ts';
import { isDirectory, pathWithin, realPath } from '../../store/files/inspect.ts';
import { blockFor, makePrivateDir, writeJson } from '../../store/files/write.ts';
import { appendDecisionRows } from '../../store/ledgers/council.ts';
import { repositoryRootOf, reviewMemoryDir } from '../../store/paths.ts';
import { takeClaim } from '../../store/runs/claim-file.ts';
import { readCouncilRun } from '../../store/runs/read.ts';
import { changeDismissals } from '../memory/change-dismissals.ts';

const LOCK_TRIES = 200;
const LOCK_PAUSE_MS = 25;

/** Each decision rewrites whole files, so two at once would lose one. */
export function oneAtATime<Result>(work: () => Result): Result {
  const place = { dir: join(reviewMemoryDir(), '.claims') };
  makePrivateDir(place.dir);
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    const claim = takeClaim(place);
    if ('holder' in claim) {
      blockFor(LOCK_PAUSE_MS);
      continue;
    }
    try {
      return work();
    } finally {
      claim.release();
    }
  }
  throw badArgs('Another process is recording a decision.', 'Try again in a moment.');
}

function leadOf({ representative }: Issue, verdict: Verdict | undefined): VerdictFinding | undefined {
  return verdict?.findings.find(({ id }) => id === representative);
}

/** A project that was copied or moved has its runs with it, and they still name the old place. */
function projectOf(runDir: string, { runId }: Verdict): string {
  const { project, options } = readCouncilRun(runDir);
  const way = project && options?.outDir ? pathWithin(project, options.outDir) : undefined;
  const here = realPath(runDir);
  if (way && here.replaceAll('\\', '/').endsWith(`/${way}`)) return here.slice(0, -way.length - 1);
  if (project && isDirectory(project)) return project;
  throw badArgs(
    `The project of ${runId}, ${project}, is not here.`,
    'Review the change again, and decide on that run.',
  );
}

function denialOf(issue: Issue, verdict: Verdict): Dismissal[] {
  const { anchor, dismissal, fingerprint } = issue;
  if (!anchor || !fingerprint) return [];
  const denied = { ...issue, anchor, fingerprint: dismissal?.fingerprint ?? fingerprint };
  const claims = dismissal?.claims ?? claimsOf(issue, verdict.findings);
  return [dismissalOf({ issue: denied, claims }, leadOf(issue, verdict)?.reason ?? dismissal?.reason)];
}

function ledgerRowOf(issue: Issue, verdict: Verdict): DecisionLedgerRow {
  const aliasOf = (seat: string): string => verdict.seats?.find(({ id }) => id === seat)?.alias ?? seat;
  return {
    schemaVersion: 2,
    runId: issue.firstRunId ?? verdict.runId,
    issue: issue.fingerprint ?? issue.id,
    decision: leadOf(issue, verdict)?.decision ?? null,
    models: [...new Set(issue.raisedBy.map(aliasOf))],
  };
}

interface Change {
  before: Verdict | undefined;
  after: Verdict;
  /** What the user has just said. It counts even if this run had it already, since the team's file may not. */
  made: readonly Decision[];
  /** The user's own file is decisions.json, and stays as they wrote it. */
  keepsFile?: boolean;
}

/** Returns whether the team's file of denials changed. */
export function recordDecisions(runDir: string, { before, after, made, keepsFile }: Change): boolean {
  const named = decisionsByFinding(after, made);
  const decided = after.issues.filter(
    (issue) =>
      named.get(issue.representative)?.decision !== undefined ||
      (leadOf(issue, before)?.decision ?? null) !== leadOf(issue, after)?.decision,
  );
  const isDenied = (issue: Issue): boolean => leadOf(issue, after)?.decision === 'denied';
  const replaced = decided.flatMap((issue) => denialOf(issue, after));
  const added = decided.filter(isDenied).flatMap((issue) => denialOf(issue, after));
  // First, since it is the write most likely to be refused.
  const hasChanged =
    replaced.length > 0 &&
    changeDismissals(repositoryRootOf(projectOf(runDir, after)), added, (dismissal) =>
      replaced.some((each) => isSameDenial(dismissal, each)),
    );
  if (!keepsFile) writeJson(join(runDir, 'decisions.json'), decisionsIn(after));
  writeJson(join(runDir, 'verdict.json'), after);
  if (!after.scripted) appendDecisionRows(decided.map((issue) => ledgerRowOf(issue, after)));
  return hasChanged;
}
