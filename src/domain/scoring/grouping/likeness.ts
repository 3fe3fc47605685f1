import type { SeatedFinding } from '../speakers.ts';
import { compareClaims } from './claims.ts';
import { NEVER } from './linkage.ts';
import { nearnessOf, placeOf } from './places.ts';

/** "Missing await" and "Missing null check" share a word, and two defects of one function share its name. */
const TELLING_SHARED_WORDS = 2;
const FEW_WORDS_FACTOR = 0.4;
/** A shared place strengthens what the claims have in common. Alone it is nothing: one line can hold two defects. */
const SAME_PLACE_FACTOR = 1.5;

/** How alike each two findings are, by their indexes: 0 for nothing in common, NEVER for different places. */
export class Likeness {
  private readonly values: Float32Array;
  /** A number for each finding's seat. A seat reads each part afresh and may repeat itself, so it has one for each part. */
  readonly seats: number[];

  constructor(findings: readonly SeatedFinding[]) {
    const count = findings.length;
    const places = findings.map(placeOf);
    const reviews = findings.map(({ by, part }) => `${part} ${by.seatId}`);
    const seatNumbers = new Map(reviews.map((review, index) => [review, index]));
    this.seats = reviews.map((review) => seatNumbers.get(review) ?? 0);
    this.values = new Float32Array(count * count);
    for (const { index, cosines, sharedWords } of compareClaims(findings)) {
      const place = places[index];
      for (let other = 0; place && other < index; other++) {
        const nearness = nearnessOf(place, places[other] ?? place);
        const isTelling = (sharedWords[other] ?? 0) >= TELLING_SHARED_WORDS;
        const factor = isTelling ? (nearness === 'same' ? SAME_PLACE_FACTOR : 1) : FEW_WORDS_FACTOR;
        const value = nearness === 'apart' ? NEVER : factor * (cosines[other] ?? 0);
        this.values[index * count + other] = value;
        this.values[other * count + index] = value;
      }
    }
  }

  of(a: number, b: number): number {
    return this.values[a * this.seats.length + b] ?? NEVER;
  }

  /** The mean likeness of a finding to what other seats raised in a group. Pairs count as no less than `floor`. */
  fit(item: number, group: readonly number[], floor = NEVER): number {
    let sum = 0;
    let count = 0;
    for (const member of group) {
      if (this.seats[member] === this.seats[item]) continue;
      sum += Math.max(floor, this.of(item, member));
      count += 1;
    }
    return count === 0 ? 0 : sum / count;
  }

  /** A matrix for clustering. A seat that raised two findings saw two defects, so they are kept apart. */
  acrossSeats(): Float32Array {
    const { seats } = this;
    const values = this.values.slice();
    for (let a = 0; a < seats.length; a++) {
      for (let b = 0; b < seats.length; b++) if (seats[a] === seats[b]) values[a * seats.length + b] = NEVER;
    }
    return values;
  }
}
