import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { getSpend } from '../../src/features/spend/spend.ts';
import { spendLedgerPath } from '../../src/store/paths.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { secondsAgo, usage } from './stored-runs.ts';

const box = sandbox();
const now = secondsAgo(0);
const council = { councilRunId: 'c1', councilName: 'nightly', waveId: 'c1-s1', op: 'leg', project: box.project };
const ROWS = [
  { ts: now, model: 'openai/gpt', status: 'complete', ...usage(2), ...council, tag: 'ci' },
  { ts: now, model: 'openai/gpt', status: 'error', ...usage(0.5, 'estimated'), ...council, attempt: 2 },
  { ts: now, model: 'acp/codex', status: 'timed-out', ...usage(null), op: 'start', project: '/elsewhere' },
  // As amicus 4.x wrote them: no status or attribution, and a field that we do not know.
  { ts: '2025-01-02T03:04:05Z', model: 'google/gemini', ...usage(0.25), subtreeUnknown: false },
];
const ledger = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const torn = `${ledger(ROWS)}{"ts":"2026-`;

function spendOf(text: string, options: object = {}) {
  box.write(spendLedgerPath(), text);
  return getSpend({ project: box.project, ...options });
}

describe('spend', () => {
  it('adds up known costs, and counts unknown ones and torn lines apart', async () => {
    const spend = await spendOf(torn);
    expect(spend.total).toMatchObject({ amount: 2.75, runs: 4, unpricedRows: 1, tokens: { input: 4000 } });
    expect(spend.total.sourceMix).toEqual({ reported: 2, estimated: 1, unknown: 1 });
    expect(spend.byModel.map(({ model, amount }) => [model, amount])).toEqual([
      ['openai/gpt', 2.5],
      ['google/gemini', 0.25],
      ['acp/codex', null],
    ]);
    expect(spend.skippedLines).toBe(1);
  });

  it('never counts a row with no status as failed', async () => {
    const { wasted } = await spendOf(torn);
    expect(wasted).toMatchObject({ amount: 0.5, runs: 2, byStatus: { error: { runs: 1 }, timeout: { amount: null } } });
    expect((await spendOf(torn, { failed: true })).total.runs).toBe(2);
  });

  it.each([
    [{ since: '7d' }, 3],
    [{ wave: 'c1-s1' }, 2],
    [{ council: 'c1' }, 2],
    [{ council: 'nightly', failed: true }, 1],
    [{ filterProject: '.' }, 2],
    [{ model: 'google/' }, 1],
    [{ op: 'start' }, 1],
  ])('filters by %j', async (filters, runs) => {
    expect((await spendOf(torn, filters)).total.runs).toBe(runs);
  });

  it.each([
    ['wave', ['c1-s1', '(unattributed)']],
    ['council', ['c1', '(unattributed)']],
    ['project', [box.project, '(unattributed)', '/elsewhere']],
    ['op', ['leg', '(unattributed)', 'start']],
    ['day', [now.slice(0, 10), '2025-01-02']],
    ['tag', ['ci', '(unattributed)']],
  ])('groups by %s, dearest first', async (groupBy, keys) => {
    expect((await spendOf(torn, { groupBy })).groups.map((group) => group.key)).toEqual(keys);
  });

  it('keeps the newest 1000 rows, in order', async () => {
    const spend = await spendOf(ledger(Array.from({ length: 2300 }, (_, taskId) => ({ taskId, ...ROWS[0] }))), {
      rows: true,
    });
    expect(spend.rows?.map((row) => row.taskId)).toEqual(Array.from({ length: 1000 }, (_, index) => 1300 + index));
    expect(spend).toMatchObject({ rowsTruncated: true, total: { runs: 2300 } });
  });

  it('reads a ledger that an editor has saved like the original', async () => {
    const edited = `\ufeff${ledger(ROWS).replaceAll('\n', '\r\n\r\n').trimEnd()}`;
    expect(await spendOf(edited)).toEqual(await spendOf(ledger(ROWS)));
  });

  it.each([{ since: '7' }, { since: '0d' }, { op: 'judge' }, { groupBy: 'seat' }])('refuses %j', async (options) => {
    await expect(spendOf(torn, options)).rejects.toMatchObject({ code: 'BAD_ARGS' });
  });
});

it('shows unknown cost as ?, with bars, waste, and the credit that OpenRouter reports', async () => {
  let asked = 0;
  const server = createServer((_request, response) => {
    asked++;
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ data: { limit: 20, limit_remaining: 12.5 } }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = {
    OPENROUTER_API_KEY: 'sk-or-scripted',
    OPENROUTER_BASE_URL: `http://127.0.0.1:${(server.address() as any).port}/v1`,
  };
  try {
    expect((await box.run(['spend', '--json'], { env })).json()).toMatchObject({ credit: null, total: { amount: 0 } });
    expect(asked).toBe(0);
    box.write(join(box.configDir, 'spend-ledger.jsonl'), torn);
    const { stdout } = await box.run(['spend', '--rows'], { env });
    expect(stdout).toMatch(/^openai\/gpt +~\$2\.50 +2 +2\.4k +█{20}$/m);
    expect(stdout).toMatch(/^acp\/codex +\? +1 /m);
    expect(stdout).toContain('Wasted: ~$0.5000 in 2 calls');
    expect(stdout).toContain('OpenRouter credit: $12.50 left on this key');
    expect(stdout).not.toContain('$0.0000');
    expectValid('spend', (await box.run(['spend', '--json', '--rows', '--group-by', 'council'], { env })).json());
  } finally {
    server.close();
  }
});
