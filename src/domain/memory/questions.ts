// What the seats are told of earlier reviews, and how they answer that an issue has been fixed elsewhere.
import { groupBy } from '../collections.ts';
import { type MaterialFile, quotePath } from '../material/line-format.ts';
import { oneLine, plural, shorten } from '../text/plain.ts';
import type { Recall, RecalledIssue } from './recall.ts';
import { type Sighting, samenessOf } from './same-issue.ts';

const MAX_NAMED_FILES = 40;
const MAX_TOLD = 30;
const MAX_REASON_CHARS = 300;
const EXCERPT_LINES = 3;
const MAX_EXCERPT_LINE_CHARS = 200;
const RESOLVED_LINE = /^[\s>*_`-]*RESOLVED[\s:*_`]+([0-9a-f]{16})\b/gm;

const CHANGED_LEAD =
  'An earlier review found these issues in code that has changed since. Report any that is still there:';
const OPEN_LEAD =
  'These issues from an earlier review are open, and need not be reported again. If the code that you are shown fixes ' +
  'one, say so in your prose on a line of its own: "RESOLVED <its id>: <how>". Otherwise do not name its id.';
const DISMISSED_LEAD =
  'The team has looked at these claims and denied them. Do not report them again, but do report any other defect on ' +
  'the same lines:';

function described({ path, line, claims }: Sighting): string {
  return `${path ? `${quotePath(path)}${line ? ` line ${line}` : ''}: ` : ''}${oneLine(claims[0] ?? '')}`;
}

function excerptOf({ path, line }: RecalledIssue, unsent: readonly MaterialFile[]): string {
  const lines = unsent.find((file) => file.path === path)?.lines ?? [];
  return lines
    .filter(({ number }) => line && number && Math.abs(number - line) <= EXCERPT_LINES)
    .map(({ number, text }) => `\n>   ${number}: ${shorten(oneLine(text), MAX_EXCERPT_LINE_CHARS)}`)
    .join('');
}

/** Each entry stands behind a mark, so that none can pass for a file's header. */
function list(lead: string, entries: readonly string[]): string[] {
  return entries.length > 0 ? [[lead, ...entries.slice(0, MAX_TOLD).map((entry) => `> ${entry}`)].join('\n')] : [];
}

/** The paragraphs for the briefing. `unsent` are the files that were reviewed earlier. */
export function describeRecall(recall: Recall, unsent: readonly MaterialFile[]): string[] {
  const named = unsent.slice(0, MAX_NAMED_FILES).map(({ path }) => quotePath(path));
  const more = unsent.length > named.length ? ` and ${unsent.length - named.length} more` : '';
  const standing = recall.issues.filter((issue) => !recall.dismissals.some((each) => samenessOf(each, issue) > 0));
  const asked = standing.filter(({ isAsked, issue }) => isAsked && (issue.tier === 'Confirmed' || issue.unvotedAt));
  return [
    ...(unsent.length > 0
      ? [
          `Not shown are ${plural(unsent.length, 'file')} that have been reviewed and are unchanged: ${named.join(', ')}${more}.`,
        ]
      : []),
    ...list(CHANGED_LEAD, standing.filter(({ code }) => code === 'changed').map(described)),
    ...list(
      OPEN_LEAD,
      asked.map((each) => `Id ${each.issue.fingerprint}, ${described(each)}${excerptOf(each, unsent)}`),
    ),
    ...list(
      DISMISSED_LEAD,
      recall.dismissals.map(
        (each) =>
          `${described(each)}${each.reason ? ` Denied because: ${shorten(oneLine(each.reason), MAX_REASON_CHARS)}` : ''}`,
      ),
    ),
  ];
}

/** The fingerprints that at least two models, and most of those that reviewed, call resolved. */
export function resolvedBy(reviews: readonly { model: string; prose: string }[]): Set<string> {
  const countModels = (some: readonly { model: string }[]): number => new Set(some.map(({ model }) => model)).size;
  const needed = Math.max(2, Math.floor(countModels(reviews) / 2) + 1);
  const answers = reviews.flatMap(({ model, prose }) =>
    [...prose.matchAll(RESOLVED_LINE)].map(([, id = '']) => ({ model, id })),
  );
  return new Set([...groupBy(answers, ({ id }) => id)].flatMap(([id, all]) => (countModels(all) >= needed ? id : [])));
}
