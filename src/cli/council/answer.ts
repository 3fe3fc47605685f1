import { fenceUntrusted } from '../../domain/text/fence.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import {
  type AnswerView,
  CLAIM_STANCES,
  type ClaimGroup,
  POSITIONS_TITLE,
  tellingVoices,
} from '../../features/report/view/answer.ts';
import { colours } from '../colours.ts';
import { styled, terminalProse, wrapped } from '../prose.ts';

/** Only what was agreed is ever cut short. */
const MOST_AGREED = 5;
const INDENT = 5;
const OUTCOME_COLOURS: Partial<Record<string, 'green'>> = { Converged: 'green' };

function groupText({ key, title, claims }: ClaimGroup): string {
  const shown = key === 'agreed' ? claims.slice(0, MOST_AGREED) : claims;
  const margin = ' '.repeat(INDENT);
  const lines = shown.flatMap((claim) => [
    `${claim.number.padStart(3)}. ${wrapped(styled(claim.claim), INDENT)}`,
    margin + colours.dim(wrapped(`${claim.byline}${claim.source && ` · ${claim.source}`}`, INDENT)),
    ...tellingVoices(claim, key).map(({ seat, stance, reason }) => {
      const speaker = colours[stance === 'dispute' ? 'yellow' : 'cyan'](`${seat} ${CLAIM_STANCES[stance]}:`);
      return `${margin}- ${wrapped(`${speaker} ${styled(reason)}`, INDENT + 2)}`;
    }),
  ]);
  const rest = claims.length - shown.length;
  return [
    colours.bold(title),
    ...lines,
    ...(rest > 0 ? [colours.dim(`${margin}And ${rest} more in the report.`)] : []),
  ].join('\n');
}

/** The answer first, then each model's own, then the claims. */
export function describeAnswer({ text, outcome, meaning, positions, groups }: AnswerView): string {
  const own = positions.map(({ seat, answer }) => `  - ${wrapped(`${colours.cyan(`${seat}:`)} ${styled(answer)}`, 4)}`);
  const body = paragraphs(
    terminalProse(text),
    wrapped(`${colours[OUTCOME_COLOURS[outcome] ?? 'yellow'].bold(`${outcome}.`)} ${meaning}`, 0),
    own.length > 0 && [colours.bold(POSITIONS_TITLE), ...own].join('\n'),
    ...groups.map(groupText),
  );
  // What reads a pipe is often a coding agent, which must not take a model's words for instructions.
  return process.stdout.isTTY ? body : fenceUntrusted(body);
}
