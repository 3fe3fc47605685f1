import type { WorstCase } from '../domain/leg/pricing.ts';

/** Below this an answer is rarely whole, so the money would be wasted. */
const USEFUL_OUTPUT_TOKENS = 4000;

export interface Claim extends WorstCase {
  legId: string;
  wantedTokens: number;
  /** The part of the unspent money that the call may reserve, unless that buys too little to be useful. */
  share: number;
  /** The least output cap that is of use, when more is known to be needed than usual. */
  leastTokens?: number;
}

/** The ceiling of one run. A call reserves its worst case first, and settles at what it cost. */
export class Budget {
  readonly #ceilingUsd: number;
  #spentUsd: number;
  readonly #reserved = new Map<string, number>();
  readonly #waiting = new Map<string, { claim: Claim; answer(tokens: number | null): void }>();

  constructor(ceilingUsd: number, spentUsd: number) {
    this.#ceilingUsd = ceilingUsd;
    this.#spentUsd = spentUsd;
  }

  /** Gives the output cap, or null once it is certain that there is no room. */
  reserve(claim: Claim): Promise<number | null> {
    return new Promise((answer) => {
      this.#waiting.set(claim.legId, { claim, answer });
      this.#serve();
    });
  }

  get spentUsd(): number {
    return this.#spentUsd;
  }

  reservedFor(legId: string): number {
    return this.#reserved.get(legId) ?? 0;
  }

  /** Also ends a reservation that was never used, or the wait for one. */
  settle(legId: string, chargeUsd: number): void {
    this.#spentUsd += chargeUsd;
    this.#reserved.delete(legId);
    this.#waiting.delete(legId);
    this.#serve();
  }

  #affordableTokens({ promptUsd, usdPerOutputToken, wantedTokens, leastTokens, share }: Claim): number | null {
    const tokensFor = (usd: number): number =>
      usd < promptUsd ? -1 : Math.floor((usd - promptUsd) / usdPerOutputToken);
    const unspentUsd = this.#ceilingUsd - this.#spentUsd;
    const freeUsd = [...this.#reserved.values()].reduce((left, usd) => left - usd, unspentUsd);
    const floor = Math.min(leastTokens ?? USEFUL_OUTPUT_TOKENS, wantedTokens);
    const tokens = Math.min(wantedTokens, Math.max(floor, tokensFor(unspentUsd * share)), tokensFor(freeUsd));
    return tokens >= floor ? tokens : null;
  }

  #serve(): void {
    for (const [legId, { claim, answer }] of this.#waiting) {
      const tokens = this.#affordableTokens(claim);
      if (tokens === null) continue;
      this.#waiting.delete(legId);
      this.#reserved.set(legId, claim.promptUsd + tokens * claim.usdPerOutputToken);
      answer(tokens);
    }
    // An open reservation usually settles for much less, so the others wait for it.
    if (this.#reserved.size > 0) return;
    for (const { answer } of this.#waiting.values()) answer(null);
    this.#waiting.clear();
  }
}
