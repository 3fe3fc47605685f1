import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { scriptedCouncil } from '../support/council.ts';
import { until } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { withProviders } from './support.ts';

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

it('a council behind a limit of two loses nobody, and shows who waits', async () => {
  const seen = gate();
  let open = 0;
  const box = await scriptedCouncil(async () => {
    if (open >= 2) return { status: 429, headers: { 'retry-after': '0' } };
    open += 1;
    await seen.opened.then(() => sleep(50));
    open -= 1;
  });
  const running = box.council('--models', 'a,b,c,d,e', '--json');
  const queued = await until(async () => {
    const status = await box.run(['status', 'r', '--json']);
    const legs = status.code === 0 ? status.json().legs.filter((leg) => leg.queued) : [];
    return legs.length > 1 && legs;
  }, 'legs in the queue');
  expect(queued[0]).toMatchObject({
    status: 'running',
    stalled: false,
    retries: 0,
    latestActivity: expect.stringContaining('turn'),
  });
  expect((await box.run(['status', 'r'])).stdout).toMatch(/ queued /);
  seen.open();

  expect((await running).json()).toMatchObject({ status: 'complete', exitCode: 0 });
  expect(box.runFile('verdict.json').seatsReviewed).toMatchObject({ reviewed: 5, of: 5 });
  const events = box.runFile('events.jsonl');
  for (const event of events) expectValid('event', event);
  expect(events).toContainEqual(expect.objectContaining({ event: 'admission-limited', provider: 'lab' }));
  expect(events.at(-1).event).toBe('run-terminal');
});

it('`concurrency` in the entry of a built-in provider is never passed', async () => {
  let [open, peak] = [0, 0];
  const script = async () => {
    peak = Math.max(peak, ++open);
    await sleep(100);
    open -= 1;
    return { text: 'The answer' };
  };
  const { fanout } = await withProviders(script, { config: { providers: { openrouter: { concurrency: 1 } } } });
  expect([(await fanout(['qwen', 'qwen', 'qwen'])).code, peak]).toEqual([0, 1]);
});

it.skipIf(process.platform === 'win32')('answers that arrive while the process is stopped are used', async () => {
  const stopped = gate();
  const box = await scriptedCouncil(() => stopped.opened.then(() => ({ text: 'The answer' })), {
    env: { AMICUS_NO_OUTPUT_BACKSTOP_MS: '3000' },
  });
  const { child, done } = box.start(['fanout', '--prompt', 'Why?', '--models', 'a', '--json']);
  await until(() => box.provider.requests.length === 1, 'the call');
  child.kill('SIGSTOP');
  stopped.open();
  await sleep(3500);
  child.kill('SIGCONT');
  expect((await done).json().legs).toMatchObject([{ status: 'complete', summary: 'The answer' }]);
});

it('a ceiling that leaves a reasoning model too little is paid for once, and its hint finishes the run', async () => {
  const tooLittle = ({ maxOutputTokens: output }) =>
    output < 9000 ? { reasoning: 'Hm', finish: 'length' as const, usage: { input: 400, output } } : undefined;
  const box = await scriptedCouncil(tooLittle, { pricing: { prompt: 1e-5, completion: 1e-5 } });
  const { error } = (await box.council('--max-cost', '0.5', '--json')).json();
  expect([error.code, box.provider.requests.length]).toEqual(['COST_EXCEEDED', 3]);
  expect(error.message).toMatch(/\$0\.50+ ceiling .* reasoning/);
  const hinted = /amicus (council resume r --max-cost [\d.]+)/.exec(error.hint)[1];

  await box.run(['council', 'resume', 'r']);
  expect(box.provider.requests).toHaveLength(3);
  expect((await box.run(hinted.split(' '))).code).toBe(0);
  expect(box.provider.requests.filter(tooLittle)).toHaveLength(3);
});
