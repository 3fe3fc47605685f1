// Plans for the tests that start the machines themselves.
import type { CouncilPlan } from '../../src/domain/council/plan.ts';
import { mintSeats, type Seating } from '../../src/domain/council/seats.ts';
import type { LegPlan, Limits } from '../../src/domain/leg/plan.ts';
import type { Price, Route } from '../../src/domain/route.ts';
import { MATERIAL } from './replies.ts';

export const START_MS = Date.UTC(2026, 0, 1);

export const LIMITS: Limits = {
  ...{ timeoutMs: 900_000, silenceMs: 100_000, toolStallMs: 50_000, idleMs: 600_000, graceMs: 5000 },
  ...{ retries: 1, outputBudget: 8000, maxCost: null },
};

export const routeOf = (alias: string, price: Price | null = { input: 0, output: 0 }): Route => ({
  ...{ model: `lab/${alias}`, modelInput: alias, gateway: 'local', provider: 'lab', wireModel: alias },
  ...{ baseURL: '', price, contextTokens: null, maxOutputTokens: null },
});

export const legPlan = (changes: Partial<LegPlan> = {}): LegPlan => ({
  ...{ legId: 'w-1', waveId: 'w', role: 'leg', route: routeOf('a'), fallbacks: [], mode: 'Plan' },
  ...{ messages: [{ role: 'user', text: 'Go.' }], limits: LIMITS, budgetShare: 1, replay: { phase: 0 } },
  ...changes,
});

export const councilPlan = (seating: Seating, changes: Partial<CouncilPlan> = {}): CouncilPlan => ({
  ...{ runId: 'r', createdAt: new Date(START_MS).toISOString(), project: '/project', runDir: '/project/council-r' },
  ...{ material: MATERIAL, materialTruncated: false, chair: null, debate: false, claudeReview: null, failOn: null },
  ...{ gateway: 'auto', limits: LIMITS, notes: [], labels: {} },
  bench: mintSeats(seating).map((seat) => ({ seat, route: routeOf(seat.alias), fallbacks: [] })),
  ...changes,
});

export const partOf = (number: number) => ({
  number,
  material: `Part ${number}.\n${MATERIAL}`,
  paths: [`${number}.js`],
});
