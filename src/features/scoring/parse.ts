import { groupBy } from '../../domain/collections.ts';
import { type Decision, decisionsSchema } from '../../domain/documents/scoring/decisions.ts';
import { type Tally, tallySchema } from '../../domain/documents/scoring/tally.ts';
import { type TallyInput, tallyInputSchema } from '../../domain/documents/scoring/tally-input.ts';
import { type Verdict, verdictSchema } from '../../domain/documents/scoring/verdict.ts';
import { badArgs } from '../../domain/errors.ts';
import { fieldsOf, shown } from '../../domain/json.ts';
import { CLOSING_LINES } from '../../domain/scoring/scales.ts';
import { issuesAndGate } from '../../domain/scoring/tally.ts';
import { countTiers } from '../../domain/scoring/tiers.ts';
import { matchChoice } from '../../domain/text/choice.ts';
import { conform } from './conform.ts';

// What a document from amicus 4.x, or one cut down by hand, may lack, and can be worked out again.
const DERIVED = {
  schemaVersion: true,
  type: true,
  runStats: true,
  tierCounts: true,
  issues: true,
  gate: true,
} as const;
const storedTallySchema = tallySchema.partial(DERIVED);
const storedVerdictSchema = verdictSchema.partial({ ...DERIVED, claudeInCouncil: true });

function checkIdsDiffer(findings: readonly { id: string }[], what: string): void {
  for (const [id, holders] of groupBy(findings, (finding) => finding.id)) {
    if (holders.length === 1) continue;
    throw badArgs(`${what} has ${holders.length} findings with the id ${shown(id)}.`, 'Give each finding its own id.');
  }
}

export function parseTallyInput(written: unknown, what = 'The tally input'): TallyInput {
  const hint = 'It needs meta {runId, models}, findings, adjudications and rankings, as in a run’s tally-input.json.';
  const input = conform(tallyInputSchema, written, what, hint);
  checkIdsDiffer(input.findings, what);
  return input;
}

export function parseDecisions(written: unknown, what = 'The list of decisions'): Decision[] {
  return conform(decisionsSchema, written, what, 'Write it as [{"id": "A1", "decision": "accepted"}].');
}

export function parseTally(written: unknown, what = 'The tally'): Tally {
  const hint = 'Pass a run’s tally.json, or what amicus council tally --json prints.';
  const stored = conform(storedTallySchema, written, what, hint);
  const { findings, runStats = [], issues, gate } = stored;
  checkIdsDiffer(findings, what);
  return {
    ...stored,
    schemaVersion: 2,
    type: 'council-tally',
    runStats,
    tierCounts: countTiers(findings),
    ...(issues && gate ? { issues, gate } : issuesAndGate({ ...stored, runStats }, gate?.failOn)),
  };
}

export function isTally(written: unknown): boolean {
  return 'meta' in fieldsOf(written);
}

export function parseVerdict(written: unknown, what: string): Verdict {
  const stored = conform(storedVerdictSchema, written, what, 'Pass a run’s verdict.json.');
  const { verdicts } = CLOSING_LINES[stored.intent ?? 'review'];
  if (stored.overallVerdict && !matchChoice(verdicts, stored.overallVerdict)) {
    throw badArgs(`${what} has the overallVerdict of another intent.`, `Use one of: ${verdicts.join(', ')}.`);
  }
  const {
    runId,
    council: models,
    intent,
    seats,
    quick,
    materialTruncated,
    coverage,
    runStats = [],
    issues,
    gate,
  } = stored;
  const scores = {
    meta: { runId, models, intent, seats, quick, materialTruncated, coverage },
    judged: stored.streetCred.filter((row) => row.peersOnly !== null).length >= 2,
    findings: stored.findings.map((finding) => ({ ...finding, tierOverride: null })),
    runStats,
  };
  return {
    ...stored,
    schemaVersion: 2,
    type: 'council-verdict',
    claudeInCouncil: stored.claudeInCouncil ?? false,
    runStats,
    tierCounts: countTiers(stored.findings),
    ...(issues && gate ? { issues, gate } : issuesAndGate(scores, gate?.failOn)),
  };
}
