import type { PriceTier } from '../config/config.ts';
import type { Price } from '../route.ts';
import { NO_TOKENS, priceTokens } from '../usage.ts';

/** A model that the user can reach. */
export interface Candidate {
  /** What to type for it. */
  name: string;
  model: string;
  vendor: string;
  price: Price | null;
}

export interface Proposal {
  seats: Candidate[];
  /** With none, each run's best-ranked seat takes the chair. */
  chair: Candidate | undefined;
}

const SEATS = 3;
const ECONOMY = ['minimax', 'qwen-coder', 'deepseek', 'gemini', 'haiku', 'qwen-flash', 'seed'];
const BALANCED = ['gpt', 'gemini', 'claude', 'deepseek', 'qwen', 'grok', 'kimi', 'glm', 'mistral', 'codex'];
const FRONTIER = ['gpt-pro', 'opus', 'gemini-pro'];

/** Built-in aliases, the most wanted first. */
export const ALIASES_BY_TIER: Record<PriceTier, readonly string[]> = {
  economy: [...new Set([...ECONOMY, ...BALANCED, ...FRONTIER])],
  balanced: [...new Set([...BALANCED, ...ECONOMY, ...FRONTIER])],
  frontier: [...new Set([...FRONTIER, ...BALANCED, ...ECONOMY])],
};

function firstOfEach(candidates: readonly Candidate[], key: 'model' | 'vendor'): Candidate[] {
  const seen = new Set<string>();
  return candidates.filter((candidate) => !seen.has(candidate[key]) && seen.add(candidate[key]));
}

/** Takes candidates in order, a vendor's second only when no other vendor is left. A lone model sits twice. */
export function proposeBench(candidates: readonly Candidate[]): Proposal {
  const byVendor = firstOfEach(candidates, 'vendor');
  const seats = firstOfEach([...byVendor, ...candidates], 'model').slice(0, SEATS);
  return { seats: seats.length === 1 ? [...seats, ...seats] : seats, chair: byVendor[SEATS] };
}

/** The family of a local model, such as `qwen` for `hf.co/Qwen/Qwen3-8B:Q4`, stands in for its vendor. */
export function localVendor(name: string): string {
  return /[a-z]+/.exec(name.toLowerCase().split(/[\\/]/).at(-1) ?? '')?.[0] ?? name;
}

export const TYPICAL_LINES = 500;
const MATERIAL_TOKENS = 8000;
const REPLY_TOKENS = 4000;
/** What others read of a reply: its reasoning is left out. */
const REVIEW_TOKENS = 1500;

/** Dollars for a council on a typical change: a review and a judgement from each seat, and the chair's verdict. */
export function typicalCost({ seats, chair }: Proposal): number {
  const call = (candidate: Candidate | undefined, input: number): number =>
    candidate?.price ? priceTokens({ ...NO_TOKENS, input, output: REPLY_TOKENS }, candidate.price) : 0;
  const laterInput = MATERIAL_TOKENS + REVIEW_TOKENS * seats.length;
  const chairing = Math.max(0, ...(chair ? [chair] : seats).map((candidate) => call(candidate, laterInput)));
  return seats.reduce((sum, seat) => sum + call(seat, MATERIAL_TOKENS) + call(seat, laterInput), chairing);
}
