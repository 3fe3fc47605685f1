// `amicus decide`: one decision on one issue.
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { badArgs } from '../../domain/errors.ts';
import { shown } from '../../domain/json.ts';
import { DECISION_VERBS, type DecisionVerb } from '../../domain/scoring/scales.ts';
import { matchChoice } from '../../domain/text/choice.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { resolveProject } from '../../store/paths.ts';
import { locateRun } from '../../store/runs/locate.ts';
import { DISMISSALS_FILE } from '../memory/dismissals.ts';
import { addDecisions, verdictIn } from './verdict.ts';

const DECISION_OF = { accept: 'accepted', deny: 'denied', defer: 'deferred', clear: null } as const;

export interface DecideOptions {
  /** The run's id. */
  run: string;
  /** The issue's id, its number or its fingerprint. */
  issue: string;
  decision: DecisionVerb;
  /** Kept with the decision. Later reviews tell the seats why an issue was denied. */
  reason?: string;
  project?: string;
}

function findIssue({ issues, runId }: Verdict, typed: string): Verdict['issues'][number] {
  const name = typed.trim().toLowerCase().replace(/^#/, '');
  const found = issues.find(({ id, fingerprint, findingIds }) =>
    [id, id.replace(/^issue-/, ''), fingerprint, ...findingIds].some((each) => each?.toLowerCase() === name),
  );
  if (found) return found;
  const ids = shorten(issues.map(({ id }) => id).join(', '), 200);
  throw badArgs(`${runId} has no issue ${shown(typed)}.`, ids ? `Use one of ${ids}.` : 'This run has no issues.');
}

function effectOf(verb: DecisionVerb, { anchor, state }: Verdict['issues'][number], hasChanged: boolean): string {
  if (verb === 'deny') {
    return anchor
      ? `Your next review dismisses it, until its code changes. To share the denial, commit ${DISMISSALS_FILE} and the .gitattributes beside it.`
      : 'This run kept no record of its code, so later reviews do not know of the denial.';
  }
  if (hasChanged) return `Its denial is taken out of ${DISMISSALS_FILE}, so it counts again.`;
  if (state !== 'dismissed') return '';
  return `Its denial is not in your copy of ${DISMISSALS_FILE}. If it is in the base branch, merge that and decide again.`;
}

/** Resolves to the run's verdict, and to what has happened in words. */
export async function decideIssue(options: DecideOptions): Promise<{ verdict: Verdict; message: string }> {
  const verb = matchChoice(DECISION_VERBS, options.decision);
  if (!verb) throw badArgs(`${shown(options.decision)} is not a decision.`, `Use one of ${DECISION_VERBS.join(', ')}.`);
  const { type, id, dir } = locateRun(resolveProject(options.project), options.run);
  if (type !== 'council-run') throw badArgs(`${id} is not a council.`, 'Only a council has issues to decide on.');
  const issue = findIssue(verdictIn(dir), options.issue);
  const decision = DECISION_OF[verb];
  const reason = decision && options.reason?.trim() ? { reason: options.reason.trim() } : {};
  const { verdict, changedDenials } = await addDecisions(dir, [{ id: issue.id, decision, ...reason }]);
  const done = `${oneLine(issue.id)} of ${id} is ${decision ?? 'undecided'}.`;
  return { verdict, message: `${done} ${effectOf(verb, issue, changedDenials)}`.trim() };
}
