// The summary of a review: what is new, open, fixed, dismissed and unreviewed.
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { paragraphs, plural } from '../../domain/text/plain.ts';
import { markdownCode, markdownText } from '../report/markdown-text.ts';
import { type IssueView, issueViews } from '../report/view/issues.ts';
import { explainNoRecommendation, reportView } from '../report/view/report.ts';
import { brief, factsOf, issueDetail } from './describe-issue.ts';
import { type Result, titleOf } from './outcome.ts';
import type { PullState } from './state.ts';

/** GitHub's limit on a comment. */
export const MAX_COMMENT_CHARS = 65_536;
const MAX_LINE_CHARS = 200;
const MAX_LOSSES = 10;
/** For the headings, and the lines that count what was left out. */
const SPARE_CHARS = 1000;
const LIST_MARKUP_CHARS = 4;

export interface SummaryFacts {
  maxChars?: number;
  /** Markdown that says which job and which commit this is. */
  footer?: string;
  fixed?: PullState['fixed'];
  idOf?(fingerprint: string): string;
  /** The address of each issue's thread, by fingerprint. */
  threadUrls?: ReadonlyMap<string | undefined, string>;
}

interface Entry {
  line: string;
  detail?: string;
  blocking?: boolean;
  /** It is folded away below the serious ones. */
  isLesser?: boolean;
}

type Section = [heading: string, entries: Entry[]];

const text = (value: string): string => markdownText(brief(value, MAX_LINE_CHARS));
const code = (value: string): string => markdownCode(brief(value, MAX_LINE_CHARS));
const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

function sectionsOf(verdict: Verdict, { fixed = verdict.fixed ?? [], idOf, threadUrls }: SummaryFacts): Section[] {
  const issues = issueViews(verdict);
  const entryOf = (issue: IssueView): Entry => {
    const { fingerprint, state, claim, place, serious } = issue;
    const url = threadUrls?.get(fingerprint);
    const reason = verdict.issues.find(({ id }) => id === issue.id)?.dismissal?.reason;
    const id = state !== 'dismissed' && fingerprint && idOf && `id ${code(idOf(fingerprint))}`;
    return {
      line: dotted(...factsOf(issue), text(claim), code(place), url && `[thread](${url})`, id, reason && text(reason)),
      detail: serious && !url && state !== 'dismissed' ? issueDetail(issue) : undefined,
      blocking: issue.blocking,
      isLesser: !serious,
    };
  };
  const standing = issues.filter(({ recommended, unsettled }) => recommended || unsettled);
  const fixedEntries = fixed.map(({ severity, claim, path = '' }) => ({
    line: dotted(`**${severity}**`, text(claim), code(path)),
  }));
  return [
    ['New', standing.filter(({ state }) => state !== 'open').map(entryOf)],
    ['Open', standing.filter(({ state }) => state === 'open').map(entryOf)],
    ['Fixed', fixedEntries],
    ['Dismissed', issues.filter(({ state }) => state === 'dismissed').map(entryOf)],
  ];
}

/** Every entry gets its line before any gets its detail. What does not fit is counted. */
function fitSections(sections: readonly Section[], maxChars: number): string[] {
  let room = maxChars;
  const fits = (markdown: string): boolean => {
    const needed = markdown.length + LIST_MARKUP_CHARS;
    if (needed > room) return false;
    room -= needed;
    return true;
  };
  const entries = sections.flatMap(([, all]) => all).sort((a, b) => Number(!a.blocking) - Number(!b.blocking));
  const listed = new Set(entries.filter(({ line }) => fits(line)));
  const detailed = new Set([...listed].filter(({ detail }) => detail && fits(detail)));
  const listOf = (some: readonly Entry[]): string =>
    some
      .map((entry) => `- ${entry.line}${detailed.has(entry) ? `\n\n${entry.detail}\n` : ''}`)
      .join('\n')
      .trimEnd();
  return sections.map(([heading, all]) => {
    const shown = all.filter((entry) => listed.has(entry));
    const lesser = shown.filter(({ isLesser }) => isLesser);
    return paragraphs(
      all.length > 0 && `### ${heading} (${all.length})`,
      listOf(shown.filter(({ isLesser }) => !isLesser)),
      lesser.length > 0 &&
        paragraphs(
          `<details><summary>${plural(lesser.length, 'lesser point')}</summary>`,
          listOf(lesser),
          '</details>',
        ),
      shown.length < all.length && `${all.length - shown.length} more are in the full report.`,
    );
  });
}

function describeVerdict(verdict: Verdict, facts: SummaryFacts, maxChars: number): string {
  const view = reportView(verdict);
  const others = view.others
    .flatMap(({ issues }) => issues)
    .filter((each) => !each.unsettled && each.state !== 'dismissed');
  const hasIssues = view.recommended.length + view.unsettled.length > 0;
  const opening = paragraphs(
    `**${markdownText(brief(view.todo))}**`,
    `${markdownText(brief(view.gateReason))} Verdict: **${view.headline}**.`,
    view.disagreement,
  );
  const closing = paragraphs(
    ...view.losses.slice(0, MAX_LOSSES).map(({ what, detail }) => `> ${markdownText(brief(`${what} ${detail}`, 400))}`),
    view.recommended.length === 0 && explainNoRecommendation(view),
    others.length > 0 && `The full report has ${plural(others.length, 'more issue')}.`,
    hasIssues &&
      facts.idOf &&
      'To dismiss an issue, someone with write access replies `/amicus deny` and a reason in its thread, or comments ' +
        '`/amicus deny`, its id and a reason.',
    markdownText(brief(view.coverage)),
    view.facts.map(([label, value]) => `${label}: ${markdownText(value)}`).join(' · '),
  );
  const room = maxChars - opening.length - closing.length - SPARE_CHARS;
  return paragraphs(opening, ...fitSections(sectionsOf(verdict, facts), room), closing);
}

export function describeResult(result: Result, facts: SummaryFacts = {}): string {
  const { maxChars = MAX_COMMENT_CHARS, footer = '' } = facts;
  return paragraphs(
    `## ${titleOf(result)}`,
    'verdict' in result
      ? describeVerdict(result.verdict, facts, maxChars - footer.length)
      : markdownText(brief(result.reason)),
    result.outcome === 'could-not-run' && 'This says nothing about the change.',
    footer,
  );
}
