import type { Verdict } from '../../../domain/documents/scoring/verdict.ts';
import { voterOf } from '../../../domain/scoring/tiers.ts';

/** Turns text that names seats or models into what the reader may see. Blind mode hides names with it. */
export type Namer = (text: string) => string;

/** The bench in order, then anyone else who voted. */
export function judgeIds(verdict: Verdict): string[] {
  const bench = verdict.seats?.map((seat) => seat.id) ?? verdict.streetCred.map((row) => row.seat ?? row.model);
  const voters = verdict.findings.flatMap((finding) => finding.adjudications.map(voterOf));
  return [...new Set([...bench, ...voters])];
}
