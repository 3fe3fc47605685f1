const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const QUOTED = /^"((?:[^"\\]|\\.){0,16384})"/s;

/** Git writes an unusual name as a C string, with its UTF-8 bytes in octal. */
export function unquotePath(written: string): string {
  const body = QUOTED.exec(written)?.[1];
  if (body === undefined) return written;
  return body.replace(/((?:\\[0-7]{3})+)|\\(.)/gs, (_, octals: string | undefined, letter: string) => {
    if (octals === undefined) return ESCAPES[letter] ?? letter;
    const bytes = octals.split('\\').slice(1);
    return new TextDecoder().decode(Uint8Array.from(bytes, (octal) => Number.parseInt(octal, 8)));
  });
}

/** The name on a `---` or `+++` line, which a tab and a date may follow. Null stands for no file. */
export function sideName(line: string): string | null {
  const name = unquotePath(line.slice(4).split('\t')[0]?.trimEnd() ?? '');
  return name === '/dev/null' ? null : name;
}

/** The two names after `diff --git`. Spaces make them ambiguous unless both are alike; a rename has lines of its own. */
export function gitNames(rest: string): [string, string] {
  const middle = (rest.length - 1) / 2;
  const split = QUOTED.exec(rest)?.[0].length ?? (rest[middle] === ' ' ? middle : rest.lastIndexOf(' '));
  return [unquotePath(rest.slice(0, split)), unquotePath(rest.slice(split + 1))];
}

/** The path that the two sides name, without git's `a/` and `b/` or the prefixes that diff.mnemonicPrefix gives. */
export function pathOf(before: string | null, after: string | null): string {
  const name = after ?? before ?? '';
  return before === after ? name : name.replace(/^[abciow12]\//, '');
}
