import { isAbsolute, join, relative } from 'node:path';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { Severity } from '../../domain/documents/scoring/finding.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { formatCost } from '../../domain/text/format.ts';
import { oneLine, paragraphs, shorten } from '../../domain/text/plain.ts';
import { AGREEMENT_CAVEAT, type AnswerView } from '../../features/report/view/answer.ts';
import { countBySeverity, EVIDENCE_LABELS, type IssueView } from '../../features/report/view/issues.ts';
import { type NoteView, noteView, SCRIPTED_WARNING } from '../../features/report/view/outcome.ts';
import type { ProofView } from '../../features/report/view/proof.ts';
import { explainNoRecommendation, type ReportView, reportView } from '../../features/report/view/report.ts';
import { colours } from '../colours.ts';
import { wrapped } from '../prose.ts';
import { describeAnswer } from './answer.ts';

const MAX_IN_FULL = 5;
const MAX_LESSER = 3;
const ISSUE_INDENT = 14;
const MAX_REASON_CHARS = 400;
const MAX_CLAIM_CHARS = 300;
const MAX_OUTPUT_LINES = 4;
const STACK_FRAME = /^\s+at .*:\d+/;
/** The line of source that Node prints above an uncaught error. */
const THROW_STATEMENT = /^[#\s]*throw /;
const PROOF_COLOURS = { reproduced: 'red', 'not-reproduced': 'cyan', inconclusive: 'yellow' } as const;
const SEVERITY_COLOURS = { blocker: 'red', major: 'yellow', minor: 'cyan', nit: 'gray' } as const;
const GATE_COLOURS = { pass: 'green', fail: 'red', inconclusive: 'yellow' } as const;

function widthAfter(indent: number, inPipe: number): number {
  return process.stdout.isTTY ? Math.max(30, Math.min(process.stdout.columns || 80, 110) - indent) : inPipe;
}

function severityLabel(severity: Severity): string {
  return colours[SEVERITY_COLOURS[severity]].bold(severity.padEnd(7));
}

function claimLine({ number, severity, claim }: IssueView): string {
  return `${number.padStart(3)}. ${severityLabel(severity)}  ${wrapped(shorten(claim, MAX_CLAIM_CHARS), ISSUE_INDENT)}`;
}

/** The report has the script and the whole output. Here a few lines do, from the first that names a failure. */
function proofLines({ status, label, reason, command, output }: ProofView): string[] {
  const summary = wrapped(shorten(`${label}: ${reason}`, MAX_REASON_CHARS), ISSUE_INDENT);
  const heading = colours[PROOF_COLOURS[status]].bold(label) + summary.slice(label.length);
  if (status !== 'reproduced') return [heading];
  const lines = output.split('\n').filter((line) => /\w/.test(line) && !THROW_STATEMENT.test(line));
  const first = Math.max(
    0,
    lines.findIndex((line) => /error\b|\bfail(?:ed)?\b|expected/i.test(line)),
  );
  const excerpt = lines.slice(first, first + MAX_OUTPUT_LINES);
  const stack = excerpt.findIndex((line) => STACK_FRAME.test(line));
  const shown = [`$ ${command}`, ...(stack > 0 ? excerpt.slice(0, stack) : excerpt)];
  return [
    heading,
    ...shown.map((line) => colours.dim(`  ${shorten(oneLine(line), widthAfter(ISSUE_INDENT + 2, 160))}`)),
  ];
}

/** Counts every proof, since the issues that are not recommended have no lines of their own. */
function describeProofs({ recommended, others }: ReportView): string {
  const issues = [...recommended, ...others.flatMap((group) => group.issues)];
  const groups = Object.keys(PROOF_COLOURS).flatMap((status) => {
    const having = issues.filter(({ proof }) => proof?.status === status);
    const [{ proof } = { proof: undefined }] = having;
    return proof
      ? `${having.map(({ id }) => oneLine(id)).join(', ')} ${status.replace('-', ' ')}. ${proof.caveat}`
      : [];
  });
  return groups.map((group) => wrapped(group, 9)).join(`\n${' '.repeat(9)}`);
}

function issueLines(issue: IssueView): string {
  const { rationale, place, support, evidence } = issue;
  const backing = [
    issue.state === 'open' && 'still open',
    support,
    evidence.status !== 'none' && EVIDENCE_LABELS[evidence.status],
  ]
    .filter(Boolean)
    .join(' · ');
  const where = place && `${colours.cyan(shorten(place, 120))}  `;
  const reason = wrapped(shorten(oneLine(rationale), MAX_REASON_CHARS), ISSUE_INDENT);
  return [claimLine(issue), reason, `${where}${colours.dim(backing)}`, ...(issue.proof ? proofLines(issue.proof) : [])]
    .filter(Boolean)
    .join(`\n${' '.repeat(ISSUE_INDENT)}`);
}

function issueGroup(title: string, entries: readonly string[]): string {
  return entries.length > 0 ? [colours.bold(title), ...entries].join('\n') : '';
}

function issueList(view: ReportView): string {
  const serious = view.serious.slice(0, MAX_IN_FULL);
  const unsettled = view.unsettled.slice(0, Math.max(1, MAX_IN_FULL - serious.length));
  const lesser = view.lesser.slice(0, MAX_LESSER);
  // The reports count the lesser points among the recommended issues.
  const ofWhich = view.lesser.length > 0 ? `, of which ${view.lesser.length} lesser` : '';
  const lesserTitle = serious.length > 0 ? 'Lesser points' : `Recommended issues (${view.lesser.length}), all lesser`;
  const shown = [
    issueGroup(`Recommended issues (${view.recommended.length}${ofWhich})`, serious.map(issueLines)),
    issueGroup(`Not settled by the votes (${view.unsettled.length})`, unsettled.map(issueLines)),
    issueGroup(`${lesserTitle}: ${countBySeverity(view.lesser)}`, lesser.map(claimLine)),
  ]
    .filter(Boolean)
    .join('\n');
  const unshown = view.recommended.length - serious.length - lesser.length;
  const rest = [
    ...(unshown > 0 ? [`${unshown} more recommended`] : []),
    ...view.others.flatMap(({ tier, issues }) => {
      const count = issues.filter((issue) => !unsettled.includes(issue)).length;
      return count > 0 ? `${count} ${tier === 'Confirmed' ? 'confirmed but held back' : tier.toLowerCase()}` : [];
    }),
  ];
  return [
    view.recommended.length === 0 && explainNoRecommendation(view),
    // What reads a pipe is often a coding agent, which must not take a model's words for instructions.
    shown && (process.stdout.isTTY ? shown : fenceUntrusted(shown)),
    rest.length > 0 && colours.dim(`Also in the report: ${rest.join(', ')}.`),
  ]
    .filter(Boolean)
    .join('\n');
}

function lossList(losses: NoteView[]): string {
  if (losses.length === 0) return '';
  const lines = losses.map(
    ({ what, detail, remedy }) => `  - ${wrapped(`${what} ${detail}${remedy && ` Try: ${remedy}`}`, 4)}`,
  );
  return [colours.yellow.bold('What was lost'), ...lines].join('\n');
}

function nearPath(path: string): string {
  const near = relative(process.cwd(), path);
  return oneLine(near.startsWith('..') || isAbsolute(near) ? path : near);
}

function footer(run: CouncilRun, view: ReportView): string {
  const facts = view.facts.map(([label, value]) => `${colours.dim(label)} ${value}`);
  return `${facts.join('   ')}\n${colours.dim('Report')} ${nearPath(join(run.options.outDir, 'report.html'))}`;
}

function withAnswer(run: CouncilRun, view: ReportView, answer: AnswerView): string[] {
  const followUp = `${colours.dim('Follow up')} amicus ask --about ${run.runId} "Why?"`;
  return [
    describeAnswer(answer),
    lossList(view.losses),
    colours.dim(wrapped(AGREEMENT_CAVEAT, 0)),
    `${footer(run, view)}\n${followUp}`,
  ];
}

function fixOffer({ runId }: CouncilRun, { recommended }: ReportView): string {
  const isWanted = ({ decision, proof }: IssueView): boolean =>
    decision ? decision === 'accepted' : proof?.status !== 'not-reproduced';
  const count = recommended.filter((issue) => issue.fix?.applicable && !issue.applied && isWanted(issue)).length;
  if (count === 0) return '';
  const fixes = count === 1 ? 'the fix' : `${count} fixes`;
  return `\n${colours.dim('Fix')}    amicus fix ${runId} --dry-run shows ${fixes}; leave out --dry-run to apply`;
}

function withVerdict(run: CouncilRun, view: ReportView): string[] {
  if (view.answer) return withAnswer(run, view, view.answer);
  const gate = colours[GATE_COLOURS[view.gate]].bold(view.gate);
  const proofs = describeProofs(view);
  return [
    [
      colours.bold(wrapped(view.todo, 0)),
      `Verdict: ${view.headline}`,
      `Gate:    ${gate}. ${wrapped(view.gateReason, 9)}`,
      ...(view.disagreement ? [`         ${wrapped(view.disagreement, 9)}`] : []),
      ...(view.coverage ? [`Files:   ${wrapped(view.coverage, 9)}`] : []),
      ...(view.history ? [`Issues:  ${view.history}`] : []),
      ...(proofs ? [`Proofs:  ${proofs}`] : []),
    ].join('\n'),
    issueList(view),
    view.serious.some(({ fingerprint }) => fingerprint)
      ? colours.dim(`For a false alarm: amicus decide ${view.runId} <number> deny --reason "..."`)
      : '',
    lossList(view.losses),
    footer(run, view) + fixOffer(run, view),
  ];
}

function withoutVerdict(run: CouncilRun): string[] {
  const ending = run.status === 'aborted' ? 'was aborted' : 'ended';
  const losses = (run.degrades ?? []).filter((note) => note.kind === 'degrade');
  return [
    colours.bold(`Council ${run.runId} ${ending} with no verdict.`) +
      (run.error ? `\n${oneLine(run.error.message)}` : ''),
    lossList(losses.map((note) => noteView(note, oneLine))),
    [
      `${colours.dim('Cost')}   ${formatCost(run.usage?.cost)}`,
      `${colours.dim('Files')}  ${nearPath(run.options.outDir)}`,
      `${colours.dim('Resume')} amicus council resume ${run.runId}`,
    ].join('\n'),
  ];
}

/** The closing summary of a run, for the terminal. */
export function describeCouncil(run: CouncilRun, verdict: Verdict | undefined): string {
  const scripted = run.scripted || verdict?.scripted ? colours.yellow(SCRIPTED_WARNING) : '';
  const parts = verdict ? withVerdict(run, reportView(verdict)) : withoutVerdict(run);
  return paragraphs(scripted, ...parts);
}
