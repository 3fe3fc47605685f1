export interface ReplyError {
  code: string;
  detail: string;
}

/** `prose` is the reply without its JSON block and its thinking. */
export type Reading<Value> =
  { ok: true; value: Value; prose: string } | { ok: false; errors: ReplyError[]; prose: string };

/** Errors go into a repair prompt, which is paid for by the token. */
const MAX_ERRORS = 50;

export function readingOf<Value>(value: Value, errors: readonly ReplyError[], prose: string): Reading<Value> {
  return errors.length === 0 ? { ok: true, value, prose } : { ok: false, errors: errors.slice(0, MAX_ERRORS), prose };
}

/** "B2" for "b2", "[B2]", "B-2", "Finding B2" and the index line "B2 [major] …". */
export function bareId(written: unknown): string | undefined {
  if (typeof written !== 'string') return undefined;
  const [, letters, number] =
    /^\W*(?:finding|review)?\W*([a-z]{1,2})[ .#_-]{0,2}(\d+)\W*?(?:$|\[|: )/i.exec(written.slice(0, 80)) ?? [];
  return letters && `${letters.toUpperCase()}${number}`;
}

/** Finds the known id that a model means. */
export function idFinder(ids: readonly string[]): (written: unknown) => string | undefined {
  const known = new Map(ids.map((id) => [bareId(id) ?? id, id]));
  return (written) => known.get(bareId(written) ?? '');
}
