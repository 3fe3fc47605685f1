import { groupBy, meanOf } from '../collections.ts';
import type { RunStat } from '../documents/council/run-stat.ts';
import type { CouncilLedgerRow } from '../documents/scoring/council-ledger-row.ts';
import type { TalliedFinding, Tally } from '../documents/scoring/tally.ts';
import { isReviewLeg } from './bench.ts';
import { CONFORMANCES } from './scales.ts';
import { hasStandings } from './street-cred.ts';
import { countTiers } from './tiers.ts';

function rowOf(tally: Tally, alias: string, legs: readonly RunStat[], raised: TalliedFinding[]): CouncilLedgerRow {
  const { meta, judged } = tally;
  const seats = new Set(legs.flatMap((leg) => leg.seat ?? []));
  const standings = judged && hasStandings(tally.streetCred) ? tally.streetCred : [];
  const cred = standings.filter(({ model, seat }) => model === alias && (!seat || seats.size === 0 || seats.has(seat)));
  const bySeverity = { blocker: 0, major: 0, minor: 0, nit: 0 };
  for (const { severity } of raised) bySeverity[severity] += 1;
  const rate = (count: number): number | null => (judged && raised.length > 0 ? count / raised.length : null);
  const { Confirmed, Disputed } = countTiers(raised);
  const resolvedModel = legs[0]?.resolvedModel;
  return {
    schemaVersion: 2,
    runId: meta.runId,
    date: meta.date ?? null,
    runType: meta.runType ?? null,
    model: alias,
    ...(resolvedModel && { resolvedModel }),
    role: legs[0]?.role ?? 'council',
    wasChair: legs.length > 0 ? legs.some((leg) => leg.wasChair) : meta.chair === alias,
    judged,
    streetCredWithSelf: meanOf(cred.map((row) => row.withSelf)),
    streetCredPeersOnly: meanOf(cred.map((row) => row.peersOnly)),
    findingsRaised: raised.length,
    bySeverity,
    confirmRate: rate(Confirmed),
    factErrorRate: rate(Disputed),
    conformance: CONFORMANCES.findLast((step) => legs.some((leg) => leg.conformance === step)) ?? 'clean',
  };
}

/** What an alias found alone and what it cost, which go on its first row. */
function yieldOf({ issues, findings, runStats }: Tally, alias: string): Pick<CouncilLedgerRow, 'soleIssues' | 'cost'> {
  const raisers = new Map(findings.map(({ id, raiser }) => [id, raiser]));
  const sole = issues.filter(
    ({ state = 'new', findingIds }) => state === 'new' && findingIds.every((id) => raisers.get(id) === alias),
  );
  const amounts = runStats.flatMap(({ model, usage }) => (model === alias ? (usage?.cost.amount ?? []) : []));
  return {
    soleIssues: sole.length,
    ...(amounts.length > 0 && { cost: amounts.reduce((sum, amount) => sum + amount) }),
  };
}

/** One row for each alias and the model that it resolved to. Only reviews of one brief compare, so lenses and tasks get none. */
export function councilLedgerRows(tally: Tally): CouncilLedgerRow[] {
  if (tally.meta.intent || tally.meta.seats?.some((seat) => seat.lens) || tally.memory?.sentFiles === 0) return [];
  const counted = [...tally.runStats.filter(isReviewLeg), ...tally.runStats.filter((leg) => leg.role === 'chair')];
  const legsByAlias = groupBy(counted, (leg) => leg.model);
  const raisedByAlias = groupBy(
    tally.findings.filter(({ earlier }) => !earlier),
    (finding) => finding.raiser,
  );
  return [...new Set(tally.meta.models)]
    .flatMap((alias) => {
      const [first = [], ...others] = groupBy(legsByAlias.get(alias) ?? [], (leg) => leg.resolvedModel).values();
      const firstRow = rowOf(tally, alias, first, raisedByAlias.get(alias) ?? []);
      return [{ ...firstRow, ...yieldOf(tally, alias) }, ...others.map((legs) => rowOf(tally, alias, legs, []))];
    })
    .map((fields, row) => ({ ...fields, row }));
}
