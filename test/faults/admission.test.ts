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

it.each([
  ['fanout', ['fanout', '--models', 'a,b']],
  ['session', ['start', '--model', 'a', '--no-ui', '--no-mcp']],
])('a %s that its ceiling starved is not paid for again at that ceiling, and its hint works', async (_, launch) => {
  const tooLittle = ({ maxOutputTokens: output }) => output < 30_000;
  const box = await scriptedCouncil(
    (request) =>
      tooLittle(request)
        ? { reasoning: 'Hm', finish: 'length', usage: { input: 400, output: request.maxOutputTokens } }
        : { text: 'The answer' },
    { pricing: { prompt: 1e-5, completion: 1e-5 } },
  );
  const { stderr } = await box.run([...launch, '--prompt', 'Why?', '--no-context', '--max-cost', '0.3']);
  const hinted = /→ amicus (.* --max-cost [\d.]+)/.exec(stderr)[1].split(' ');
  const paidFor = box.provider.requests.length;

  const refused = await box.run(hinted.slice(0, -2));
  expect([refused.code, box.provider.requests.length]).toEqual([1, paidFor]);
  expect(refused.stderr).toContain(hinted.slice(-2).join(' '));
  expect((await box.run(hinted)).code).toBe(0);
  expect(box.provider.requests.filter(tooLittle)).toHaveLength(paidFor);
});

it.each([
  ['fanout', ['fanout', '--models', 'a,b', '--prompt', 'Why?', '--no-context']],
  ['question', ['ask', 'Why?', '--model', 'a']],
  ['session', ['start', '--model', 'a', '--prompt', 'Why?', '--no-context', '--no-ui', '--no-mcp']],
])('a %s whose ceiling pays for no call names one that does', async (_, launch) => {
  const box = await scriptedCouncil(() => ({ text: 'The answer' }), { pricing: { prompt: 1e-5, completion: 1e-5 } });
  const ungated = await box.run([...launch, '--max-cost', '0.005', '--no-cost-gate']);
  const gated = await box.run([...launch, '--max-cost', '0.005']);
  expect([ungated.code, gated.code, box.provider.requests.length]).toEqual([1, 1, 0]);
  expect((await box.run(/amicus (.* --max-cost [\d.]+)/.exec(ungated.stderr)[1].split(' '))).code).toBe(0);
  expect((await box.run([...launch, ...gated.stderr.match(/--max-cost [\d.]+/)[0].split(' ')])).code).toBe(0);
});

it('the status of a partial fanout offers a retry, and then points to it', async () => {
  let down = true;
  const box = await scriptedCouncil(({ model }) => (down && model === 'b' ? { status: 402 } : { text: 'The answer' }));
  await box.run(['fanout', '--models', 'a,b', '--wave-id', 'w', '--prompt', 'Why?', '--no-context']);
  down = false;
  const hinted = /again with: amicus (.*)/.exec((await box.run(['status', 'w'])).stdout)[1].split(' ');
  expect((await box.run([...hinted, '--wave-id', 'again'])).code).toBe(0);
  expect((await box.run(['status', 'w', '--json'])).json().recovery).toMatch(/amicus read again$/);
  expect((await box.run(['status', 'again', '--json'])).json().recovery).toBeUndefined();
});

it('the time of a resumed session leaves out the wait for the resume', async () => {
  let down = true;
  const box = await scriptedCouncil(() => (down ? { status: 402 } : { text: 'The answer' }));
  await box.run(['start', '--model', 'a', '--task-id', 's', '--prompt', 'Why?', '--no-ui', '--no-mcp', '--no-context']);
  down = false;
  await sleep(1500);
  const { createdAt, completedAt, durationMs } = (await box.run(['resume', 's', '--no-ui', '--json'])).json();
  expect(Date.parse(completedAt) - Date.parse(createdAt) - durationMs).toBeGreaterThanOrEqual(1500);
  expect(durationMs).toBeGreaterThan(0);
  expect((await box.run(['status', 's', '--json'])).json().elapsed).toBe(`0m ${Math.floor(durationMs / 1000)}s`);
});

it('each failed leg of a fanout has a next step, under its name', async () => {
  const failures = { a: { status: 404 }, b: { status: 400 }, c: { status: 500 }, boss: { text: '' } };
  const box = await scriptedCouncil(({ model }) => failures[model]);
  await box.run(['fanout', '--models', 'a,b,c,boss', '--wave-id', 'w', '--prompt', 'Why?', '--no-context']);
  const { stdout } = await box.run(['status', 'w']);
  expect(stdout).toMatch(/^a: Check the server.*\nb: Change what.*\nc: Wait a while.*\nboss: Ask again/m);
});

it('a killed fanout that was retried points to its retry', async () => {
  let hangs = true;
  const box = await scriptedCouncil(() => ({ text: 'The answer', ...(hangs && { end: 'hang' }) }));
  const { child, done } = box.start(['fanout', '--models', 'a', '--wave-id', 'w', '--prompt', 'Why?', '--no-context']);
  await until(() => box.provider.requests.length > 0);
  child.kill('SIGKILL');
  await done;
  hangs = false;
  await box.run(['fanout', '--retry-failed', 'w', '--wave-id', 'again']);
  const { stdout } = await box.run(['read', 'w']);
  expect(stdout).toContain('amicus read again');
  expect(stdout).not.toContain('--retry-failed');
});
