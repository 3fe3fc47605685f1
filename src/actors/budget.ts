import type { WorstCase } from '../domain/leg/pricing.ts';

/** Below this an answer is rarely whole, so the money would be wasted. */
const USEFUL_OUTPUT_TOKENS = 4000;
/** How often a call asks again after another process took the money that it had counted on. */
const MOST_HOLD_TRIES = 3;

export interface Claim extends WorstCase {
  legId: string;
  wantedTokens: number;
  /** The part of the unspent money that the call may reserve, unless that buys too little to be useful. */
  share: number;
  /** The least output cap that is of use, when more is known to be needed than usual. */
  leastTokens?: number;
}

function leastTokensOf({ leastTokens = USEFUL_OUTPUT_TOKENS, wantedTokens }: Claim): number {
  return Math.min(leastTokens, wantedTokens);
}

/** Money that other runs, in this process or another, draw on too. */
export interface SharedBudget {
  /** What is neither spent nor reserved. */
  leftUsd(): number;
  /** False when another run got to the money first. */
  hold(legId: string, usd: number): boolean;
  /** `rowId` names the call's row in the spend ledger. */
  settle(legId: string, chargeUsd: number, rowId?: string): void;
  /** Called when it, and not the run's own ceiling, shortens or refuses a call. */
  onLimiting(): void;
}

/** The ceiling of one run, and its part of the monthly budget. A call reserves its worst case first, and settles at what it cost. */
export class Budget {
  readonly #ceilingUsd: number;
  #spentUsd: number;
  readonly #monthly: SharedBudget | undefined;
  readonly #reserved = new Map<string, number>();
  readonly #waiting = new Map<string, { claim: Claim; answer(tokens: number | null): void }>();

  constructor(ceilingUsd: number, spentUsd: number, monthly?: SharedBudget) {
    this.#monthly = monthly;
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

  /** Whether less is left of the monthly budget than of the run's own ceiling. */
  get isMonthlyTighter(): boolean {
    return this.#monthlyUnspentUsd() < this.#ceilingUsd - this.#spentUsd;
  }

  /** Whether the ceiling would have room for the call if nothing else were spent or reserved. */
  couldEverPay(claim: Claim): boolean {
    return claim.promptUsd + leastTokensOf(claim) * claim.usdPerOutputToken <= this.#ceilingUsd;
  }

  reservedFor(legId: string): number {
    return this.#reserved.get(legId) ?? 0;
  }

  /** Also ends a reservation that was never used, or the wait for one. */
  settle(legId: string, chargeUsd: number, rowId?: string): void {
    this.#monthly?.settle(legId, chargeUsd, rowId);
    this.#spentUsd += chargeUsd;
    this.#reserved.delete(legId);
    this.#waiting.delete(legId);
    this.#serve();
  }

  /** This run's own reservations are not spent yet. */
  #monthlyUnspentUsd(): number {
    return [...this.#reserved.values()].reduce((sum, usd) => sum + usd, this.#monthly?.leftUsd() ?? Infinity);
  }

  #affordableTokens(claim: Claim): number | null {
    const { promptUsd, usdPerOutputToken, wantedTokens, share } = claim;
    const tokensFor = (usd: number): number =>
      usd < promptUsd ? -1 : Math.floor((usd - promptUsd) / usdPerOutputToken);
    const unspentUsd = Math.min(this.#ceilingUsd - this.#spentUsd, this.#monthlyUnspentUsd());
    const freeUsd = [...this.#reserved.values()].reduce((left, usd) => left - usd, unspentUsd);
    const floor = leastTokensOf(claim);
    const tokens = Math.min(wantedTokens, Math.max(floor, tokensFor(unspentUsd * share)), tokensFor(freeUsd));
    return tokens >= floor ? tokens : null;
  }

  /** Reserves what the claim can have now, and gives its output cap. */
  #grant(claim: Claim): number | null {
    for (let tries = 0; tries < MOST_HOLD_TRIES; tries++) {
      const tokens = this.#affordableTokens(claim);
      if (tokens !== claim.wantedTokens && this.isMonthlyTighter) this.#monthly?.onLimiting();
      if (tokens === null) return null;
      const usd = claim.promptUsd + tokens * claim.usdPerOutputToken;
      if (this.#monthly?.hold(claim.legId, usd) === false) continue;
      this.#reserved.set(claim.legId, usd);
      return tokens;
    }
    return null;
  }

  #serve(): void {
    for (const [legId, { claim, answer }] of this.#waiting) {
      const tokens = this.#grant(claim);
      if (tokens === null) continue;
      this.#waiting.delete(legId);
      answer(tokens);
    }
    // An open reservation usually settles for much less, so the others wait for it.
    if (this.#reserved.size > 0) return;
    for (const { answer } of this.#waiting.values()) answer(null);
    this.#waiting.clear();
  }
}
