import { paragraphs, plural, shorten } from '../domain/text/plain.ts';
import { markdownBlock, markdownCode, markdownProse, markdownText } from '../features/report/markdown-text.ts';
import { countBySeverity, type IssueView } from '../features/report/view/issues.ts';
import type { NoteView } from '../features/report/view/outcome.ts';
import { explainNoRecommendation, reportView } from '../features/report/view/report.ts';
import type { PullRequest } from './inputs.ts';
import { type Result, type Reviewed, titleOf } from './outcome.ts';
import { workflowRunUrl } from './runner.ts';

/** GitHub takes 65,536 characters. Text is shortened before it is escaped, since a cut could undo the escaping. */
const MAX_ENTRIES_CHARS = 55_000;
const MAX_FIELD_CHARS = 1200;
const MAX_LOSSES = 10;
const MAX_LESSER = 20;
const MAX_LESSER_CHARS = 200;

const brief = (text: string): string => shorten(text, MAX_FIELD_CHARS);

function issueEntry({
  number,
  claim,
  severity,
  blocking,
  place,
  support,
  quote,
  rationale,
  unsettled,
}: IssueView): string {
  const facts = [
    `**${severity}**`,
    blocking && '**fails the gate**',
    unsettled && 'not settled by the votes',
    markdownCode(brief(place)),
    support,
  ];
  return paragraphs(
    `### ${markdownText(number)}. ${markdownText(brief(claim))}`,
    facts.filter(Boolean).join(' · '),
    quote && markdownBlock(brief(quote)),
    markdownProse(brief(rationale)),
  );
}

function lesserPoints(issues: readonly IssueView[]): string {
  const lines = issues
    .slice(0, MAX_LESSER)
    .map(
      ({ severity, claim, place }) =>
        `- **${severity}** ${markdownText(shorten(claim, MAX_LESSER_CHARS))} ${markdownCode(shorten(place, MAX_LESSER_CHARS))}`,
    );
  return paragraphs(`<details><summary>${countBySeverity(issues)}</summary>`, lines.join('\n'), '</details>');
}

function noteEntry({ what, detail }: NoteView): string {
  return `> ${markdownText(brief(`${what} ${detail}`))}`;
}

function findings({ verdict }: Reviewed): string {
  const view = reportView(verdict);
  const entries = [
    ...view.serious.map(issueEntry),
    ...view.unsettled.map(issueEntry),
    ...view.losses.slice(0, MAX_LOSSES).map(noteEntry),
    ...(view.lesser.length > 0 ? [lesserPoints(view.lesser)] : []),
  ];
  let chars = 0;
  const fitting = entries.filter((entry) => {
    chars += entry.length + 2;
    return chars <= MAX_ENTRIES_CHARS;
  });
  const others = view.others.flatMap(({ issues }) => issues).length - view.unsettled.length;
  const more = entries.length - fitting.length + others;
  return paragraphs(
    `**${markdownText(brief(view.todo))}**`,
    `${markdownText(brief(view.gateReason))} Verdict: **${view.headline}**.`,
    view.disagreement,
    ...fitting,
    view.recommended.length === 0 && explainNoRecommendation(view),
    more > 0 && `The full report has ${plural(more, 'more issue')}.`,
    markdownText(brief(view.coverage)),
    view.facts.map(([label, value]) => `${label}: ${markdownText(value)}`).join(' · '),
  );
}

/** The short form of a result: what to act on, with a link to the rest. */
export function describeResult(result: Result, pull?: PullRequest): string {
  const url = workflowRunUrl();
  const footer = [pull && `Commit ${markdownCode(pull.headSha.slice(0, 7))}`, url && `[Workflow run](${url})`];
  return paragraphs(
    `## ${titleOf(result)}`,
    'verdict' in result ? findings(result) : markdownText(brief(result.reason)),
    result.outcome === 'could-not-run' && 'This says nothing about the change.',
    footer.filter(Boolean).join(' · '),
  );
}
