import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { closeToolbox, openToolbox, previewTool, runTool } from '../../src/workers/tools/toolbox.ts';
import { sandbox, until } from '../support/sandbox.ts';
import { isRunning, node, RUNAWAY } from './support.ts';

const onWindows = process.platform === 'win32';
const KEY = 'a-provider-key-0123456789';

afterEach(async () => {
  vi.unstubAllEnvs();
  await closeToolbox('leg');
});

async function tools(files = {}, spec = {}) {
  const box = sandbox();
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  const builtin = ['read', 'grep', 'glob', 'edit', 'write', 'shell'];
  const opened = await openToolbox('leg', {
    project: box.project,
    mode: 'Build',
    builtin,
    mcpServers: [],

    ...spec,
  });
  const run = (name, input, signal = new AbortController().signal) => runTool('leg', { id: 'c', name, input }, signal);
  return { ...box, ...opened, run, output: async (name, input) => (await run(name, input)).output };
}

describe('reading', () => {
  test('read numbers lines, pages through a file and names what it read', async () => {
    const { run, output } = await tools({ 'src/a.txt': 'one\ntwo\nthree\n' });
    expect(await run('read', { path: 'src/a.txt' })).toMatchObject({
      output: '1\tone\n2\ttwo\n3\tthree',
      isError: false,
      filesRead: ['src/a.txt'],
    });
    expect(await output('read', { path: 'src/a.txt', offset: '2', limit: 1 })).toBe(
      '2\ttwo\n[The file goes on: read from offset 3.]',
    );
    expect(await output('read', { path: 'src/a.txt', offset: 9 })).toBe('src/a.txt has 3 lines.');
    expect(await output('read', { path: '.' })).toBe('src/');
  });

  test('a file reads the same with CRLF, a byte order mark or UTF-16', async () => {
    const text = '\ufeffé\r\ntwo\r\n';
    const { output } = await tools({ 'a.txt': text, 'b.txt': Buffer.from(text, 'utf16le') });
    for (const path of ['a.txt', 'b.txt']) expect(await output('read', { path })).toBe('1\té\n2\ttwo');
  });

  test('a huge file gives bounded output, and its end can still be read and searched', async () => {
    const { output } = await tools({
      'big.log': `${`${'x'.repeat(99)}\n`.repeat(100_000)}the end\n`,
      'one.js': 'y'.repeat(9e6),
    });
    expect((await output('read', { path: 'big.log' })).length).toBeLessThan(41_000);
    expect((await output('read', { path: 'one.js' })).length).toBeLessThan(3000);
    expect(await output('read', { path: 'big.log', offset: 100_001 })).toBe('100001\tthe end');
    expect(await output('grep', { pattern: 'the end' })).toBe('big.log:100001: the end');
    expect(await output('grep', { pattern: 'x' })).toMatch(/There are more/);
  });

  test('searches skip what git ignores and binary files, unless the path is asked for', async () => {
    const { run, output } = await tools({
      '.gitignore': 'out/\n*.log\n',
      'src/.gitignore': '!kept.log\n',
      'src/kept.log': 'needle',
      'src/deep/a.ts': 'Needle',
      'lost.log': 'needle',
      'out/b.ts': 'needle',
      'node_modules/c/c.ts': 'needle',
      'image.png': Buffer.from('needle\0\u0001\u0002\u0003'),
    });
    expect(await run('grep', { pattern: 'needle', ignoreCase: true })).toMatchObject({
      output: 'src/deep/a.ts:1: Needle\nsrc/kept.log:1: needle',
      filesRead: ['src/deep/a.ts', 'src/kept.log'],
    });
    expect(await output('grep', { pattern: 'eedle', glob: '*.ts' })).toBe('src/deep/a.ts:1: Needle');
    expect(await output('grep', { pattern: 'needle', path: 'out' })).toBe('out/b.ts:1: needle');
    expect(await output('glob', { pattern: 'src/**/*.ts' })).toBe('src/deep/a.ts');
    expect(await output('glob', { pattern: 'deep/*', path: 'src' })).toBe('src/deep/a.ts');
  });

  test('a slow regular expression holds up nothing else, and stops when told to', async () => {
    const { run, output } = await tools({ 'a.txt': `${'a'.repeat(80)}!` });
    const stop = new AbortController();
    let ended = false;
    const slow = run('grep', { pattern: '^(a+)+$' }, stop.signal).finally(() => (ended = true));
    for (let turn = 0; turn < 20; turn++) expect(await output('glob', { pattern: '*' })).toBe('a.txt');
    expect(ended).toBe(false);
    stop.abort();
    expect(await slow).toMatchObject({ isError: true });
  });

  test('more searches than there are threads all end', async () => {
    const { output } = await tools({ 'a.txt': 'one' });
    const outputs = await Promise.all(Array.from({ length: 20 }, () => output('grep', { pattern: 'one' })));
    expect(new Set(outputs)).toEqual(new Set(['a.txt:1: one']));
  });

  test.each([
    ['read', { file: 'a' }, /"path" must be of type string/],
    ['read', '{"path": ', /not a JSON object/],
    ['read', { path: 'none' }, /none does not exist/],
    ['grep', { pattern: '(' }, /Invalid regular expression/],
    ['fetch', {}, /no tool "fetch".*read, grep/],
  ])('a bad call of %s tells the model what is wrong', async (name, input, message) => {
    const { run } = await tools();
    expect(await run(name, input)).toMatchObject({ isError: true, output: expect.stringMatching(message) });
  });
});

describe('confinement', () => {
  const PRIVATE = [
    '.env',
    'deploy/server.pem',
    '.ssh/config',
    '.git/config',
    '.claude/amicus_sessions/abc/summary.md',
    'reviews/review-a.md',
    'settings/spend-ledger.jsonl',
    '../outside.txt',
  ];

  async function guarded() {
    const files = { ...Object.fromEntries(PRIVATE.map((path) => [path, 'hidden text'])), 'open.txt': 'open text' };
    const box = await tools({ ...files, 'reviews/run.json': { type: 'council-run' } });
    vi.stubEnv('AMICUS_CONFIG_DIR', box.path('settings'));
    return box;
  }

  async function expectRefused(box, path) {
    const calls = [
      ['read', { path }],
      ['grep', { pattern: 'text', path }],
      ['glob', { pattern: '*', path }],
      ['edit', { path, oldText: 'hidden', newText: 'x' }],
      ['write', { path, content: 'x' }],
    ];
    for (const [name, input] of calls) {
      expect(await box.run(name, input), `${name} ${path}`).toMatchObject({
        isError: true,
        output: expect.stringMatching(/^Refused/),
      });
    }
  }

  test('every file tool refuses what is outside or private, and searches do not see it', async () => {
    const box = await guarded();
    for (const path of [...PRIVATE, join(box.root, 'outside.txt'), 'deploy/../../outside.txt'])
      await expectRefused(box, path);
    for (const path of PRIVATE) expect(box.read(path)).toBe('hidden text');
    expect(await box.output('grep', { pattern: 'text' })).toBe('open.txt:1: open text');
    expect(await box.output('glob', { pattern: '**' })).toBe('open.txt');
    expect(await box.output('glob', { pattern: '../*' })).toMatch(/^Refused/);
  });

  test.skipIf(onWindows)('a link is judged by where it leads', async () => {
    const box = await guarded();
    const links = { out: '../outside.txt', up: '..', notes: '.env', peek: 'reviews', same: 'open.txt', loop: '.' };
    for (const [name, target] of Object.entries({ ...links, dangling: '../new.txt' }))
      symlinkSync(target, box.path(name));
    for (const path of ['out', 'up/outside.txt', 'up/new.txt', 'notes', 'peek/review-a.md'])
      await expectRefused(box, path);
    expect(await box.run('write', { path: 'dangling', content: 'x' })).toMatchObject({ isError: true });
    expect(existsSync(join(box.root, 'new.txt'))).toBe(false);
    expect(await box.output('grep', { pattern: 'text' })).toBe('open.txt:1: open text\nsame:1: open text');
  });

  test.skipIf(onWindows)('a named pipe is never opened', async () => {
    const box = await tools();
    spawnSync('mkfifo', [box.path('pipe')]);
    expect(await box.output('read', { path: 'pipe' })).toBe('pipe is not a regular file.');
    expect(await box.output('grep', { pattern: '.' })).toBe('No line matches.');
  });

  test('Plan has no tool that changes anything, and sees no secret in source code', async () => {
    const box = await tools({ 'a.js': `const token = "ghp_${'a1'.repeat(18)}";` }, { mode: 'Plan' });
    expect(box.definitions.map(({ name }) => name)).toEqual(['read', 'grep', 'glob']);
    expect(await box.run('write', { path: 'b', content: '' })).toMatchObject({ isError: true });
    expect(existsSync(box.path('b'))).toBe(false);
    expect(await box.output('read', { path: 'a.js' })).toBe('1\tconst token = "[masked]";');
  });
});

describe('changing', () => {
  test('edit keeps line ends, the byte order mark and the mode, and takes $& as text', async () => {
    const box = await tools({ 'run.sh': '\ufeffa\r\nb\r\nc\r\n' });
    chmodSync(box.path('run.sh'), 0o775);
    const { mode } = statSync(box.path('run.sh'));
    await box.run('edit', { path: 'run.sh', oldText: 'a\nb', newText: '$&\nz' });
    expect(box.read('run.sh')).toBe('\ufeff$&\r\nz\r\nc\r\n');
    expect(statSync(box.path('run.sh')).mode).toBe(mode);
  });

  test('edit changes nothing when the text is absent or ambiguous, or the file is not UTF-8', async () => {
    const box = await tools({ 'a.txt': 'x x', 'old.txt': Buffer.from('x é', 'latin1') });
    expect(await box.output('edit', { path: 'a.txt', oldText: 'y', newText: 'z' })).toMatch(/not in the file/);
    expect(await box.output('edit', { path: 'a.txt', oldText: 'x', newText: 'z' })).toMatch(/occurs 2 times/);
    expect(await box.output('edit', { path: 'old.txt', oldText: 'x', newText: 'z' })).toMatch(/not UTF-8/);
    await box.run('edit', { path: 'a.txt', oldText: 'x', newText: 'z', replaceAll: true });
    expect(box.read('a.txt')).toBe('z z');
  });

  test('Chat asks about changes and commands, and a preview shows the diff without making it', async () => {
    const box = await tools({ 'a.txt': 'one\ntwo\n' }, { mode: 'Chat' });
    expect(box.definitions.filter((tool) => tool.needsApproval).map(({ name }) => name)).toEqual([
      'edit',
      'write',
      'shell',
    ]);
    const input = { path: 'a.txt', oldText: 'two', newText: '2' };
    expect(await previewTool('leg', { id: 'c', name: 'edit', input })).toEqual({
      kind: 'diff',
      title: 'Change a.txt',
      body: '@@ -1,2 +1,2 @@\n one\n-two\n+2',
    });
    expect(box.read('a.txt')).toBe('one\ntwo\n');
  });
});

describe('the shell', () => {
  test('a preview spells out what would hide part of a command', async () => {
    await tools({}, { mode: 'Chat' });
    const { body } = await previewTool('leg', { id: 'c', name: 'shell', input: { command: 'one\r\u001b[2Ktwo' } });
    expect(body).toBe('one\\u{d}\\u{1b}[2Ktwo');
  });

  test('it reports the exit code, and keeps the two ends of a flood', async () => {
    const script = 'console.log("start" + "x".repeat(5e6) + "finish"); process.exitCode = 3';
    const { run } = await tools({ 'flood.cjs': script });
    const { output, isError } = await run('shell', { command: node('flood.cjs') });
    expect(output).toMatch(/^startx+\n\[\d+ characters left out\]\nx+finish\n\[Exit code 3\]$/);
    expect([isError, output.length < 41_000]).toEqual([true, true]);
  });

  test('it gets no provider key under any name, and a key that it finds is masked', async () => {
    vi.stubEnv('OPENAI_API_KEY', KEY);
    vi.stubEnv('COPY_OF_IT', KEY);
    vi.stubEnv('HARMLESS', 'kept');
    const script = `const { OPENAI_API_KEY, COPY_OF_IT, HARMLESS } = process.env;
      console.log(String([OPENAI_API_KEY, COPY_OF_IT, HARMLESS, "${KEY}"]))`;
    const { output } = await tools({ 'env.cjs': script });
    expect(await output('shell', { command: node('env.cjs') })).toBe(',,kept,[masked]\n[Exit code 0]');
  });

  test.each(['its time limit', 'an abort'])('%s ends a runaway command with its children', async (cause) => {
    const box = await tools({ 'runaway.cjs': RUNAWAY });
    const stop = new AbortController();
    const timeoutSeconds = cause === 'an abort' ? 100 : 5;
    const result = box.run('shell', { command: node('runaway.cjs', 'detached'), timeoutSeconds }, stop.signal);
    const pids = await until(() => box.readJson('pids.json'));
    if (cause === 'an abort') stop.abort();
    expect(await result).toMatchObject({ isError: true, output: expect.stringContaining('Stopped') });
    await until(() => !pids.some(isRunning), 'the processes to end');
  });

  test.skipIf(onWindows)('what a command leaves in the background ends with it', async () => {
    const { output } = await tools();
    const pid = Number.parseInt(await output('shell', { command: 'true & wait; sleep 100 & echo $!' }), 10);
    expect(pid).toBeGreaterThan(0);
    await until(() => !isRunning(pid), 'sleep to end');
  });
});
