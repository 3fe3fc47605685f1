// `amicus prove`: adds proofs to a review that has ended. The run is replayed from its journal, so only provers are called.
import type { CouncilPlan } from '../../domain/council/plan.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { JournalEntry } from '../../domain/documents/council/journal.ts';
import type { Issue } from '../../domain/documents/scoring/tally.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { AmicusError } from '../../domain/errors.ts';
import type { OptionsOf } from '../../domain/options/options.ts';
import { MAX_CHOSEN_ISSUES, worthProving } from '../../domain/proof/choose-issues.ts';
import { proofTimeoutMs } from '../../domain/proof/settings.ts';
import { lastingName } from '../../domain/scoring/carry-decisions.ts';
import { issuesNamed } from '../../domain/scoring/issue-names.ts';
import { continueCouncil, type StoppedCouncil } from '../council/resume.ts';
import { verdictOfRun } from '../council/verdict.ts';
import type { RunControls } from '../launch/options.ts';

export interface ProveOptions extends OptionsOf<'prove'>, RunControls {
  /** The review's id, or its directory. */
  run: string;
  /** Issue ids, or their numbers. By default, those at major or above and the contested ones that have no proof yet. */
  issues?: readonly string[];
}

function verdictToProve({ run, plan, journal }: StoppedCouncil): Verdict {
  const refuse = (why: string, hint: string): AmicusError =>
    new AmicusError('BAD_SESSION', `The issues of ${run.runId} cannot be proved: ${why}.`, hint);
  if (!plan.reviewedCode) {
    const why =
      'it does not record a state of the project to run, as a review of commits, uncommitted work or files does';
    throw refuse(why, 'Run amicus review --prove.');
  }
  const lastRestart = journal.findLast((entry) => entry.kind === 'plan' && (entry.addsProofs || entry.reopens));
  const wasProving = lastRestart?.kind === 'plan' && lastRestart.addsProofs;
  const verdict = run.status === 'complete' || run.status === 'partial' || wasProving ? verdictOfRun(run) : undefined;
  // Stages that the deadline skipped would run now, and could change the issues.
  if (!verdict || (!wasProving && verdict.degrades?.some(({ channel }) => channel === 'deadline'))) {
    throw refuse('the review is not finished', `Finish it first: amicus council resume ${run.runId}`);
  }
  return verdict;
}

function chooseIssues(verdict: Verdict, { issues = [], onNotice }: ProveOptions): Issue[] {
  if (issues.length > 0) {
    const named = issuesNamed(issues, verdict);
    const proved = named.filter(({ proof }) => proof?.fixProved && proof.runId === verdict.runId);
    for (const { id } of proved) onNotice?.(`${id} is reproduced already, and its fix is proved.`);
    return named.filter((issue) => !proved.includes(issue));
  }
  const worth = worthProving(verdict, verdict.runId);
  const rest = worth.slice(MAX_CHOSEN_ISSUES).map(({ id }) => id);
  if (rest.length > 0)
    onNotice?.(`${MAX_CHOSEN_ISSUES} issues are proved at a time. Run it again for ${rest.join(', ')}.`);
  if (worth.length === 0) {
    onNotice?.(
      'No issue at major or above, and no contested one, lacks a proof. To try another, or one again, name it.',
    );
  }
  return worth.slice(0, MAX_CHOSEN_ISSUES);
}

/** The issues that a stopped process had been asked to prove. The replay takes them up. */
function namedSinceVerdict(journal: readonly JournalEntry[], { proof }: CouncilPlan): string[] {
  const upToVerdict = journal.slice(0, journal.findLastIndex(({ kind }) => kind === 'ledger') + 1);
  const settled = upToVerdict.findLast((entry) => entry.kind === 'plan')?.plan.proof?.named ?? [];
  return proof?.named.slice(settled.length) ?? [];
}

/** It rejects only before any call is made. With nothing to prove, the run is returned as it is. */
export function proveIssues(options: ProveOptions): Promise<CouncilRun> {
  return continueCouncil(options, (stopped) => {
    const { plan, journal } = stopped;
    const verdict = verdictToProve(stopped);
    const chosen = chooseIssues(verdict, options);
    const pending = namedSinceVerdict(journal, plan);
    if (chosen.length + pending.length === 0) return undefined;
    const added = chosen
      .filter(({ proof }) => !(proof?.unfinished && proof.runId === plan.runId))
      .flatMap(({ representative }) => verdict.findings.find(({ id }) => id === representative) ?? [])
      .map(lastingName)
      .filter((name) => !pending.includes(name));
    const { choosesIssues = false, named = [], timeoutMs: earlierMs } = plan.proof ?? {};
    const timeoutMs = options.proofTimeoutSeconds === undefined && earlierMs ? earlierMs : proofTimeoutMs(options);
    return { addsProofs: true, changes: { proof: { choosesIssues, named: [...named, ...added], timeoutMs } } };
  });
}
