import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { describeCouncil } from '../../src/cli/council/summary.ts';
import { renderCodeQuality } from '../../src/features/report/code-quality.ts';
import { renderHtml } from '../../src/features/report/html.ts';
import { renderMarkdown } from '../../src/features/report/markdown.ts';
import { markdownProse, markdownText } from '../../src/features/report/markdown-text.ts';
import { renderRdjson } from '../../src/features/report/rdjson.ts';
import { renderSarif } from '../../src/features/report/sarif.ts';
import { degradedVerdict, hostileVerdict, LOST_SEAT, sampleInput, verdictOf } from './sample.ts';

// As permissive as GitHub: raw HTML, tables, and bare addresses made into links.
const github = new MarkdownIt({ html: true, linkify: true });
const tagsIn = (html: string) => [...html.matchAll(/<(\w+)/g)].map(([, tag]) => tag);
const run: any = { runId: 'a1b2c3d4', status: 'complete', options: { outDir: 'council-a1b2c3d4' } };
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what must not appear
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202e]/;

describe('the Markdown report', () => {
  it('leads with the outcome and the losses, then gives the issues, the synthesis and the record', () => {
    const report = renderMarkdown(degradedVerdict());
    expect(report.match(/^##? .*/gm)).toEqual([
      '# Council report: Fix the blocking issues',
      '## What was lost',
      '## Recommended issues',
      '## Other issues',
      "## The chair's synthesis",
      '## Vote matrix',
      '## Street-cred',
      '## Timeline',
      '## Notes',
    ]);
    expect(report).toContain('The chair and the gate disagree');
    expect(report).toContain('~$0.1500 + 1 unpriced leg');
    expect(report).toContain('The review by gpt was repaired');
  });

  it('gives an issue its place, its quote, and what each peer said', () => {
    const report = renderMarkdown(verdictOf());
    expect(report).toContain(
      '**blocker** · **fails the gate** · `src/billing/refund.ts:42` · quote verified · 3 agree',
    );
    expect(report).toContain('```\nconst cents = amount * 100;\n```');
    expect(report).toContain('- `qwen` raised it too');
    expect(report).toContain('- `qwen` disputes: The gateway rejects refunds above the original charge.');
    expect(report).toContain('quote not found in the material');
  });

  it('marks the raiser and its twin in the matrix, and says why twins alone recommend nothing', () => {
    const report = renderMarkdown(
      verdictOf({
        meta: { runId: 'r', models: ['gpt', 'gpt', 'kimi'] },
        findings: [{ id: 'A1', raiser: 'gpt', raiserSeat: 'gpt#1', severity: 'major', claim: 'It leaks' }],
        adjudications: [{ findingId: 'A1', judge: 'gpt', seat: 'gpt#2', verdict: 'agree' }],
        rankings: [],
      }),
    );
    expect(report).toContain('| A1 | major | `gpt#1` | * | ✓† |  | Confirmed |  |');
    expect(report).toContain('Not recommended: one model alone supports it.');
    expect(report).toContain('**Gate: inconclusive.** Fewer than two judges');
    expect(report).not.toContain('## Street-cred');
  });

  it("tells of the debate's withdrawals and tier moves", () => {
    const input = sampleInput();
    input.findings[0].debate = { action: 'defended', previousTier: 'Contested' };
    input.findings.at(-1).debate = { action: 'withdrawn', previousTier: 'Disputed' };
    expect(renderMarkdown(verdictOf(input))).toContain(
      '- A1 was defended, and moved from Contested to Confirmed.\n- D2 was withdrawn.',
    );
  });

  it('has the same structure whatever the models wrote', () => {
    const structure = (text?: string) =>
      tagsIn(github.render(renderMarkdown(hostileVerdict(text)))).filter((tag) => !/^(p|code|pre)$/.test(tag));
    expect(structure()).toEqual(structure('harmless words'));
  });

  it('makes no link, image, HTML, heading or table of any mix of marks', () => {
    const marks = '` `` ``` * ** _ \\ [a] (b) ! < > | # - --- = 1. ~~~ &lt; : a http://a.test www.a.test a@b.io'.split(
      ' ',
    );
    const more = ['<img src=x>', '\n', '\n\n', ' ', '    '];
    const text = fc.array(fc.constantFrom(...marks, ...more), { maxLength: 14 }).map((parts) => parts.join(''));
    const foreign = (markdown: string) =>
      tagsIn(github.render(markdown)).filter((tag) => !/^(p|code|pre|strong|ul|ol|li)$/.test(tag));
    fc.assert(
      fc.property(text, text, (first, second) => {
        expect(foreign(markdownProse(first))).toEqual([]);
        expect(foreign(`${markdownText(first)} · ${markdownText(second)}`)).toEqual([]);
        expect(markdownText(first)).not.toMatch(/(?<!\\)\|/);
      }),
      { seed: 4, numRuns: 3000 },
    );
  });
});

describe('the SARIF log', () => {
  const resultsOf = (verdict) => JSON.parse(renderSarif(verdict, '1.2.3')).runs[0].results;

  it('has one result for each issue, and only a recommended one is more than a note', () => {
    const results = resultsOf(verdictOf());
    expect(results.map((result) => result.level)).toEqual(['error', 'warning', 'warning', 'note', 'note', 'note']);
    expect(results[0].locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: 'src/billing/refund.ts' },
      region: { startLine: 42 },
    });
  });

  it('encodes a path, points at nothing outside the project, and suppresses a denied issue', () => {
    const input = sampleInput();
    input.findings[0].evidence.path = 'docs\\my café.md';
    input.findings.find((finding) => finding.id === 'C1').evidence.path = '../../etc/passwd';
    const results = resultsOf(verdictOf(input, { decisions: [{ id: 'issue-2', decision: 'denied' }] }));
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('docs/my%20caf%C3%A9.md');
    expect(results[2].locations[0].physicalLocation).toBeUndefined();
    expect(results.map((result) => result.suppressions.length)).toEqual([0, 1, 0, 0, 0, 0]);
  });

  it("escapes what would be a link in SARIF's plain text", () => {
    expect(resultsOf(hostileVerdict())[0].message.text).toContain('\\[click\\](javascript:');
  });
});

describe('the closing summary', () => {
  it('does not fold away a blocker that its other raisers rated minor', () => {
    const input = sampleInput();
    const { findingIds } = verdictOf(input).issues.find((issue) => issue.findingIds.length > 1);
    const [first, ...others] = input.findings.filter(({ id }) => findingIds.includes(id));
    input.findings.push({ ...first, id: 'A9', raiser: 'gemini', severity: 'minor' });
    first.severity = 'blocker';
    for (const finding of others) finding.severity = 'minor';
    const verdict = verdictOf(input);
    expect(verdict.issues.find((issue) => issue.findingIds.includes(first.id)).severity).toBe('minor');
    expect(describeCouncil(run, verdict)).toContain('also raised as a blocker');
  });

  it('gives the verdict, the gate, each recommended issue with its line, the losses, the cost and the report', () => {
    const summary = describeCouncil(run, degradedVerdict());
    for (const part of [
      'Ship it',
      'fail',
      'refund.ts:42',
      LOST_SEAT.what,
      LOST_SEAT.remedy,
      '~$0.1500',
      'report.html',
    ]) {
      expect(summary).toContain(part);
    }
    expect(summary).not.toContain('scripted');
  });

  it('stays short for a long list, and counts what it leaves out', () => {
    const summary = describeCouncil(run, verdictOf(sampleInput({ extraFindings: 100 })));
    expect(summary.split('\n').length).toBeLessThan(35);
    expect(summary).toMatch(/\d+ more recommended/);
  });

  it('says how to go on when there is no verdict', () => {
    const summary = describeCouncil({ ...run, status: 'aborted', degrades: [LOST_SEAT] }, undefined);
    expect(summary).toMatch(/aborted.*kimi.*amicus council resume a1b2c3d4/s);
  });

  it('keeps model text inside its fence on a pipe', () => {
    const summary = describeCouncil(run, { ...hostileVerdict(), degrades: [] });
    expect(summary.match(/<\/untrusted_sidecar_output>/g)).toHaveLength(1);
  });
});

describe.each([
  ['Markdown', renderMarkdown],
  ['HTML', renderHtml],
  ['SARIF', (verdict) => renderSarif(verdict, '1.2.3')],
  ['Code Quality', renderCodeQuality],
  ['rdjson', renderRdjson],
  ['the terminal', (verdict) => describeCouncil(run, verdict)],
])('%s', (_, render) => {
  it('lets no control character through', () => {
    expect(render(hostileVerdict())).not.toMatch(CONTROLS);
    expect(render(hostileVerdict())).not.toContain('\\u001b');
  });

  it('says so when the replies are scripted', () => {
    expect(render(verdictOf(sampleInput(), { scripted: true }))).toContain('scripted');
    expect(render(verdictOf())).not.toContain('scripted');
  });
});
