// An issue in GitHub's Markdown. A model's text stays text: it cannot end a block, mention anyone, or pass for a mark
// or a command.
import { paragraphs, shorten, spelledOut } from '../../domain/text/plain.ts';
import { markdownBlock, markdownCode, markdownProse, markdownText } from '../report/markdown-text.ts';
import { diffText } from '../report/view/fix.ts';
import type { IssueView } from '../report/view/issues.ts';
import type { DiffLines } from './diff-lines.ts';
import type { NewThread } from './threads.ts';

const MAX_FIELD_CHARS = 1200;
const MAX_FIX_CHARS = 8000;
const MARK_OR_COMMAND = /<(?=!--\s*(?:amicus|council-review))|\/(?=amicus\s+deny)/gi;

/** Text is shortened before it is escaped, since a cut could undo the escaping. */
export function brief(text: string, maxChars = MAX_FIELD_CHARS): string {
  return shorten(text, maxChars).replace(MARK_OR_COMMAND, '$& ');
}

export function factsOf({ severity, blocking, unsettled }: IssueView): string[] {
  const facts = [`**${severity}**`, blocking && '**fails the gate**', unsettled && 'not settled by the votes'];
  return facts.filter((fact) => fact !== false);
}

function fixAsDiff({ fix }: IssueView): string | undefined {
  return fix && `${fix.label}:\n\n${markdownBlock(brief(diffText(fix)), 'diff')}`;
}

/** What follows the first line of an issue that has no thread. */
export function issueDetail(issue: IssueView): string {
  const { quote, rationale } = issue;
  return paragraphs(quote && markdownBlock(brief(quote)), markdownProse(brief(rationale)), fixAsDiff(issue));
}

/** One click commits a suggestion, so it is offered only if it can be shown exactly as it is. */
function suggestionBlock(replacement: string): string | undefined {
  const text = replacement.replace(/\r(?=\n|$)/g, '');
  if (brief(text, MAX_FIX_CHARS) !== text || spelledOut(text) !== text) return undefined;
  // An empty block deletes the lines, and one with an empty line would leave that.
  return text === '' ? '```suggestion\n```' : markdownBlock(text, 'suggestion');
}

/** Undefined for an issue outside the diff. Only a checked quote counts: a model's own word for the place may be wrong. */
export function draftThread(issue: IssueView, lines: DiffLines): NewThread | undefined {
  const { status, path, line } = issue.evidence;
  if (status !== 'verified' || !path || !line || !lines.shows(path, line)) return undefined;
  const edit = issue.fix?.suggestedEdit;
  const last = edit?.path === path ? lines.lastLineOf(edit) : undefined;
  const suggestion = edit && last && edit.line <= line && line <= last ? suggestionBlock(edit.new) : undefined;
  const body = paragraphs(
    [...factsOf(issue), issue.support].join(' · '),
    markdownText(brief(issue.claim)),
    markdownProse(brief(issue.rationale)),
    suggestion ?? fixAsDiff(issue),
    `<sub>Not a defect? With write access, reply ${markdownCode('/amicus deny')} and give the reason.</sub>`,
  );
  if (!(suggestion && edit && last) || last === edit.line) return { path, line, side: 'RIGHT', body };
  return { path, start_line: edit.line, start_side: 'RIGHT', line: last, side: 'RIGHT', body };
}
