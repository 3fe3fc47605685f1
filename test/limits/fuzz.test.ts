// Damaged and hostile input for the parsers. The benchmark's `growth` case shows that their time is linear.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDefence, readRevotes } from '../../src/domain/replies/debate.ts';
import { readJudgement } from '../../src/domain/replies/judgement.ts';
import { readReview } from '../../src/domain/replies/review.ts';
import { readReviewStrictly } from '../../src/domain/replies/strict-review.ts';
import { readVerdictLine } from '../../src/domain/replies/verdict-line.ts';
import { councilStats } from '../../src/features/scoring/stats.ts';
import { callerContext } from '../../src/features/sidecar/context.ts';
import { getSpend } from '../../src/features/spend/spend.ts';
import { FINDING, fenced, review } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

const PIECES = [
  '```json',
  '```',
  '\n',
  '\r\n',
  '{',
  '}',
  '[',
  ']',
  '"',
  '\\',
  ',',
  ':',
  '<think>',
  '</think>',
  '\ud83d',
];
const noise = fc.array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ maxLength: 5 }))).map((all) => all.join(''));

/** The value with some of its parts, at any depth, replaced by JSON of another shape. */
function mutated(value): fc.Arbitrary<unknown> {
  const entries = Object.entries(value ?? {}).map(([key, part]) => [key, typeof value === 'object' && mutated(part)]);
  const kept = Array.isArray(value)
    ? fc.tuple(...entries.map(([, part]) => part))
    : value && typeof value === 'object'
      ? fc.record(Object.fromEntries(entries))
      : fc.constant(value);
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom('__proto__', 'constructor', { toString: 1 }));
  return fc.oneof({ weight: 8, arbitrary: kept }, { weight: 1, arbitrary: odd });
}

const spliced = (texts: fc.Arbitrary<string>) =>
  fc.oneof(
    texts,
    fc
      .tuple(texts, fc.nat(400), fc.nat(20), noise)
      .map(([t, at, cut, put]) => t.slice(0, at) + put + t.slice(at + cut)),
  );
const linesLike = (row: object) =>
  fc.array(spliced(mutated(row).map((value) => JSON.stringify(value))), { maxLength: 8 }).map((all) => all.join('\n'));

test('any reply is read or rejected, and what is read is well formed', () => {
  const vote = { id: 'A1', verdict: 'agree', reason: 'Yes', sameAs: 'B1', action: 'amend', claim: 'Less' };
  const reply = { overall: 'Fine', findings: [FINDING], ranking: ['Review A', ['Review B']], adjudications: [vote] };
  const outcomes = new Set<boolean>();
  const ids = ['A1', 'B1'];
  fc.assert(
    fc.property(spliced(mutated({ ...reply, responses: [vote], revotes: [vote] }).map((v) => fenced(v))), (text) => {
      const readings = [
        ...[readReview(text), readReviewStrictly(text), readDefence(text, ids), readRevotes(text, ids)],
        readJudgement(text, { labels: ['Review A', 'Review B'], findingIds: ids }),
      ];
      for (const reading of readings) {
        outcomes.add(reading.ok);
        if (!reading.ok) expect(reading.errors.length).toBeGreaterThan(0);
        for (const { severity, claim } of reading.value?.findings ?? []) {
          expect(`${severity} ${claim.trim()}`).toMatch(/^(blocker|major|minor|nit) ./s);
        }
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(outcomes.size).toBe(2);
});

test('fences and braces inside a string survive, and a reply that is cut off is never completed', () => {
  fc.assert(
    fc.property(noise, fc.integer({ min: 5, max: 150 }), (quoted, cut) => {
      const claim = `a${quoted}z`;
      const text = review([{ ...FINDING, claim }]);
      expect(readReview(text).value?.findings[0].claim).toBe(claim);
      expect(readReview(text.slice(0, -cut)).ok).toBe(false);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the last verdict line wins, whatever comes before it', () => {
  const before = noise.filter((text) => !text.includes('<think>'));
  fc.assert(
    fc.property(before, (text) => {
      expect(readVerdictLine(text)).toBeNull();
      expect(readVerdictLine(`VERDICT: Ship it\n${text}\n**Verdict:** fix these first`)).toBe('Fix these first');
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a damaged transcript still gives its last sound message', async () => {
  const box = sandbox();
  const content = [
    { type: 'text', text: 'Hello' },
    { type: 'tool_use', name: 'read' },
  ];
  const record = {
    type: 'assistant',
    uuid: 'u',
    parentUuid: 'u',
    timestamp: '2026-01-01T00:00:00Z',
    message: { content },
  };
  const last = JSON.stringify({ ...record, type: 'user', uuid: 'last', message: { content: 'The last word' } });
  await fc.assert(
    fc.asyncProperty(linesLike(record), async (lines) => {
      box.write('s.jsonl', `${lines}\n${last}\n`);
      expect(await callerContext({ sessionDir: box.project, sessionId: 's' }, box.project, [])).toContain(
        'The last word',
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('damaged ledgers still give valid documents', async () => {
  const box = sandbox();
  process.env.AMICUS_CONFIG_DIR = box.project;
  const spendRow = {
    ...{ ts: '2026-01-01T00:00:00Z', model: 'a/b', waveId: 'w', project: 'p', tag: 't', op: 'leg', status: 'error' },
    ...{ tokens: { input: 1, output: 2 }, cost: { amount: 0.5, source: 'reported' }, councilName: 'c' },
  };
  const councilRow = {
    ...{ runId: 'r', model: 'a', resolvedModel: 'a/b', conformance: 'clean' },
    ...{ streetCredPeersOnly: 1, confirmRate: 0.5, factErrorRate: 0 },
  };
  const grouping = fc.constantFrom('model', 'wave', 'council', 'project', 'op', 'day', 'tag');
  await fc.assert(
    fc.asyncProperty(linesLike(spendRow), linesLike(councilRow), grouping, async (spend, council, groupBy) => {
      box.write('spend-ledger.jsonl', `${spend}\n${JSON.stringify(spendRow)}`);
      box.write('council-ledger.jsonl', council);
      const all = await getSpend({ groupBy });
      expectValid('spend', all);
      expect((await getSpend({ model: 'a/', council: 'c', failed: true })).total.runs).toBeGreaterThan(0);
      expectValid('council-stats', councilStats());
    }),
    { seed: 1, numRuns: 500 },
  );
});
