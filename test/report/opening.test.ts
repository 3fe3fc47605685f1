// What a reader sees first, wherever a verdict is shown.
import { describe, expect, it } from 'vitest';
import { describeCouncil } from '../../src/cli/council/summary.ts';
import { outcomeLines } from '../../src/cli/observe/status.ts';
import { computeTally } from '../../src/domain/scoring/tally.ts';
import { buildVerdict } from '../../src/domain/scoring/verdict.ts';
import { verdictText } from '../../src/features/observe/verdict-text.ts';
import { describeResult } from '../../src/features/pull-request/describe-result.ts';
import { renderHtml } from '../../src/features/report/html.ts';
import { renderMarkdown } from '../../src/features/report/markdown.ts';

const run: any = { runId: 'r', status: 'complete', options: { outDir: 'council-r' } };
const CLAIMS = {
  blocker: 'Input is evaluated',
  major: 'The sum starts undefined',
  minor: 'Prices mix currencies',
  nit: 'A name is vague',
};

/** The chair would ship, and seat b gives `verdict` on each finding. */
function shipped(
  severities: string[],
  { verdict = 'agree', coverage = undefined, degrades = [], failOn = 'blocker' } = {},
) {
  const findings = severities.map((severity, at) => ({
    id: `A${at}`,
    raiser: 'a',
    severity,
    claim: CLAIMS[severity],
    rationale: `Reason for the ${severity}`,
  }));
  const input = {
    meta: { runId: 'r', models: ['a', 'b'], coverage },
    findings,
    adjudications: findings.map(({ id }) => ({ findingId: id, judge: 'b', verdict })),
    rankings: ['a', 'b'].map((judge) => ({ judge, order: ['a'] })),
  };
  return buildVerdict(computeTally(input, { failOn }), { overallVerdict: 'Ship it', degrades });
}

const files = (status: string, reason: string | null, count: number) =>
  Array.from({ length: count }, (_, at) => ({ path: `${status}${at}`, status, reason }));
const coverage = [
  ...files('reviewed', null, 2),
  ...files('unreviewed', 'too-large', 300),
  ...files('excluded', 'binary', 40),
];
const degrades = ['material-truncated', 'gate-inconclusive'].map((channel) => ({
  kind: 'degrade',
  channel,
  what: 'Left out',
  why: 'unreviewed0',
  effect: '',
}));

const FORMATS = {
  terminal: (verdict) => describeCouncil(run, verdict),
  MCP: (verdict) => verdictText(verdict, 'Run r'),
  comment: (verdict) => describeResult({ outcome: 'passed', verdict, runId: 'r', runDir: '' }),
  Markdown: renderMarkdown,
  HTML: (verdict) => renderHtml(verdict).replace(/<style>.*<\/style>/s, ''),
};

describe.each(Object.entries(FORMATS))('the %s text', (_, render) => {
  it('says what to do first, and "Ship it" only after a pass', () => {
    const beforeDisagreement = (verdict) => render(verdict).split('The chair')[0];
    const [failed, unchecked, passed] = [shipped(['blocker', 'major']), shipped([], { coverage }), shipped([])].map(
      beforeDisagreement,
    );
    expect(failed).toContain('Fix 1 blocker and 1 major.');
    expect(unchecked).toContain('Finish the check: review them by path');
    expect(failed + unchecked).not.toContain('Ship it');
    expect(passed).toContain('Ship it');
    expect(passed).toContain('Nothing must be fixed.');
  });

  it('gives a major its reason, and folds minors and nits below it', () => {
    expect(render(shipped(['nit', 'minor', 'major']))).toMatch(
      /Reason for the major.*(Lesser|<details).*Prices mix.*A name is vague/s,
    );
  });

  it("does not fold a minor that is at the gate's level", () => {
    expect(render(shipped(['minor'], { failOn: 'minor' }))).toMatch(/Fix 1 minor\..*Reason for the minor/s);
  });

  it('points at a blocker that no judge could settle, and not at one that was voted down', () => {
    expect(render(shipped(['blocker'], { verdict: 'neutral' }))).toMatch(
      /Finish the check: check issue-1 yourself.*Reason for the blocker/s,
    );
    expect(render(shipped(['blocker'], { verdict: 'dispute' }))).toContain('Nothing must be fixed.');
  });

  it.each([[[]], [['blocker']]])('sums up long lists of files once, with the issues %j', (severities) => {
    const text = render(shipped(severities, { coverage, degrades }));
    expect(text).toContain('2 of 342 files reviewed');
    expect(text.match(/unreviewed\d|excluded\d|and \d+ more/g)).toHaveLength(12);
  });
});

it("keeps the reasons of minors and nits out of the terminal's summary", () => {
  expect(FORMATS.terminal(shipped(['minor', 'nit']))).not.toContain('Reason for');
});

it('counts the recommended issues in the terminal as the reports do', () => {
  const verdict = shipped(['major', 'minor', 'nit']);
  expect(FORMATS.terminal(verdict)).toContain('Recommended issues (3, of which 2 lesser)');
  expect(FORMATS.terminal(shipped(['minor', 'nit']))).toContain('Recommended issues (2), all lesser');
  expect(FORMATS.HTML(verdict).replace(/<[^>]*>/g, '')).toMatch(/Recommended issues\s*3/);
});

it('amicus status does not say "Ship it" over a failed gate', () => {
  const document: any = { type: 'council-run', degrades: [], overallVerdict: 'Ship it', gate: { status: 'fail' } };
  expect(outcomeLines(document)).toEqual(['Verdict: Fix the blocking issues', 'Gate: fail']);
});
