import type { FailOn } from '../../domain/documents/scoring/gate.ts';
import type { Tally } from '../../domain/documents/scoring/tally.ts';
import { TIERS } from '../../domain/scoring/scales.ts';
import { hasStandings } from '../../domain/scoring/street-cred.ts';
import { buildVerdict } from '../../domain/scoring/verdict.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { formatRank } from '../../domain/text/format.ts';
import { oneLine, paragraphs, plural, shorten } from '../../domain/text/plain.ts';
import { issueViews } from '../../features/report/view/issues.ts';
import { explainGate } from '../../features/report/view/outcome.ts';
import { recordTallyFile } from '../../features/scoring/tally.ts';
import { colours } from '../colours.ts';
import { printNotice, printResult } from '../output.ts';
import { formatTable } from '../table.ts';

const GATE_EXIT_CODES = { pass: 0, inconclusive: 2, fail: 3 } as const;
const MAX_CLAIM_CHARS = 70;

function issueTable(tally: Tally): string {
  const rows = issueViews(buildVerdict(tally), oneLine).map((issue) => [
    `${issue.id}${issue.recommended ? ' *' : ''}`,
    issue.severity,
    issue.tier,
    issue.findingIds.join(' '),
    shorten(issue.claim, MAX_CLAIM_CHARS),
  ]);
  const table = formatTable(['Issue', 'Severity', 'Tier', 'Findings', 'Claim'], rows);
  const key = tally.issues.some((issue) => issue.recommended) ? '* Recommended.' : 'None is recommended.';
  return `${process.stdout.isTTY ? table : fenceUntrusted(table)}\n${colours.dim(key)}`;
}

function standingsTable({ streetCred }: Tally): string {
  const rows = streetCred
    .toSorted((a, b) => (a.peersOnly ?? Number.MAX_VALUE) - (b.peersOnly ?? Number.MAX_VALUE))
    .map(({ seat, model, peersOnly }) => [seat ?? model, formatRank(peersOnly)]);
  return formatTable(['Seat', 'Rank by peers (lower is better)'], rows);
}

function describeTally(tally: Tally): string {
  const { meta, findings, issues, tierCounts, gate } = tally;
  const tiers = TIERS.map((tier) => `${tierCounts[tier]} ${tier}`).join(', ');
  const head = [
    `Run ${oneLine(meta.runId)}: ${plural(findings.length, 'finding')} (${tiers}) in ${plural(issues.length, 'issue')}.`,
    `Gate: ${colours.bold(gate.status)}. ${explainGate(gate)}`,
    ...(gate.nextSteps ?? []).map((step) => `Next: ${oneLine(step)}`),
  ];
  return paragraphs(
    head.join('\n'),
    issues.length > 0 && issueTable(tally),
    hasStandings(tally.streetCred) && standingsTable(tally),
  );
}

export function runTally(file: string, flags: { json?: boolean; ledger?: boolean; 'fail-on'?: FailOn }): number {
  const failOn = flags['fail-on'];
  const tally = recordTallyFile(file, { failOn, ledger: flags.ledger, onNotice: printNotice });
  printResult(tally, flags.json, describeTally);
  return failOn ? GATE_EXIT_CODES[tally.gate.status] : 0;
}
