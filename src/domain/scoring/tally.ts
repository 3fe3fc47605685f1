import { groupBy } from '../collections.ts';
import type { FailOn } from '../documents/scoring/gate.ts';
import type { Tally } from '../documents/scoring/tally.ts';
import type { TallyInput } from '../documents/scoring/tally-input.ts';
import type { FlaglessFace } from '../options/advice.ts';
import { benchOf } from './bench.ts';
import { type GateInput, gateOf, unvotedIssues } from './gate.ts';
import { issuesOf } from './issues.ts';
import { withProofs } from './proofs.ts';
import { lastVotes, type SeatedFinding, seatFinder } from './speakers.ts';
import { streetCredOf } from './street-cred.ts';
import { countTiers, scoreFinding } from './tiers.ts';

export interface TallyOptions {
  /** The least severity that fails the gate; `blocker` by default. */
  failOn?: FailOn;
}

function seated({ meta, runStats, findings }: Pick<Tally, 'meta' | 'findings' | 'runStats'>): SeatedFinding[] {
  const seatsOf = seatFinder(benchOf(meta, runStats));
  return findings.map((finding) => ({ ...finding, ...seatsOf(finding, finding.adjudications) }));
}

/** The ids of the findings that keep the gate from passing until another model has voted on them. */
export function findingsAwaitingVotes(tally: Tally): Set<string> {
  const { issues, gate } = tally;
  const unvoted = unvotedIssues({ findings: seated(tally), issues, failOn: gate.failOn });
  return new Set(unvoted.flatMap(({ id, findingIds }) => (gate.blocking.includes(id) ? [] : findingIds)));
}

export function seatedScores(tally: Tally): GateInput {
  return { ...tally, findings: seated(tally), bench: benchOf(tally.meta, tally.runStats), failOn: tally.gate.failOn };
}

export function issuesAndGate(
  scores: Pick<Tally, 'meta' | 'judged' | 'findings' | 'runStats'>,
  failOn: FailOn = 'blocker',
  face?: FlaglessFace,
): Pick<Tally, 'issues' | 'gate'> {
  const bench = benchOf(scores.meta, scores.runStats);
  const findings = seated(scores);
  const issues = issuesOf(findings, scores.meta.intent);
  return { issues, gate: gateOf({ ...scores, findings, issues, bench, failOn, face }) };
}

export function computeTally(input: TallyInput, { failOn }: TallyOptions = {}, face?: FlaglessFace): Tally {
  const { meta, rankings, runStats = [] } = input;
  const bench = benchOf(meta, runStats);
  const seatsOf = seatFinder(bench);
  const adjudications = groupBy(input.adjudications, ({ findingId }) => findingId);
  const findings = input.findings.map((finding) => {
    const votes = (adjudications.get(finding.id) ?? []).map(({ findingId: _, ...vote }) => vote);
    return scoreFinding(finding, lastVotes(votes, meta.models), seatsOf);
  });
  const streetCred = streetCredOf(bench, rankings);
  const scores = {
    meta,
    judged: rankings.length >= 2,
    streetCred,
    findings,
    runStats,
    tierCounts: countTiers(findings),
  };
  return withProofs(
    { schemaVersion: 2, type: 'council-tally', ...scores, ...issuesAndGate(scores, failOn, face) },
    input.proofs,
  );
}
