import { type Dismissal, dismissalSchema } from '../../domain/documents/scoring/issue-history.ts';
import { parseJson } from '../../domain/json.ts';

/** Each line of .amicus/dismissed.jsonl that has text, with its denial if it is one. */
export function parseLines(text: string): { text: string; number: number; dismissal?: Dismissal }[] {
  return text.split(/\r?\n|\r/).flatMap((line, index) => {
    if (!line.trim()) return [];
    const { data } = dismissalSchema.safeParse(parseJson(line));
    const dismissal = data && /^[0-9a-f]{16}$/.test(data.fingerprint) && data.claims.length > 0 ? data : undefined;
    return { text: line, number: index + 1, dismissal };
  });
}
