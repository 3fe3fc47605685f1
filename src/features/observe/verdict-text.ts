// A verdict for a reader with little room, such as a calling agent: what to act on comes first, and the matrix, the
// standings and the judges' reasons stay in the report.
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { oneLine, paragraphs } from '../../domain/text/plain.ts';
import { diffText } from '../report/view/fix.ts';
import { EVIDENCE_LABELS, type IssueView } from '../report/view/issues.ts';
import { SCRIPTED_WARNING } from '../report/view/outcome.ts';
import { type ProofView, proofSummary } from '../report/view/proof.ts';
import { explainNoRecommendation, reportView } from '../report/view/report.ts';
import { answerText } from './answer-text.ts';

function headline({ id, severity, claim, decision, state, proof }: IssueView): string {
  const mark = decision ?? (state === 'dismissed' ? state : '');
  return `- ${id} [${severity}] ${claim}${proof ? ` (${proof.label})` : ''}${mark && ` (${mark})`}`;
}

function proofLines(proof: ProofView | undefined): string[] {
  if (!proof) return [];
  const block = (title: string, text: string): string[] => (text ? [`  ${title}:`, text.replace(/^/gm, '    ')] : []);
  return [
    `  Proof: ${proofSummary(proof)}`,
    ...proof.files.flatMap(({ path, content }) => block(`Script ${path}`, content)),
    ...block('Command', proof.command),
    ...block('Output on the reviewed code', proof.output),
  ];
}

function inFull(issue: IssueView): string {
  const details = {
    Where: issue.place,
    Quote: issue.quote,
    Why: issue.rationale,
    Support: `raised by ${issue.raiser}; ${issue.support}; ${EVIDENCE_LABELS[issue.evidence.status]}`,
  };
  const lines = Object.entries(details).flatMap(([label, text]) => (text ? `  ${label}: ${oneLine(text)}` : []));
  const fix = issue.fix ? [`  ${issue.fix.label}:`, diffText(issue.fix).replace(/^/gm, '    ')] : [];
  return [
    headline(issue),
    ...issue.remarks.map((remark) => `  ${remark}`),
    ...lines,
    ...proofLines(issue.proof),
    ...fix,
  ].join('\n');
}

function withPlace(issue: IssueView): string {
  return [`${headline(issue)}${issue.place && ` (${issue.place})`}`, ...proofLines(issue.proof)].join('\n');
}

function inBrief(issue: IssueView): string {
  const line = [headline(issue), `(${issue.tier}; ${issue.support})`, ...issue.remarks].join(' ');
  return [line, ...proofLines(issue.proof)].join('\n');
}

function section(title: string, entries: readonly string[]): string {
  return entries.length > 0 ? `## ${title}\n${entries.join('\n')}` : '';
}

/** `runLine` says which run this is, and how it ended. */
export function verdictText(verdict: Verdict, runLine: string): string {
  const view = reportView(verdict);
  const runLines = [
    runLine,
    ...(view.scripted ? [SCRIPTED_WARNING] : []),
    ...view.losses.map(({ what, detail }) => `Notice: ${what} ${detail}`),
  ];
  if (view.answer) return answerText(view.answer, runLines);
  const head = [
    view.todo,
    `Verdict: ${view.headline}`,
    `Gate: ${view.gate}. ${view.gateReason}`,
    view.disagreement,
    view.coverage,
    view.history,
    ...runLines,
  ];
  const blocks = [
    head.filter(Boolean).join('\n'),
    section(
      'Recommended issues',
      view.recommended.length > 0 ? view.serious.map(inFull) : [explainNoRecommendation(view)],
    ),
    section('Not settled by the votes', view.unsettled.map(inFull)),
    section('Lesser recommended points', view.lesser.map(withPlace)),
    section(
      'Other issues',
      view.others.flatMap(({ issues }) => issues.filter(({ unsettled }) => !unsettled).map(inBrief)),
    ),
    section(
      'Fixed',
      view.fixed.map(({ severity, claim, place }) => `- [${severity}] ${claim}${place && ` (${place})`}`),
    ),
    section("The chair's synthesis", view.synthesis ? [view.synthesis] : []),
  ];
  return paragraphs(...blocks);
}
