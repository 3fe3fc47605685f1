import { groupBy } from '../collections.ts';
import type { RunStat } from '../documents/council/run-stat.ts';
import type { TallyMeta } from '../documents/scoring/tally-input.ts';

/** An entry of `meta.models`, with what the run recorded of its review. */
export interface ScoredSeat {
  id: string;
  alias: string;
  isTwin: boolean;
  /** The leg that stands for its review; hand-written input may have none. */
  review: RunStat | undefined;
  /** Equal for twins, and for two aliases of one model. */
  model: string;
  /** Its review, or a part of it, stayed unreadable. */
  hasUnreadFindings: boolean;
}

const REVIEWING_ROLES = ['seat', 'critic', 'claude', 'council', 'redteam'];

export function isReviewLeg({ role }: RunStat): boolean {
  return !role || REVIEWING_ROLES.includes(role) || role.startsWith('lens:');
}

/** `unknown` is what hand-written input gets when it gives no status. */
export function hasAnswered({ status }: RunStat): boolean {
  return ['complete', 'completed', 'ok', 'unknown'].includes(status);
}

/** Older runs and hand-written input have only `conformance`, which is also `unstructured` for an unreadable judgement. */
function hasUnreadFindings(review: RunStat | undefined, runStats: readonly RunStat[]): boolean {
  if (review?.conformance !== 'unstructured') return false;
  const isOwnJudgement = ({ role, model, seat }: RunStat): boolean =>
    role === 'judge' && model === review.model && seat === review.seat;
  const judgedUnreadably = runStats.some((leg) => isOwnJudgement(leg) && leg.conformance === 'unstructured');
  return Boolean(review.findingsUnread || review.repairRefused) || !judgedUnreadably;
}

function seatsOfAlias(alias: string, ids: readonly string[], runStats: readonly RunStat[]): ScoredSeat[] {
  const legs = runStats.filter(isReviewLeg);
  const isTwin = ids.length > 1;
  const legsBySeat = groupBy(legs, (leg) => (isTwin ? leg.seat : alias));
  const anyResolved = legs.find((leg) => leg.resolvedModel)?.resolvedModel;
  return ids.map((id, index) => {
    const own = legsBySeat.get(isTwin ? id : alias) ?? [];
    const review = own.find(hasAnswered) ?? own[0] ?? legsBySeat.get(undefined)?.[index];
    // A model is the same one whether it is reached directly or through the gateway.
    const model = (review?.resolvedModel ?? anyResolved ?? alias).replace(/^openrouter\//, '');
    // A review in parts has a leg for each.
    const isUnread = hasUnreadFindings(review, runStats) || own.some((leg) => leg.findingsUnread);
    return { id, alias, isTwin, review, model, hasUnreadFindings: isUnread };
  });
}

/** One seat for each entry of `meta.models`, in order. */
export function benchOf(meta: TallyMeta, runStats: readonly RunStat[]): ScoredSeat[] {
  const legs = groupBy(runStats, (leg) => leg.model);
  const declared = groupBy(meta.seats ?? [], (seat) => seat.alias);
  const waiting = new Map<string, ScoredSeat[]>();
  for (const [alias, repeats] of groupBy(meta.models, (model) => model)) {
    const ids = repeats.map((_, index) =>
      repeats.length === 1 ? alias : (declared.get(alias)?.[index]?.id ?? `${alias}#${index + 1}`),
    );
    waiting.set(alias, seatsOfAlias(alias, ids, legs.get(alias) ?? []).reverse());
  }
  return meta.models.flatMap((alias) => waiting.get(alias)?.pop() ?? []);
}
