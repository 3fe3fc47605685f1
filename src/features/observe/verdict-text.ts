// A verdict for a reader with little room, such as a calling agent: what to act on comes first, and the matrix, the
// standings and the judges' reasons stay in the report.
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { oneLine, paragraphs } from '../../domain/text/plain.ts';
import { EVIDENCE_LABELS, type IssueView } from '../report/view/issues.ts';
import { SCRIPTED_WARNING } from '../report/view/outcome.ts';
import { explainNoRecommendation, reportView } from '../report/view/report.ts';

function headline({ id, severity, claim, decision }: IssueView): string {
  return `- ${id} [${severity}] ${claim}${decision ? ` (${decision})` : ''}`;
}

function inFull(issue: IssueView): string {
  const details = {
    Where: issue.place,
    Quote: issue.quote,
    Why: issue.rationale,
    Support: `raised by ${issue.raiser}; ${issue.support}; ${EVIDENCE_LABELS[issue.evidence.status]}`,
  };
  const lines = Object.entries(details).flatMap(([label, text]) => (text ? `  ${label}: ${oneLine(text)}` : []));
  return [headline(issue), ...lines].join('\n');
}

function inBrief(issue: IssueView): string {
  return [headline(issue), `(${issue.tier}; ${issue.support})`, ...issue.remarks].join(' ');
}

function section(title: string, entries: readonly string[]): string {
  return entries.length > 0 ? `## ${title}\n${entries.join('\n')}` : '';
}

/** `runLine` says which run this is, and how it ended. */
export function verdictText(verdict: Verdict, runLine: string): string {
  const view = reportView(verdict);
  const head = [
    `Verdict: ${view.headline}`,
    `Gate: ${view.gate}. ${view.gateReason}`,
    view.disagreement,
    runLine,
    view.scripted && SCRIPTED_WARNING,
    ...view.losses.map(({ what, detail }) => `Notice: ${what} ${detail}`),
  ];
  const blocks = [
    head.filter(Boolean).join('\n'),
    section(
      'Recommended issues',
      view.recommended.length > 0 ? view.recommended.map(inFull) : [explainNoRecommendation(view)],
    ),
    section(
      'Other issues',
      view.others.flatMap(({ issues }) => issues.map(inBrief)),
    ),
    section("The chair's synthesis", view.synthesis ? [view.synthesis] : []),
  ];
  return paragraphs(...blocks);
}
