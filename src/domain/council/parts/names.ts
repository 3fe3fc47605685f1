// The ids and file names of a part are those of a whole council, with the part's number added.

import type { CouncilPlan } from '../plan.ts';

/** As in `<runId>-s1`, or in a part `<runId>-part2-s1`. */
export function waveIdIn({ runId, part }: Pick<CouncilPlan, 'runId' | 'part'>, name: string): string {
  return part === undefined ? `${runId}-${name}` : `${runId}-part${part}-${name}`;
}

/** The part that a wave or a leg of this run belongs to. */
export function partOfId(runId: string, id: string): number | undefined {
  const [, number] = /^-part(\d+)-/.exec(id.slice(runId.length)) ?? [];
  return number ? Number(number) : undefined;
}

/** As in `review-gpt.part2.md`. */
export function partFileName(name: string, part: number): string {
  return name.replace(/\.\w+$/, `.part${part}$&`);
}

/** The reverse of `partFileName`. */
export function withoutPartNumber(name: string): string {
  return name.replace(/\.part\d+(\.\w+)$/, '$1');
}

/** As in "part 2" and "parts 1 to 3, 7". `numbers` is sorted. */
export function describePartNumbers(numbers: readonly number[]): string {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  const ranges = starts.map((start, index) => (start === ends[index] ? start : `${start} to ${ends[index]}`));
  return `${numbers.length === 1 ? 'part' : 'parts'} ${ranges.join(', ')}`;
}
