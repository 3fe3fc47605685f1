// JSON as models write it: with comments, single or curly quotes, bare keys, Python's constants, and stray or missing
// commas. The libraries that read such text complete a value that was cut off and drop a repeated key, and either
// would lose findings in silence.

/** An object with every key that was written, in order, repeats included. */
export class LooseObject {
  /** Keys are in lower case, with only their letters and digits: `same_as` and `sameAs` are both `sameas`. */
  readonly entries: { key: string; value: unknown }[] = [];

  /** The values under any of `keys`, in the order of `keys`. */
  all(keys: readonly string[]): unknown[] {
    return keys.flatMap((key) => this.entries.filter((entry) => entry.key === key).map((entry) => entry.value));
  }

  has(keys: readonly string[]): boolean {
    return this.entries.some(({ key }) => keys.includes(key));
  }

  /** The different values under the first of `keys` that has any. Null and blank text are no value. */
  first(keys: readonly string[]): unknown[] {
    const isGiven = (value: unknown): boolean => value !== null && (typeof value !== 'string' || value.trim() !== '');
    return keys.map((key) => [...new Set(this.all([key]).filter(isGiven))]).find((values) => values.length > 0) ?? [];
  }
}

const BROKEN = Symbol('broken');
const MAX_DEPTH = 32;
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’' };
const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const CONSTANTS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['none', null],
  ['undefined', null],
]);

const GAP = /[\s,]+|(?:\/\/|#)[^\n]*|\/\*(?:[^*]|\*(?!\/)){0,2000}\*\//y;
const BARE_WORD = /[\w$+.-]+/y;
const COLON = /\s*:/y;
/** What may follow a string. A quotation mark before anything else is one that the model forgot to escape. */
const AFTER_STRING = /\s*(?:[,:\]}]|$)|\s+(?:["'“]|\/[/*]|# )/y;

class Parser {
  readonly #text: string;
  at: number;

  constructor(text: string, start: number) {
    this.#text = text;
    this.at = start;
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.#text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  #nextCharacter(): string {
    while (this.#take(GAP));
    return this.#text.charAt(this.at);
  }

  #string(closer: string): string | typeof BROKEN {
    const text = this.#text;
    const start = ++this.at;
    for (; this.at < text.length; this.at += text[this.at] === '\\' ? 2 : 1) {
      if (text[this.at] !== closer) continue;
      AFTER_STRING.lastIndex = this.at + 1;
      if (!AFTER_STRING.test(text)) continue;
      // A backslash that escapes nothing stays, as in a quoted regular expression.
      return text.slice(start, this.at++).replace(/\\(u[0-9a-fA-F]{4}|["'`\\/bfnrt])/g, (_, code: string) => {
        return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
      });
    }
    return BROKEN;
  }

  #array(depth: number): unknown {
    const items: unknown[] = [];
    for (this.at++; this.#nextCharacter() !== ']'; ) {
      const item = this.value(depth + 1);
      if (item === BROKEN) return BROKEN;
      items.push(item);
    }
    this.at++;
    return items;
  }

  #object(depth: number): unknown {
    const object = new LooseObject();
    for (this.at++; this.#nextCharacter() !== '}'; ) {
      const closer = CLOSING_QUOTES[this.#nextCharacter()];
      const key = closer ? this.#string(closer) : this.#take(BARE_WORD);
      // A key with a quotation mark in it has lost its end, and has swallowed the next field.
      if (typeof key !== 'string' || /["']/.test(key) || !this.#take(COLON)) return BROKEN;
      const value = this.value(depth + 1);
      if (value === BROKEN) return BROKEN;
      object.entries.push({ key: key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''), value });
    }
    this.at++;
    return object;
  }

  value(depth: number): unknown {
    const character = this.#nextCharacter();
    if (depth > MAX_DEPTH) return BROKEN;
    if (character === '{') return this.#object(depth);
    if (character === '[') return this.#array(depth);
    if (this.#text.startsWith('```', this.at)) return BROKEN;
    const closer = CLOSING_QUOTES[character];
    if (closer) return this.#string(closer);
    const word = this.#take(BARE_WORD);
    if (word === undefined) return BROKEN;
    if (CONSTANTS.has(word.toLowerCase())) return CONSTANTS.get(word.toLowerCase());
    return Number.isFinite(Number(word)) ? Number(word) : word;
  }
}

/** The value that begins at `start`. For one that is broken or cut off, `value` is undefined and `end` is where. */
export function parseLooseJson(text: string, start = 0): { value: unknown; end: number } {
  const parser = new Parser(text, start);
  const value = parser.value(0);
  return { value: value === BROKEN ? undefined : value, end: parser.at };
}
