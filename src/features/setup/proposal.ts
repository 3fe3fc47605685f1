import type { PriceTier } from '../../domain/config/config.ts';
import { estimateCouncilCost } from '../../domain/council/estimate.ts';
import type { Price } from '../../domain/route.ts';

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
const TYPICAL_CHARS = 32_000;

/** Dollars for a council on a typical change. */
export function typicalCost({ seats, chair }: Proposal): number {
  return estimateCouncilCost(TYPICAL_CHARS, seats, chair).total ?? 0;
}
