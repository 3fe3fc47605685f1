import { groupBy } from '../collections.ts';
import type { FailOn } from '../documents/scoring/gate.ts';
import type { Tally } from '../documents/scoring/tally.ts';
import type { TallyInput } from '../documents/scoring/tally-input.ts';
import { benchOf, modelFinder } from './bench.ts';
import { gateOf } from './gate.ts';
import { issuesOf } from './issues.ts';
import { streetCredOf } from './street-cred.ts';
import { countTiers, scoreFinding } from './tiers.ts';

export interface TallyOptions {
  /** The least severity that fails the gate; `blocker` by default. */
  failOn?: FailOn;
}

export function issuesAndGate(
  scores: Pick<Tally, 'meta' | 'judged' | 'findings' | 'runStats'>,
  failOn: FailOn = 'blocker',
): Pick<Tally, 'issues' | 'gate'> {
  const bench = benchOf(scores.meta, scores.runStats);
  const issues = issuesOf(scores.findings, modelFinder(bench));
  return { issues, gate: gateOf({ ...scores, issues }, bench, failOn) };
}

export function computeTally(input: TallyInput, { failOn }: TallyOptions = {}): Tally {
  const { meta, rankings, runStats = [] } = input;
  const adjudications = groupBy(input.adjudications, ({ findingId }) => findingId);
  const findings = input.findings.map((finding) => {
    const votes = (adjudications.get(finding.id) ?? []).map(({ findingId: _, ...vote }) => vote);
    return scoreFinding(finding, votes);
  });
  const streetCred = streetCredOf(benchOf(meta, runStats), rankings);
  const scores = {
    meta,
    judged: rankings.length >= 2,
    streetCred,
    findings,
    runStats,
    tierCounts: countTiers(findings),
  };
  return { schemaVersion: 2, type: 'council-tally', ...scores, ...issuesAndGate(scores, failOn) };
}
