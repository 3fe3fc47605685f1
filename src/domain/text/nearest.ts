import { distance } from 'fastest-levenshtein';

/** The candidates that `typed` could be a misspelling of, nearest first. */
export function nearestNames(typed: string, candidates: Iterable<string>, most = 3): string[] {
  const wanted = typed.slice(0, 200).toLowerCase();
  const furthest = Math.max(2, Math.floor(wanted.length / 3));
  return [...candidates]
    .map((name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= furthest || (wanted.length > 2 && name.toLowerCase().includes(wanted)))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, most)
    .map(({ name }) => name);
}
