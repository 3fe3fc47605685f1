// Every prompt that shows the material begins with the same bytes, because a provider's cache matches only a prefix.
import { paragraphs } from '../text/plain.ts';
import { DATA_RULE, SECTION_NAMES, type Setting } from './data.ts';

const OPENING = `A council of independent models is examining the material below. Your own task follows it.\n\n${DATA_RULE}\n\n<material>\n`;
const CLOSING = '\n</material>';

// Only what could pass for one of our tags is escaped. A reviewer must see `i < index` and `Promise<Reply>` as they are.
const NAMES = SECTION_NAMES.join('|');
const CLOSING_OR_LABELLED_TAG = new RegExp(
  `<(?=\\s{0,16}(?:/\\s{0,16}material\\b|(?:${NAMES})\\s{1,16}label\\b))`,
  'gi',
);
const PLAIN_TAG = new RegExp(`<(?=\\s{0,16}/?\\s{0,16}(?:${NAMES})\\s{0,16}>)`, 'g');

const ESCAPE_NOTE = `In the material, "&lt;" before ${SECTION_NAMES.join(', ')} or their closing tags stands for "<", and is no defect.`;

/** The common prefix, then `rest` as paragraphs. Whatever differs between seats or stages belongs in `rest`. */
export function promptOnMaterial(
  { date, material }: Pick<Setting, 'date' | 'material'>,
  ...rest: Parameters<typeof paragraphs>
): string {
  const inert = material.replace(CLOSING_OR_LABELLED_TAG, '&lt;').replace(PLAIN_TAG, '&lt;');
  return paragraphs(OPENING + inert + CLOSING, inert !== material && ESCAPE_NOTE, `Today's date is ${date}.`, ...rest);
}

/** How much of a prompt is the common prefix. Zero if it has none. */
export function prefixLength(prompt: string): number {
  const end = prompt.startsWith(OPENING) ? prompt.indexOf(CLOSING) : -1;
  return end < 0 ? 0 : end + CLOSING.length;
}

/** In a reviewer's prompt as 0.1.0 stored it, all that follows this line is the material. */
const OLD_HEADING = '--- MATERIAL / BRIEFING ---';

/** The material of a stored prompt, or of the start of one. */
export function materialIn(prompt: string): string {
  if (prompt.startsWith(OPENING)) return prompt.slice(OPENING.length).split(CLOSING, 1).join('');
  const heading = prompt.indexOf(OLD_HEADING);
  return prompt.slice(heading < 0 ? 0 : heading + OLD_HEADING.length);
}
