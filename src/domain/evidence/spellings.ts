// How a faithful quote may differ from its source.

const DIFF_MARKER = /^[ \t]{0,8}[+-]/;
/** "12| ", "+12| ", "-| ", "12: ", "L12: ", "a.ts:12: ", "12→", and a number before a tab or two spaces. */
const LINE_NUMBER =
  /^[ \t]{0,8}(?:[+-][ \t]{0,8}\||[+-]?[ \t]{0,8}(?:L|[Ll]ine |[\w./-]{1,200}\.\w{1,8}:)?\d{1,7}(?: ?[|│:→]|\t| {2}))/;
const BARE_NUMBER = /^[ \t]{0,8}\d{1,7}[.)]?(?: |$)/;
const INLINE_GUTTER = / (?=(?:\+?\d{1,7}|-)\| )/g;
const HEADER_LINE = /^(?:@@|=== "|diff --git |index [0-9a-f]{7}|--- (?:a\/|\/dev)|\+\+\+ (?:b\/|\/dev)|\\ No newline)/;
const WRAPPED = /^(?:```[\w+-]{0,20}\n(.*)```|`(.*)`|["“](.*)["”])$/s;
const PLACEHOLDER =
  /^(?:n\/?a|none|null|nil|undefined|unknown|omitted|missing|not (?:applicable|available|provided|shown|present|quoted)|no (?:\w+ )?(?:quote|excerpt|code|findings?|issues?)(?: \w+)?|see above|a short excerpt of the material, copied exactly)(?:$|\s+[(—–]|\s+- )/i;
/** A remark that a reviewer put after the code, or on a line of its own: "// throws here", "<-- bug", "(line 4)". */
const REMARK = /(?:^|\s|(?<=[;{]))(?:\/\/|\/\*|#(?=\s)|<!--|<-{1,3}\s|--\s|←|⬅|\(lines? \d)/g;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'", nbsp: ' ' };
const MAX_CODE_POINT = 0x10ffff;

/** Whether a model wrote this only to fill a field, as with "N/A". */
export function isPlaceholder(text: string): boolean {
  const short = text.trim().slice(0, 200);
  return PLACEHOLDER.test(short.replace(/^[\s([<*_`"']+|[\s)\]>*_`"'.]+$/g, ''));
}

function withoutEntities(text: string): string {
  return text.replace(/&(?:(lt|gt|amp|quot|apos|nbsp)|#(\d{1,7}|x[0-9a-f]{1,6}));/gi, (entity, name, code) => {
    if (name) return ENTITIES[name.toLowerCase()] ?? entity;
    return Number(`0${code}`) <= MAX_CODE_POINT ? String.fromCodePoint(Number(`0${code}`)) : entity;
  });
}

/** Each line without its last comment, and without all of them, since the source may have a comment there too. */
function withoutRemarks(quote: string): string[] {
  const lines = quote
    .split('\n')
    .map((line) => ({ line, starts: [...line.matchAll(REMARK)].map(({ index }) => index) }));
  return [-1, 0].map((which) => lines.map(({ line, starts }) => line.slice(0, starts.at(which))).join('\n'));
}

/** Drops whitespace, and straightens the quotation marks that models and editors curl. */
export function squeeze(text: string): string {
  const solid = text.replace(/\s+/g, '');
  if (!/[^ -~]/.test(solid)) return solid;
  return solid
    .normalize('NFC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐‑–—]/g, '-');
}

/** A line of prose without what only lays it out: its number, its marker and its Markdown. */
export function bareProse(line: string): string {
  const unnumbered = line.replace(LINE_NUMBER, '');
  return unnumbered.replace(/^[ \t]{0,8}(?:[+>*-]|#{1,6} )/, '').replace(/\*\*|`/g, '');
}

function withoutPrefixes(quote: string): string[] {
  const lines = quote
    .replace(INLINE_GUTTER, '\n')
    .split('\n')
    .map((line) => (HEADER_LINE.test(line) ? '...' : line));
  const unnumbered = lines.map((line) => line.replace(LINE_NUMBER, ''));
  const unmarked = (some: string[]): string[] => some.map((line) => line.replace(DIFF_MARKER, ''));
  // One line that starts "30 days" is not numbered; several that all start so are.
  const allNumbered = lines.length > 1 && lines.every((line) => BARE_NUMBER.test(line));
  const counted = allNumbered ? lines.map((line) => line.replace(BARE_NUMBER, '')) : lines;
  return [unnumbered, unmarked(lines), unmarked(unnumbered), counted, unmarked(counted), lines.map(bareProse)].map(
    (form) => form.join('\n'),
  );
}

/** The readings of a quote, squeezed, from the most literal on. */
export function spellingsOf(quote: string): string[] {
  const [, ...inner] = WRAPPED.exec(quote.trim()) ?? [];
  const unwrapped = inner.find((text) => text !== undefined) ?? quote;
  // Models escape JSON twice, and a prompt escapes a tag that would close its delimiter.
  const unescaped = unwrapped
    .replace(/\\[nt]/g, '\n')
    .replaceAll('\\"', '"')
    .replaceAll('&lt;', '<');
  const decoded = [withoutEntities(unwrapped), withoutEntities(unescaped)];
  const whole = [...new Set([quote, unwrapped, unescaped, ...decoded])];
  const forms = [...new Set([...whole, ...whole.flatMap(withoutRemarks)])].flatMap((form) => [
    form,
    ...withoutPrefixes(form),
  ]);
  return [...new Set(forms.map(squeeze))].filter((form) => form !== '');
}
