import type { CatalogModel } from '../../domain/documents/setup/model-catalog.ts';
import { hostedTarget } from './routing/target.ts';

const FREE_SEATS = 3;

export const FREE_BENCH = 'free';

export const FIXED_BENCHES: Readonly<Record<string, string[]>> = {
  budget: ['minimax', 'qwen-coder', 'deepseek'],
  frontier: ['gpt-pro', 'opus', 'gemini-pro'],
};

export const BUILTIN_BENCH_NAMES: readonly string[] = [FREE_BENCH, ...Object.keys(FIXED_BENCHES)];

/** Listed beside the chat models, but unable to review anything. */
export function isChatModel(id: string): boolean {
  return !/embed|rerank|guard|moderation|content-safety|whisper|\btts\b|toolcall|decider|decision|classif|\bspan-/i.test(
    id,
  );
}

/** One model for each vendor, those with the longest context first, since material must fit. */
export function freeBench(models: readonly CatalogModel[]): string[] {
  const free = models
    .filter(({ id }) => id.startsWith('openrouter/') && !id.includes('/~') && id.endsWith(':free') && isChatModel(id))
    .sort((a, b) => (b.contextLength ?? 0) - (a.contextLength ?? 0));
  const byVendor = new Map<string, string>();
  for (const { id } of free) {
    const { vendor } = hostedTarget(id);
    if (!byVendor.has(vendor)) byVendor.set(vendor, id);
  }
  return [...byVendor.values()].slice(0, FREE_SEATS);
}
