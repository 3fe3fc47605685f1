import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MonthLedger } from '../../src/store/ledgers/month.ts';
import { scriptedCouncil, usualReply } from '../support/council.ts';
import { until } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

/** A call with the whole cap of 4,000 tokens costs a dollar. */
const pricing = { prompt: 0, completion: 0.00025 };
const budgetOf = (monthlyBudget: number) => ({ monthlyBudget, outputBudget: 4000, maxCostPerMtok: 250 });
const wholeCap = (request: any) => ({ ...usualReply(request), usage: { input: 10, output: request.maxOutputTokens } });
const fanout = (models: string) => ['fanout', '--prompt', 'Hi', '--no-context', '--models', models, '--json'];

test('processes that run at once share the budget, and spend shows it', async () => {
  const box = await scriptedCouncil(wholeCap, { pricing, config: budgetOf(4) });
  const earlier = (ts: string, amount: number) => `${JSON.stringify({ ts, cost: { amount } })}\n`;
  box.write(
    join(box.configDir, 'spend-ledger.jsonl'),
    earlier('2020-01-01T00:00:00Z', 50) + earlier(new Date().toISOString(), 0.5),
  );
  const waves = await Promise.all([1, 2, 3].map(() => box.run(fanout('a,b'))));
  expect(box.provider.requests).toHaveLength(3);
  expect(waves.flatMap((wave) => wave.json().legs).filter(({ status }) => status !== 'complete')).toMatchObject(
    Array(3).fill({
      error: expect.stringContaining('monthly budget'),
      remedy: expect.stringContaining('monthlyBudget'),
    }),
  );
  const spend = (await box.run(['spend', '--json'])).json();
  expectValid('spend', spend);
  expect(spend.monthlyBudget).toMatchObject({ limit: 4, spent: 3.5, reserved: 0, left: 0.5 });
  expect((await box.run(['spend'])).stdout).toMatch(
    /Monthly budget \(\d{4}-\d\d\): \$3.50* of \$4.0* spent, \$0.50* left/,
  );
});

test("a killed process's call stays counted, and a spent budget refuses a launch before it starts", async () => {
  const box = await scriptedCouncil(() => ({ end: 'hang' }), {
    pricing,
    config: budgetOf(1),
  });
  const { child, done } = box.start(fanout('a'));
  await until(() => box.provider.requests.length === 1);
  child.kill('SIGKILL');
  await done;
  expect((await box.council('--no-cost-gate')).stderr).toMatch(/monthly budget of \$1.0* is used up/);
  expect(box.provider.requests).toHaveLength(1);
});

test('a council that the budget stopped resumes when it is raised', async () => {
  const box = await scriptedCouncil(wholeCap, { pricing, config: budgetOf(3.5) });
  const stopped = await box.council('--max-cost', '100');
  expect(stopped).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('monthlyBudget in config.json, then go on'),
  });
  const configPath = join(box.configDir, 'config.json');
  box.write(configPath, { ...box.readJson(configPath), monthlyBudget: 20 });
  expect((await box.run(['council', 'resume', 'r'])).code).toBe(0);
  expect((await box.run(['spend', '--json'])).json().monthlyBudget).toMatchObject({ spent: 7, reserved: 0 });
});

test('of two reservations for the same money, the first in the file has it', () => {
  const [first, second] = [new MonthLedger('2001-01'), new MonthLedger('2001-01')];
  expect([first.usage(), second.usage()]).toEqual(Array(2).fill({ spentUsd: 0, heldUsd: 0 }));
  expect([first.hold('a', 3, 4), second.hold('b', 3, 4)]).toEqual([true, false]);
  first.settle('a', 1, 'row');
  expect(second.hold('c', 3, 4)).toBe(true);
  expect(first.usage()).toEqual({ spentUsd: 1, heldUsd: 3 });
});
