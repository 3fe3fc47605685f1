import type { SeatedFinding } from '../speakers.ts';

/** Two findings, by index, that some judges called one defect. */
export interface SameAsLink {
  a: number;
  b: number;
  judges: Set<string>;
}

/** Those with most judges first. */
export function sameAsLinks(findings: readonly SeatedFinding[]): SameAsLink[] {
  const indexOf = new Map(findings.map(({ id }, index) => [id, index]));
  const links = new Map<string, SameAsLink>();
  for (const [index, { votes }] of findings.entries()) {
    for (const vote of votes) {
      const other = vote.sameAs ? indexOf.get(vote.sameAs) : undefined;
      if (other === undefined || other === index) continue;
      const a = Math.min(index, other);
      const b = Math.max(index, other);
      const link = links.get(`${a} ${b}`) ?? { a, b, judges: new Set() };
      links.set(`${a} ${b}`, link);
      link.judges.add(vote.by.seatId);
    }
  }
  return [...links.values()].sort((x, y) => y.judges.size - x.judges.size || x.a - y.a || x.b - y.b);
}
