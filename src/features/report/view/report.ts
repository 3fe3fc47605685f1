import type { Gate } from '../../../domain/documents/scoring/gate.ts';
import type { Verdict } from '../../../domain/documents/scoring/verdict.ts';
import { headlineOf } from '../../../domain/scoring/headline.ts';
import { TIERS } from '../../../domain/scoring/scales.ts';
import { formatCacheSaving, formatCost, formatDuration } from '../../../domain/text/format.ts';
import { oneLine, plainText, plural } from '../../../domain/text/plain.ts';
import { sumCosts } from '../../../domain/usage.ts';
import { type AnswerView, answerView } from './answer.ts';
import { describeCoverage } from './coverage.ts';
import { describeHistory, type FixedView, fixedViews } from './history.ts';
import { countBySeverity, type IssueView, issueViews, TIER_MEANINGS } from './issues.ts';
import { type LegView, legViews, type ReportWave } from './legs.ts';
import { type Matrix, matrixOf } from './matrix.ts';
import { explainDisagreement, explainGate, furtherNoteViews, type NoteView } from './outcome.ts';
import type { Namer } from './seats.ts';

export interface Standing {
  seat: string;
  peersOnly: number | null;
  withSelf: number | null;
}

export interface IssueGroup {
  tier: string;
  meaning: string;
  issues: IssueView[];
}

/** What every format shows, in the words that they share. Its text holds no control characters. */
export interface ReportView {
  runId: string;
  title: string;
  date: string;
  scripted: boolean;
  /** The chair's verdict, unless that would approve of a run that the gate did not pass. */
  headline: string;
  /** Present for a task. It is shown in place of the gate, the issues and the synthesis. */
  answer: AnswerView | undefined;
  /** What the reader must do. */
  todo: string;
  /** Which files the models saw. */
  coverage: string;
  /** How many issues are new, open, dismissed and fixed. */
  history: string;
  fixed: FixedView[];
  chair: string;
  gate: Gate['status'];
  gateReason: string;
  disagreement: string;
  /** Labelled figures, such as cost and time. */
  facts: [label: string, value: string][];
  losses: NoteView[];
  /** Recoveries, and other notes that cost the run nothing. */
  notes: NoteView[];
  /** Reviews whose findings could not be read. */
  unreadReviews: number;
  recommended: IssueView[];
  /** The recommended issues that are shown in full, and those that are folded below them. */
  serious: IssueView[];
  lesser: IssueView[];
  /** Those of `others` that the reader has to judge. */
  unsettled: IssueView[];
  others: IssueGroup[];
  synthesis: string;
  matrix: Matrix;
  /** Best first. Empty when the rankings say nothing. */
  standings: Standing[];
  debate: string[];
  legs: LegView[];
}

function countUnread({ degrades = [] }: Verdict): number {
  return degrades.filter(({ channel }) => channel === 'unstructured-review').length;
}

function factsOf(verdict: Verdict, legs: LegView[], wave?: ReportWave): ReportView['facts'] {
  if (verdict.memory?.sentFiles === 0) return [['Cost', 'none, as no model was called']];
  const costs = legs.flatMap((leg) => leg.cost ?? []);
  const unpriced = legs.filter((leg) => leg.cost?.amount === null || leg.partlyUnpriced).length;
  const total = formatCost(costs.length > 0 ? sumCosts(costs) : undefined);
  const saving = formatCacheSaving(sumCosts(costs).cacheSaved);
  const cache: ReportView['facts'] = saving ? [['Cache', saving]] : [];
  const durationMs = verdict.durationMs ?? wave?.durationMs ?? undefined;
  const none = countUnread(verdict) > 0 ? 'none readable' : 'none';
  const { seatsReviewed: seats, findings, issues, council } = verdict;
  return [
    ['Cost', unpriced > 0 && total !== '?' ? `${total} + ${plural(unpriced, 'unpriced leg')}` : total],
    ...cache,
    ['Time', durationMs === undefined ? '—' : formatDuration(durationMs)],
    [
      'Seats',
      seats
        ? `${seats.reviewed} of ${seats.of} ${verdict.intent ? 'answered' : 'reviewed'}${verdict.quick ? ' (quick)' : ''}`
        : String(council.length),
    ],
    verdict.intent
      ? ['Claims', String(issues.length)]
      : ['Findings', findings.length > 0 ? `${findings.length} in ${plural(issues.length, 'issue')}` : none],
  ];
}

function standingsOf({ streetCred, ranked }: Verdict, name: Namer): Standing[] {
  if (ranked === false || streetCred.every((row) => row.peersOnly === null && row.withSelf === null)) return [];
  const rank = (row: Standing): number => row.peersOnly ?? Number.MAX_VALUE;
  return streetCred
    .map(({ seat, model, peersOnly, withSelf }) => ({ seat: name(seat ?? model), peersOnly, withSelf }))
    .sort((first, second) => rank(first) - rank(second));
}

function debateOf({ findings, debate: summary }: Verdict): string[] {
  const lines = findings.flatMap(({ id, debate, tier }) => {
    if (!debate) return [];
    if (debate.action === 'withdrawn') return [oneLine(`${id} was withdrawn.`)];
    const move = debate.previousTier === tier ? `stays ${tier}` : `moved from ${debate.previousTier} to ${tier}`;
    return [
      oneLine(`${id} ${debate.action === 'no-response' ? 'got no answer' : `was ${debate.action}`}, and ${move}.`),
    ];
  });
  if (summary?.outcome === 'nothing-to-debate') return ['There was nothing to debate.'];
  if (summary?.outcome === 'skipped-cost-ceiling') return ['The cost ceiling cut the debate short.', ...lines];
  return lines;
}

function todoOf({ status, nextSteps = [] }: Gate, issues: readonly IssueView[]): string {
  const toFix = countBySeverity(issues.filter((issue) => issue.recommended && issue.serious));
  const unsettled = countBySeverity(issues.filter((issue) => issue.unsettled));
  if (status === 'inconclusive') {
    const steps = oneLine(nextSteps.join('; ')) || 'run the council again';
    return `Finish the check: ${steps}.${toFix && ` Also fix ${toFix}.`}`;
  }
  const toCheck = unsettled && `check ${unsettled} that the votes did not settle`;
  if (status === 'fail') return `Fix ${toFix || 'the blocking issues'}${toCheck && `, and ${toCheck}`}.`;
  const steps = [toFix && `look at ${toFix}`, toCheck].filter(Boolean).join(', and ');
  return steps ? `Nothing fails the gate, but ${steps}.` : 'Nothing must be fixed.';
}

function headlineWithoutChair({ quick, memory }: Verdict): string {
  if (memory?.sentFiles === 0) return 'Nothing blocks';
  return quick ? 'The quick check found nothing that blocks' : 'No verdict from the chair';
}

export function reportView(verdict: Verdict, wave?: ReportWave, name: Namer = oneLine): ReportView {
  const issues = issueViews(verdict, name);
  const legs = legViews(verdict.runStats, wave, name);
  const notes = furtherNoteViews(verdict, name);
  const dismissed = issues.filter(({ state }) => state === 'dismissed');
  const groups: IssueGroup[] = TIERS.map((tier) => ({
    tier,
    meaning: TIER_MEANINGS[tier],
    issues: issues.filter((issue) => !issue.recommended && issue.tier === tier && !dismissed.includes(issue)),
  }));
  groups.push({ tier: 'Dismissed', meaning: 'Denied earlier, and the code has not changed since.', issues: dismissed });
  return {
    runId: oneLine(verdict.runId),
    title: oneLine(verdict.title ?? ''),
    date: oneLine(verdict.date ?? ''),
    scripted: verdict.scripted === true,
    headline: headlineOf(verdict.overallVerdict, verdict.gate.status) ?? headlineWithoutChair(verdict),
    answer: verdict.intent && answerView(verdict, name),
    todo: todoOf(verdict.gate, issues),
    coverage: describeCoverage(verdict),
    history: describeHistory(verdict),
    fixed: fixedViews(verdict),
    chair: name(verdict.chair ?? ''),
    gate: verdict.gate.status,
    gateReason: explainGate(verdict.gate),
    disagreement: explainDisagreement(verdict),
    facts: factsOf(verdict, legs, wave),
    losses: notes.filter((note) => note.kind === 'degrade'),
    notes: notes.filter((note) => note.kind !== 'degrade'),
    unreadReviews: countUnread(verdict),
    recommended: issues.filter((issue) => issue.recommended),
    serious: issues.filter((issue) => issue.recommended && issue.serious),
    lesser: issues.filter((issue) => issue.recommended && !issue.serious),
    unsettled: issues.filter((issue) => issue.unsettled),
    others: groups.filter((group) => group.issues.length > 0),
    synthesis: plainText(verdict.synthesis ?? '').trim(),
    matrix: matrixOf(verdict, name),
    standings: standingsOf(verdict, name),
    debate: debateOf(verdict),
    legs,
  };
}

export function explainNoRecommendation({ others, unreadReviews }: ReportView): string {
  if (others.length > 0 && others.every(({ tier }) => tier === 'Dismissed')) return 'Every issue is dismissed.';
  if (others.length > 0) return 'No issue has the support of two models and sound evidence.';
  if (unreadReviews === 0) return 'No findings were raised.';
  return `The findings of ${plural(unreadReviews, 'review')} could not be read, so this is no all-clear. The review files have the prose.`;
}

export const STANDINGS_MEANING = "Each seat's mean position in the judges' blind rankings. Lower is better.";
