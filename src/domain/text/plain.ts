// Escape sequences go whole, so that no "[31m" is left behind; then any other control or bidi override.
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const ESCAPE_SEQUENCES = /\u001b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\u0007\u001b]{0,2048}(?:\u0007|\u001b\\))/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text that cannot drive a terminal. Line feeds and tabs stay. */
export function plainText(text: string): string {
  return text.replace(ESCAPE_SEQUENCES, '').replace(CONTROLS, '');
}

export function oneLine(text: string): string {
  return plainText(text).replace(/\s+/g, ' ').trim();
}

/** Drops the half of a surrogate pair that a cut has left at either end. Some providers reject a request with one. */
export function wholeCharacters(cut: string): string {
  return cut.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
}

/** At most `maxChars` UTF-16 units. */
export function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return `${wholeCharacters(text.slice(0, maxChars - 1))}…`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The parts that have text, with a blank line between each two. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** What is approved must be what is seen, so a character that could hide or reorder text is spelled out. */
export function spelledOut(text: string): string {
  const spell = (hidden: string): string => `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  return text.replace(/\r(?=\n|$)/g, '').replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, spell);
}
