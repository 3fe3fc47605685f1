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

/** Finds the known id that a model means, as "B2" by "b2" or "[B2]". */
export function idFinder(ids: readonly string[]): (written: unknown) => string | undefined {
  const bare = (id: string): string => id.replace(/[\s[\]#]/g, '').toUpperCase();
  const known = new Map(ids.map((id) => [bare(id), id]));
  return (written) => (typeof written === 'string' ? known.get(bare(written)) : undefined);
}
