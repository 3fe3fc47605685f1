// Trouble with the disk, and with other processes that share it.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { type Override, scriptedCouncil } from '../support/council.ts';
import { CLI, until } from '../support/sandbox.ts';
import { expectSoundFiles, PRICING } from './support.ts';

const RESUME = ['council', 'resume', 'r', '--json'];
const NAMESPACES = ['--user', '--map-root-user', '--pid', '--fork', '--kill-child', '--mount-proc'];
const hasNamespaces = spawnSync('unshare', [...NAMESPACES, 'true']).status === 0;

/** Runs the CLI as a container would, with its own pids and mounts. `setUp` and `afterwards` are shell commands. */
function startContained(box, args: string[], setUp = 'true', afterwards = 'true') {
  const script = `${setUp} && "$@"; code=$?; ${afterwards}; exit $code`;
  const command = [...NAMESPACES, 'sh', '-c', script, 'sh', process.execPath, CLI, ...args];
  const child = spawn('unshare', command, { cwd: box.project, env: box.env, detached: true });
  const signal = (name: string) => process.kill(-child.pid, name);
  onTestFinished(() => void (child.exitCode === null && child.signalCode === null && signal('SIGKILL')));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const done = new Promise<any>((finish) => child.on('close', (code) => finish({ code, output })));
  return { signal, done };
}

/** The first call of each matching leg never ends. */
function hangingOnce(pattern: RegExp): Override {
  const seen = new Set<string>();
  return ({ legId }) => {
    if (!pattern.test(legId) || seen.has(legId)) return undefined;
    seen.add(legId);
    return { text: 'So far', end: 'hang' };
  };
}

/** In one step, since removing it file by file would race with the run's writes. */
const takeAway = (box, dir: string) => renameSync(box.path(dir), box.path('..', 'deleted'));

async function killAtCall(box, args: string[], calls: number) {
  const { child, done } = box.start(args);
  await until(() => box.provider.requests.length === calls);
  child.kill('SIGKILL');
  await done;
}

test('a killed run with no whole run.json is listed, is not written over, and resumes', async () => {
  const box = await scriptedCouncil(hangingOnce(/ch1/), { pricing: PRICING });
  await killAtCall(box, box.args(), 7);
  const whole = box.read('council-r', 'run.json');
  const status = async () => {
    const { stages, recovery, usage } = (await box.run(['status', 'r', '--json'])).json();
    return { stages, recovery, usage };
  };
  const before = await status();
  for (const damage of ['', whole.slice(0, 300), '\0'.repeat(100), null]) {
    if (damage === null) rmSync(box.path('council-r', 'run.json'));
    else box.write('council-r/run.json', damage);
    expect(await status()).toEqual(before);
  }
  expect((await box.council('--run-id', 'other', '--out-dir', 'council-r')).stderr).toContain('holds another run');
  expect((await box.run(['council', 'resume', 'council-r', '--json'])).json().exitCode).toBe(0);
  expect(box.legsCalled().slice(7)).toEqual(['ch1-1']);
  expectSoundFiles(box);
});

test('a finished run gets its run.json back as it was, and a lost verdict too, with no call', async () => {
  const box = await scriptedCouncil();
  await box.council();
  const run = box.runFile('run.json');
  box.write('council-r/run.json', '');
  expect((await box.run(['status', 'r', '--json'])).json().status).toBe('complete');
  await box.run(RESUME);
  expect(box.runFile('run.json')).toEqual(run);
  const { issues } = box.runFile('verdict.json');
  for (const name of ['run.json', 'verdict.json']) box.write(`council-r/${name}`, '');
  expect((await box.run(RESUME)).code).toBe(0);
  expect([box.runFile('verdict.json').issues, box.provider.requests.length]).toEqual([issues, 7]);
});

test("a journal.jsonl of the user's own is not replaced", async () => {
  const box = await scriptedCouncil();
  box.write('notes/journal.jsonl', '{"day":1}\n');
  expect((await box.council('--out-dir', 'notes')).stderr).toContain('has a journal.jsonl');
  expect(box.read('notes/journal.jsonl')).toBe('{"day":1}\n');
});

test('of launches that want one id at once, one runs', async () => {
  const box = await scriptedCouncil();
  const fanout = box.run(['fanout', '--prompt', 'Hello', '--models', 'a', '--wave-id', 'r']);
  const runs = await Promise.all([fanout, ...['x', 'y', 'z'].map((dir) => box.council('--out-dir', dir))]);
  expect(runs.filter(({ code }) => code === 0)).toHaveLength(1);
  expect(runs.filter(({ stderr }) => stderr.includes('is taken'))).toHaveLength(3);
});

test.each([
  { args: ['fanout', '--prompt', 'Hello', '--models', 'a,b', '--wave-id', 'r'], calls: 2 },
  { args: ['start', '--prompt', 'Hello', '--model', 'a', '--no-ui', '--task-id', 'r'], calls: 1 },
  { args: ['council', 'run', '--prompt-file', 'brief.md', '--models', 'a,b', '--run-id', 'r'], calls: 2 },
])('the calls in flight when $args.0 is killed get one row each, of unknown cost', async ({ args, calls }) => {
  const box = await scriptedCouncil(hangingOnce(/^r(-s1)?(-\d)?$/), { pricing: PRICING });
  const { child, done } = box.start(args);
  await until(() => box.provider.requests.length === calls);
  expect((await box.run(['spend', '--json'])).json().total.runs).toBe(0);
  child.kill('SIGKILL');
  await done;
  await Promise.all([box.run(['spend']), box.run(['spend'])]);
  const lost = () => box.spendRows().filter(({ status }) => status !== 'complete');
  expect(lost()).toMatchObject(Array(calls).fill({ status: 'crashed', cost: { amount: null, source: 'unknown' } }));
  const again = { fanout: ['fanout', '--retry-failed', 'r'], start: ['resume', 'r', '--no-ui'], council: RESUME };
  expect((await box.run(again[args[0]])).code).toBe(0);
  expect([lost().length, box.spendRows().length]).toEqual([calls, box.provider.requests.length]);
  expect(readdirSync(box.path(box.configDir, 'open-runs'))).toEqual([]);
});

test.each(['council-r', '.claude'])('when %s is deleted under a council, its answers are printed', async (dir) => {
  const box = await scriptedCouncil(({ legId }) => {
    if (legId === 'r-s2-1') takeAway(box, dir);
    return undefined;
  });
  const { code, stderr } = await box.council();
  expect([code, stderr.match(/The answer of . \(seat\)/g)?.length]).toEqual([1, 3]);
  expect(stderr).toContain('The answer of a (judge)');
  expect(stderr).toContain(dir === '.claude' ? 'amicus council resume' : 'Start a new run');
  expect(stderr.includes('Files:')).toBe(dir === '.claude');
  if (dir === '.claude') expect((await box.run(RESUME)).code).toBe(0);
});

test.skipIf(!hasNamespaces)('a run in another container is alive until its claim lies untouched', async () => {
  let awake = false;
  const box = await scriptedCouncil(async () => {
    if (box.provider.requests.length === 7) await until(() => awake);
    return undefined;
  });
  const { signal, done } = startContained(box, box.args());
  await until(() => box.provider.requests.length === 7);
  const statuses = async () => (await box.run(['list', '--json', '--status', 'running'])).json().map(({ id }) => id);
  await until(async () => (await statuses()).sort().join() === 'r,r-ch1,r-ch1-1');
  expect((await box.run(RESUME)).json().error.message).toContain('still running, in another container');

  // Paused for longer than its lease, it is taken over, and stops when it wakes.
  signal('SIGSTOP');
  for (const claim of ['council-r/claim-1', box.sessionPath('.claims', 'r.claim-1')]) utimesSync(box.path(claim), 1, 1);
  expect(await statuses()).toEqual([]);
  const resumed = (await box.run(RESUME)).json();
  expect([resumed.exitCode, box.provider.requests.length]).toEqual([0, 8]);
  const written = box.runFile('run.json');
  signal('SIGCONT');
  awake = true;
  expect(await done).toMatchObject({ code: 1, output: expect.stringContaining('Another process resumed this run') });
  expect([box.runFile('run.json'), box.provider.requests.length]).toEqual([written, 8]);
});

test.skipIf(!hasNamespaces)('on a full disk the answers are printed, and the hint finishes the run', async () => {
  const box = await scriptedCouncil(async ({ legId }) => {
    if (legId.startsWith('r-s2') && !existsSync(box.path('full'))) {
      box.write('fill', '');
      await until(() => existsSync(box.path('full')));
    }
    return undefined;
  });
  mkdirSync(box.path('small'));
  const filler = 'until [ -e fill ]; do sleep 0.1; done; cat /dev/zero >small/ballast 2>/dev/null; touch full';
  const { code, output } = await startContained(
    box,
    box.args('--out-dir', 'small/out'),
    `mount -t tmpfs -o size=1m tmpfs small && { (${filler}) & }`,
    'rm small/ballast; "$1" "$2" council resume "$PWD/small/out"',
  ).done;
  expect(code).toBe(1);
  expect(output).toMatch(
    /The answer of a \(seat\)[\s\S]*is full.*amicus council resume ".*out"[\s\S]*Verdict: Fix these first/,
  );
  expect(box.legsCalled().filter((leg) => leg.startsWith('s1'))).toHaveLength(3);
});

test.skipIf(!hasNamespaces)('a read-only project works with --out-dir, and says so without', async () => {
  const box = await scriptedCouncil();
  const readOnly = 'mount --bind . . && mount -o remount,bind,ro "$PWD" && cd "$PWD"';
  expect((await startContained(box, box.args(), readOnly).done).output).toContain('with --out-dir');
  const looks = '"$1" "$2" list; "$1" "$2" council resume r';
  const { code, output } = await startContained(box, box.args('--out-dir', '../out'), readOnly, looks).done;
  expect([code, readdirSync(box.project), box.provider.requests.length]).toEqual([0, ['brief.md'], 7]);
  expect(output).toMatch(/^r +.*complete[\s\S]*r has finished/m);
  expect(box.spendRows()[0].project).toBe(box.project);
});

test('answers and the config are flushed to the device before the process ends', async () => {
  const box = await scriptedCouncil();
  // Records each file that is flushed through the I/O threads, with its size at that moment.
  const spy = box.write(
    '../spy.cjs',
    `const fs = require('node:fs');
    const { open } = fs.promises;
    fs.promises.open = async (path, flags) => {
      const file = await open(path, flags);
      const sync = file.sync.bind(file);
      file.sync = async () => {
        const { size } = fs.fstatSync(file.fd);
        await sync();
        fs.appendFileSync(__dirname + '/flushed.jsonl', JSON.stringify({ path, size }) + '\\n');
      };
      return file;
    };`,
  );
  const run = (args: string[]) => box.run(args, { env: { NODE_OPTIONS: `--require ${JSON.stringify(spy)}` } });
  await run(box.args());
  await run(['fanout', '--prompt', 'Hello', '--models', 'a', '--wave-id', 'w']);
  await run(['start', '--prompt', 'Hello', '--model', 'a', '--no-ui', '--task-id', 's']);
  await run(['setup', '--add-alias', 'mine=lab/a']);
  const flushed = box.readLines('../flushed.jsonl');
  const answers = ['council-r/journal.jsonl', box.sessionPath('w', 'wave.json'), box.sessionPath('s', 'summary.md')];
  for (const path of [...answers, box.path(box.configDir, 'spend-ledger.jsonl')].map((name) => box.path(name))) {
    expect(flushed).toContainEqual({ path, size: statSync(path).size });
  }
  expect(flushed.some(({ path }) => path.includes('config.json'))).toBe(true);
});

test.each([
  { args: ['fanout', '--prompt', 'Hello', '--models', 'a'] },
  { args: ['start', '--prompt', 'Hello', '--model', 'a', '--no-ui'] },
])('when the sessions are deleted under $args.0, the answer is printed', async ({ args }) => {
  const box = await scriptedCouncil(() => {
    takeAway(box, '.claude');
    return { text: 'A paid answer.' };
  });
  const { code, stdout, stderr } = await box.run(args);
  expect([code, stdout]).toEqual([1, expect.stringContaining('A paid answer.')]);
  expect(stderr).toContain('was deleted while it ran');
});
