import { existsSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scriptedCouncil } from '../support/council.ts';
import { until } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

const ANY_AGE = ['clean', '--older-than', '0d'];
const sessionsIn = (box) => readdirSync(box.sessionPath()).filter((name) => !name.startsWith('.'));

test("clean says what it would remove, and keeps ledgers, decisions, the user's files and newer runs", async () => {
  const box = await scriptedCouncil();
  box.write('mine/notes.md', 'Mine.');
  await box.council();
  await box.council('--run-id', 'r-2', '--out-dir', 'mine');
  await box.council('--run-id', 'decided');
  await box.run(['fanout', '--prompt', 'Hello', '--models', 'a,b', '--wave-id', 'w']);
  box.write('denial.json', [{ id: 'A1', decision: 'denied' }]);
  const verdictFile = 'council-decided/verdict.json';
  await box.run([
    'council',
    'verdict',
    'council-decided/tally.json',
    '--decisions',
    'denial.json',
    '--out',
    verdictFile,
  ]);
  const ledgers = () => ['spend', 'council'].map((name) => box.read(box.configDir, `${name}-ledger.jsonl`));
  const [sessions, rows] = [sessionsIn(box), ledgers()];

  const unasked = await box.run(ANY_AGE);
  expect(unasked.stdout).toMatch(/To remove: 4 runs with 33 sessions[\s\S]*r-2 +complete .* function total/);
  expect(unasked.stderr).toContain('Add --yes');
  expect((await box.run([...ANY_AGE, '--yes', '--dry-run', '--json'])).json().removed).toBe(false);
  expect(sessionsIn(box)).toEqual(sessions);

  box.write('council-r/run.json', { ...box.runFile('run.json'), completedAt: '2020-01-01T00:00:00.000Z' });
  const cleaned = (await box.run(['clean', '--yes', '--json'])).json();
  expectValid('clean', cleaned);
  expect(cleaned).toMatchObject({ removed: true, runs: [{ id: 'r', sessions: 10 }] });
  expect(sessionsIn(box)).toEqual(sessions.filter((name) => !/^(r-(s|ch)|council-r\.json)/.test(name)));
  expect(existsSync(box.path('council-r'))).toBe(false);

  expect((await box.run([...ANY_AGE, '--yes'])).stdout).toContain('Removed 3 runs');
  expect([sessionsIn(box), ledgers()]).toEqual([[], rows]);
  expect(readdirSync(box.path('mine')).sort()).toEqual(['.gitignore', 'notes.md']);
  expect(readdirSync(box.path('council-decided')).sort()).toEqual([
    '.gitignore',
    'decisions.json',
    'tally.json',
    'verdict.json',
  ]);
  expect(box.readJson(verdictFile).findings[0].decision).toBe('denied');
});

test('a running run is never removed, and a killed one only when asked, once its calls are counted', async () => {
  const box = await scriptedCouncil(({ legId }) => (legId.startsWith('r-') ? { text: 'So', end: 'hang' } : undefined));
  await box.council('--run-id', 'gone');
  rmSync(box.path('council-gone'), { recursive: true });
  const { child, done } = box.start(box.args());
  await until(() => box.provider.requests.length === 10);
  const clean = async (...flags) => (await box.run([...ANY_AGE, '--yes', '--json', ...flags])).json();
  expect((await clean('--unfinished')).runs).toMatchObject([{ id: 'gone', status: 'deleted' }]);
  child.kill('SIGKILL');
  await done;
  expect(await clean()).toMatchObject({ runs: [], unfinished: ['r'] });
  expect((await clean('--unfinished')).runs).toMatchObject([{ id: 'r', status: 'crashed' }]);
  expect([sessionsIn(box), existsSync(box.path('council-r')), box.spendRows().length]).toEqual([[], false, 10]);
  expect((await box.run(['clean', '--older-than', 'soon'])).stderr).toContain('as in 30d');
});

test.each([
  ['.amicus/runs', (box) => box.path('.amicus', 'runs')],
  ['~/runs', (box) => box.path(box.home, 'runs')],
])('with runsDir %s a run is made, found and cleared there', async (runsDir, placeIn) => {
  const box = await scriptedCouncil(undefined, { config: { runsDir } });
  await box.council();
  expect([readdirSync(placeIn(box)), existsSync(box.path('council-r'))]).toEqual([['council-r'], false]);
  expect((await box.run(['read', 'r'])).stdout).toContain('Fix these first');
  await box.run([...ANY_AGE, '--yes']);
  expect(readdirSync(placeIn(box))).toEqual([]);
});
