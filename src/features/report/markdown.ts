import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { formatCost, formatDuration, formatRank } from '../../domain/text/format.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import { answerMarkdown } from './answer-markdown.ts';
import { markdownBlock, markdownCode, markdownProse, markdownText as text } from './markdown-text.ts';
import type { AnswerView } from './view/answer.ts';
import { diffText } from './view/fix.ts';
import { countBySeverity, EVIDENCE_LABELS, type IssueView, STANCE_LABELS } from './view/issues.ts';
import type { ReportWave } from './view/legs.ts';
import { MATRIX_LEGEND } from './view/matrix.ts';
import { type NoteView, SCRIPTED_WARNING } from './view/outcome.ts';
import { type ProofView, proofSummary } from './view/proof.ts';
import { explainNoRecommendation, type ReportView, reportView, STANDINGS_MEANING } from './view/report.ts';

const dotted = (...parts: (string | false | null)[]): string => parts.filter(Boolean).join(' · ');
const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');
const section = (title: string, body: string): string => body && `## ${title}\n\n${body}`;

function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function noteList(notes: NoteView[]): string {
  return bullets(notes.map(({ what, detail, remedy }) => text(`${what} ${detail}${remedy && ` Try: ${remedy}`}`)));
}

function runFacts(view: ReportView): string {
  return paragraphs(
    dotted(...view.facts.map(([label, value]) => `**${label}** ${value.replace('~', '\\~')}`)),
    dotted(`Run ${markdownCode(view.runId)}`, text(view.date), view.chair && `chair ${markdownCode(view.chair)}`),
  );
}

function opening(view: ReportView): string {
  return paragraphs(
    `# Council report: ${view.headline}`,
    view.title && `Reviewed: ${markdownCode(view.title)}`,
    view.scripted && `> ${SCRIPTED_WARNING}`,
    `**${text(view.todo)}**`,
    `**Gate: ${view.gate}.** ${text(view.gateReason)}`,
    view.disagreement,
    text(view.coverage),
    text(view.history),
    runFacts(view),
  );
}

function proofEntry(proof: ProofView): string {
  const { files, command, output, prover, runs } = proof;
  return paragraphs(
    text(proofSummary(proof)).replace(/^[^.]+\./, '**$&**'),
    ...files.flatMap(({ path, content }) => [
      `${markdownCode(path)}, by ${markdownCode(prover)}:`,
      markdownBlock(content),
    ]),
    command && `On the reviewed code:\n\n${markdownBlock(`$ ${command}\n${output}`.trimEnd(), 'console')}`,
    runs.length > 0 && `Runs in the sandbox: ${dotted(...runs)}`,
  );
}

function issueEntry(issue: IssueView, hashes: string): string {
  const voices = issue.voices.map(
    ({ seat, stance, reason }) => `${markdownCode(seat)} ${STANCE_LABELS[stance]}${reason && `: ${text(reason)}`}`,
  );
  return paragraphs(
    `${hashes} ${text(issue.number)}. ${text(issue.claim)}`,
    dotted(
      `**${issue.severity}**`,
      issue.blocking && '**fails the gate**',
      issue.state === 'open' && 'still open',
      issue.proof !== undefined && `**${issue.proof.label}**`,
      markdownCode(issue.place),
      issue.quote !== '' && EVIDENCE_LABELS[issue.evidence.status],
      issue.support,
      issue.decision && `**${issue.decision}**${issue.applied ? ', applied' : ''}`,
    ),
    issue.quote && markdownBlock(issue.quote),
    markdownProse(issue.rationale),
    issue.proof && proofEntry(issue.proof),
    issue.fix && `**${issue.fix.label}**\n\n${markdownBlock(diffText(issue.fix), 'diff')}`,
    bullets([
      `${markdownCode(issue.raiser)} raised it (${dotted(text(issue.id), text(issue.findingIds.join(', ')))})`,
      ...voices,
    ]),
    issue.remarks.map(text).join(' '),
  );
}

function otherIssues({ others }: ReportView): string {
  return paragraphs(
    ...others.flatMap(({ tier, meaning, issues }) => [
      `### ${tier} (${issues.length})`,
      meaning,
      ...issues.map((issue) => issueEntry(issue, '####')),
    ]),
  );
}

function voteMatrix({ matrix }: ReportView): string {
  const rows = matrix.rows.map(({ id, severity, raiser, cells, tier, decision }) => [
    text(id),
    severity,
    markdownCode(raiser),
    ...cells.map((cell) => cell.mark),
    tier,
    decision,
  ]);
  const head = ['Finding', 'Severity', 'Raiser', ...matrix.judges.map(markdownCode), 'Tier', 'Decision'];
  return rows.length > 0 ? paragraphs(table(head, rows), MATRIX_LEGEND) : '';
}

function standingsTable({ standings }: ReportView): string {
  const rows = standings.map((row) => [markdownCode(row.seat), formatRank(row.peersOnly), formatRank(row.withSelf)]);
  return rows.length > 0 ? paragraphs(STANDINGS_MEANING, table(['Seat', 'Peers only', 'With self'], rows)) : '';
}

function legsTable({ legs }: ReportView): string {
  const rows = legs.map((leg) => [
    markdownCode(leg.seat),
    text(leg.role),
    dotted(text(leg.status), leg.conformance),
    `+${formatDuration(leg.offsetMs)}`,
    leg.durationMs === null ? '—' : formatDuration(leg.durationMs),
    formatCost(leg.cost),
  ]);
  return table(['Seat', 'Role', 'Status', 'Start', 'Duration', 'Cost'], rows);
}

function reviewSections(view: ReportView): string {
  const recommended = paragraphs(
    ...view.serious.map((issue) => issueEntry(issue, '###')),
    view.lesser.length > 0 && `### Lesser points: ${countBySeverity(view.lesser)}`,
    ...view.lesser.map((issue) => issueEntry(issue, '####')),
  );
  return paragraphs(
    opening(view),
    section('What was lost', noteList(view.losses)),
    section('Recommended issues', recommended || explainNoRecommendation(view)),
    section('Other issues', otherIssues(view)),
    section(
      'Fixed',
      bullets(
        view.fixed.map(({ severity, claim, place }) => dotted(text(claim), severity, place && markdownCode(place))),
      ),
    ),
    section("The chair's synthesis", view.synthesis && markdownProse(view.synthesis).replace(/^/gm, '> ')),
  );
}

function taskSections(view: ReportView, answer: AnswerView): string {
  return paragraphs(
    `# Council answer: ${answer.outcome}`,
    view.title && `Asked: ${markdownCode(view.title)}`,
    view.scripted && `> ${SCRIPTED_WARNING}`,
    answerMarkdown(answer),
    section('What was lost', noteList(view.losses)),
    section('The run', runFacts(view)),
  );
}

export function renderMarkdown(verdict: Verdict, wave?: ReportWave): string {
  const view = reportView(verdict, wave);
  return `${paragraphs(
    view.answer ? taskSections(view, view.answer) : reviewSections(view),
    section('Vote matrix', voteMatrix(view)),
    section('Street-cred', standingsTable(view)),
    section('Debate', bullets(view.debate.map(text))),
    section('Timeline', legsTable(view)),
    section('Notes', noteList(view.notes)),
  )}\n`;
}
