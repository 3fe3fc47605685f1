import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LineTail } from '../../src/store/files/line-tail.ts';
import { scriptedCouncil } from '../support/council.ts';
import { sandbox, until } from '../support/sandbox.ts';

const FANOUT = ['fanout', '--models', 'a,b', '--prompt', 'Hi', '--no-context', '--wave-id', 'w'];
const WATCH = ['watch', 'r', '--interval', '0.5'];
const linesOf = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('a watch that starts before the run gives each event once, then the final document and its code', async () => {
  const box = await scriptedCouncil(({ model }) => (model === 'c' ? { status: 500 } : undefined));
  const watch = box.start([...WATCH, '--wait', '60', '--json']);
  expect((await box.council()).code).toBe(2);
  const { code, stdout } = await watch.done;
  expect(linesOf(stdout).filter((line) => line.event)).toEqual(box.runFile('events.jsonl'));
  expect([code, linesOf(stdout).at(-1)]).toMatchObject([2, { type: 'council-run', status: 'partial' }]);
});

test('after the run, torn and foreign lines are passed over', async () => {
  const box = await scriptedCouncil();
  await box.council();
  const clean = await box.run(WATCH);
  expect([clean.code, clean.stdout]).toEqual([0, expect.stringMatching(/^\[run-started\].*^\[run-terminal\]/ms)]);
  const [first, ...rest] = box.read('council-r/events.jsonl').split('\n');
  box.write(
    'council-r/events.jsonl',
    [first, '{"event":"leg-st', 'null', '{"event":"new"}', ...rest, '{"ev'].join('\n'),
  );
  expect((await box.run(WATCH)).stdout).toBe(clean.stdout);
});

test('ending a watch leaves the run alone, and a run that dies ends the watch', async () => {
  const box = await scriptedCouncil(() => ({ end: 'hang' }));
  const run = box.start(box.args());
  const [quitter, stayer] = [0, 1].map(() => box.start([...WATCH, '--wait', '60']));
  await until(() => [quitter, stayer].every(({ output }) => output.stdout.includes('[leg-started]')), 'the watches');
  quitter.child.kill('SIGINT');
  await quitter.done;
  const { status, createdAt } = (await box.run(['status', 'r', '--json'])).json();
  expect(status).toBe('running');
  const touchedAtMs = () => statSync(box.path('council-r/claim-1')).mtimeMs;
  const aliveAtMs = await until(() => touchedAtMs() > Date.parse(createdAt) + 3000 && Math.floor(touchedAtMs()));
  run.child.kill('SIGKILL');
  expect(await stayer.done).toMatchObject({ code: 1, stdout: expect.stringContaining('amicus council resume r') });
  // It wrote nothing while it waited, and still its time runs up to the crash.
  const { completedAt } = (await box.run(['status', 'r', '--json'])).json();
  expect(Date.parse(completedAt)).toBeGreaterThanOrEqual(aliveAtMs);
});

test('the tail reads only what was appended, and holds back half a line', () => {
  const path = sandbox().write('events.jsonl', 'one\ntw');
  const tail = new LineTail(path);
  const read = () => {
    const lines: string[] = [];
    tail.read((line) => lines.push(line));
    return lines;
  };
  expect(read()).toEqual(['one']);
  writeFileSync(path, 'ONE', { flag: 'r+' });
  const wide = Buffer.from('o 漢\n');
  appendFileSync(path, wide.subarray(0, 3));
  expect(read()).toEqual([]);
  appendFileSync(path, wide.subarray(3));
  expect(read()).toEqual(['two 漢']);
});

test('--follow mirrors events to stderr, and leaves stdout as it was', async () => {
  const [quiet, followed, asJson] = await Promise.all(
    [[], ['--follow'], ['--follow', '--json']].map(async (flags) => {
      const box = await scriptedCouncil();
      return { ...(await box.run([...FANOUT, ...flags])), events: box.readLines(box.sessionPath('w', 'events.jsonl')) };
    }),
  );
  expect(followed.stdout).toBe(quiet.stdout);
  expect([quiet.stderr.includes('[wave-terminal]'), followed.stderr.includes('[wave-terminal]')]).toEqual([
    false,
    true,
  ]);
  expect(linesOf(asJson.stderr)).toEqual(asJson.events);
});

test("a council's --follow shows run and stage events, and its --tag reaches list and spend", async () => {
  const box = await scriptedCouncil();
  const { stderr } = await box.council('--follow', '--json', '--tag', 'nightly');
  expect(new Set(linesOf(stderr).map(({ machine }) => machine))).toEqual(new Set(['council', 'stage']));
  expect((await box.run(['list', '--search', 'nightly', '--json'])).json()).toContainEqual(
    expect.objectContaining({ id: 'r', tag: 'nightly' }),
  );
  const { groups } = (await box.run(['spend', '--group-by', 'tag', '--json'])).json();
  expect(groups).toMatchObject([{ key: 'nightly', runs: 7 }]);
});

test('a hook runs after the result is written, prints to stderr, and is given no text from a model', async () => {
  const box = await scriptedCouncil(({ model }) =>
    model === 'a' ? { text: 'CANARY' } : { status: 400, body: 'CANARY' },
  );
  box.write(
    'hook.cjs',
    `const result = require(process.env.AMICUS_RESULT_FILE);
     require('node:fs').writeFileSync('seen.json', JSON.stringify({ env: process.env, status: result.status }));
     console.log('from the hook');`,
  );
  const { code, json, stderr } = await box.run([
    ...FANOUT,
    '--json',
    '--on-complete',
    `"${process.execPath}" hook.cjs`,
  ]);
  expect([code, json().status, stderr]).toEqual([2, 'partial', expect.stringContaining('from the hook')]);
  expect(box.readJson('seen.json')).toMatchObject({
    status: 'partial',
    env: { AMICUS_TASK_ID: 'w', AMICUS_TYPE: 'wave', AMICUS_STATUS: 'partial', AMICUS_EXIT_CODE: '2' },
  });
  expect(readFileSync(box.path('seen.json'), 'utf8')).not.toContain('CANARY');
});

test.each([
  ['fails', 'process.exit(7)', '60000', 'exited with code 7'],
  ['hangs', 'setInterval(() => {}, 1000)', '500', 'was stopped'],
])('a hook that %s is a warning, and changes no exit code', async (_, script, timeoutMs, warning) => {
  const box = await scriptedCouncil(undefined, { env: { AMICUS_HOOK_TIMEOUT_MS: timeoutMs } });
  box.write('hook.cjs', script);
  const { code, stderr } = await box.council('--on-complete', `"${process.execPath}" hook.cjs`);
  expect([code, stderr]).toEqual([0, expect.stringContaining(warning)]);
});
