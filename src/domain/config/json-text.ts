import { applyEdits, modify, parse } from 'jsonc-parser';
import { isRecord, ownEntry } from '../json.ts';

function differences(before: unknown, after: unknown, path: string[]): [path: string[], value: unknown][] {
  if (!isRecord(before) || !isRecord(after)) {
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [[path, after]];
  }
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => differences(ownEntry(before, key), ownEntry(after, key), [...path, key]));
}

/** Turns the text of `before` into a text of `after`, leaving its comments and layout where it can. */
export function editJsonText(text: string, before: object, after: object): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2, eol: '\n' };
  const edited = differences(before, after, []).reduce(
    (current, [path, value]) => applyEdits(current, modify(current, path, value, { formattingOptions })),
    text,
  );
  // An edit goes astray where a key is written twice, or next to a trailing comma.
  const errors: Parameters<typeof parse>[1] = [];
  const astray = differences(parse(edited, errors, { allowTrailingComma: true }), after, []);
  const faithful = errors.length === 0 && astray.every(([path]) => valueAt(parse(edited), path) === null);
  return `${faithful ? edited : JSON.stringify(after, null, 2)}\n`;
}

function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), root);
}
