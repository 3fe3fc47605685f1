import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { prepareReview } from '../../src/features/review/prepare.ts';
import { makeProjectCopy } from '../../src/store/copy/project-copy.ts';
import { FINDING, review as reply, scriptedCouncil } from '../support/council.ts';
import { sandbox } from '../support/sandbox.ts';
import { repository } from './repository.ts';

const posixOnly = process.platform === 'win32' ? it.skip : it;
const prepare = (box, options) => prepareReview({ project: box.project, ...options });
const pathsOf = async (box, options) => (await prepare(box, options))?.paths.toSorted();

/** `topic` has one.js and two.js, `main` has gone on, and there is uncommitted work. */
function history() {
  const repo = repository(sandbox(), { 'root.js': 'root();\n' });
  repo.git('branch', 'topic');
  repo.commit({ 'main.js': 'main();\n' });
  repo.git('checkout', '--quiet', 'topic');
  repo.commit({ 'one.js': 'one();\n' });
  repo.commit({ 'two.js': 'two();\n' });
  repo.writeAll({ 'two.js': 'edited();\n', 'new.js': 'fresh();\n' });
  return repo;
}

describe('a target', () => {
  it('is a commit, a range, or a branch with its uncommitted work', async () => {
    const repo = history();
    for (const [options, paths] of [
      [{ commit: 'HEAD~1' }, ['one.js']],
      [{ commit: 'HEAD~2' }, ['root.js']],
      [{ range: 'HEAD~1..HEAD' }, ['two.js']],
      [{ range: 'main..topic' }, ['one.js', 'two.js']],
      [{ range: 'main...' }, ['one.js', 'two.js']],
      [{ range: 'topic..main' }, ['main.js']],
      [{ range: 'HEAD..HEAD' }, undefined],
      [{ range: 'main..topic', paths: ['t*.js'] }, ['two.js']],
      [{ uncommitted: true, paths: ['two.js', 'one.js'] }, ['two.js']],
    ]) {
      expect(await pathsOf(repo, options), JSON.stringify(options)).toEqual(paths);
    }
    const { briefing, paths } = await prepare(repo, { base: 'main', uncommitted: true });
    expect(paths).toEqual(['one.js', 'two.js', 'new.js']);
    expect(briefing).toContain('edited();');
    expect(briefing).not.toContain('two();');
  });

  it('that cannot be read says why', async () => {
    const repo = history();
    for (const [options, message] of [
      [{ commit: 'nowhere' }, '--commit "nowhere" is not a commit'],
      [{ range: 'main' }, 'is not a range'],
      [{ range: '--output=x..HEAD' }, 'is not a commit'],
      [{ commit: 'HEAD', range: 'main..' }, '--commit and --range each choose'],
      [{ commit: 'HEAD', uncommitted: true }, 'each choose'],
      [{ commit: 'HEAD', paths: ['*.py'] }, 'No file matches *.py'],
      [{ paths: ['*.py'] }, 'No file matches *.py'],
    ]) {
      await expect(prepare(repo, options)).rejects.toThrow(message);
    }
    const shallow = sandbox();
    repo.git('clone', '--quiet', '--no-local', '--depth=1', '.', shallow.project);
    await expect(prepare(shallow, { commit: 'HEAD' })).rejects.toThrow('is not in this repository');
  });
});

it('globs choose and exclude files', async () => {
  const names = ['a.ts', 'src/b.ts', 'src/b.test.ts', 'src/deep/c.ts', 'src/[id].js', 'src/i.js', 'docs/d.md'];
  const repo = repository(sandbox());
  repo.writeAll(Object.fromEntries(names.map((name) => [name, 'run();\n'])));
  for (const [options, paths] of [
    [{ paths: ['src/*.ts'] }, ['src/b.test.ts', 'src/b.ts']],
    [{ paths: ['src/**/c.{ts,js}', '*.md'] }, ['docs/d.md', 'src/deep/c.ts']],
    [{ paths: ['src/[id].js'] }, ['src/[id].js']],
    [{ paths: ['src/b.ts', 'src/b.test.ts'], exclude: ['*.test.ts'] }, ['src/b.ts']],
    [{ exclude: ['src/', '!c.ts', './a.ts'] }, ['docs/d.md', 'src/deep/c.ts']],
    [{ project: repo.path('src'), paths: ['*.ts'], exclude: ['deep/*', 'src/b.ts'] }, ['src/b.test.ts']],
  ]) {
    expect(await pathsOf(repo, options), JSON.stringify(options)).toEqual(paths);
  }
  const { extras } = await prepare(repo, { exclude: ['docs'] });
  expect(extras.coverage).toContainEqual({ path: 'docs/d.md', status: 'excluded', reason: 'user-glob' });
});

it.each([
  [['--commit', 'HEAD~1'], 'first'],
  [['--staged'], 'staged'],
  [[], 'working'],
])('with %j, the tools read the code that is under review', async (flags, version) => {
  const results = [];
  const box = await scriptedCouncil(({ legId, toolResults }) => {
    if (legId !== 'r-s1-1') return undefined;
    results.push(...toolResults);
    return toolResults.length > 0 ? undefined : { toolCalls: [{ name: 'read', input: { path: 'a.js' } }] };
  });
  const repo = repository(box, { 'a.js': 'first();\n' });
  repo.commit({ 'a.js': 'second();\n' });
  repo.write('a.js', 'staged();\n');
  repo.git('add', 'a.js');
  repo.write('a.js', 'working();\n');
  await repo.run(['review', '--models', 'a,b', '--run-id', 'r', '--tools', 'read', ...flags]);
  expect(JSON.stringify(results)).toContain(`${version}();`);
});

it('keeps excluded files from the tools, and from the copy that an agent reads', async () => {
  const results = [];
  const reads = ['private/a.js', 'private/open.js', 'vendor/b.js'].map((path) => ({ name: 'read', input: { path } }));
  const box = await scriptedCouncil(({ legId, toolResults }) => {
    if (legId !== 'r-s1-1') return undefined;
    results.push(...toolResults);
    const toolCalls = [...reads, { name: 'grep', input: { pattern: 'Code' } }];
    return toolResults.length > 0 ? undefined : { toolCalls };
  });
  const repo = repository(box, {
    '.amicus/config.json': JSON.stringify({ review: { exclude: ['vendor/'] } }),
    'private/a.js': 'privateCode();\n',
    'private/open.js': 'openCode();\n',
    'vendor/b.js': 'vendorCode();\n',
  });
  repo.write('new.js', 'added();\n');
  const flags = ['--tools', 'read,grep', '--exclude', 'private/', '--exclude', '!open.js'];
  await repo.run(['review', '--models', 'a,b', '--run-id', 'r', ...flags]);
  expect(JSON.stringify(results).match(/(private|open|vendor)Code/g)).toEqual(['openCode', 'openCode']);
  expect(JSON.stringify(results)).toContain('vendor/b.js is excluded from this review');

  const { excluded } = (await prepareReview({ project: repo.project, exclude: ['private/', '!open.js'] })).extras;
  for (const state of ['working-tree', 'index'] as const) {
    const copy = await makeProjectCopy(repo.project, state, undefined, excluded);
    onTestFinished(copy.remove);
    expect(reads.map(({ input }) => existsSync(join(copy.path, input.path)))).toEqual([false, true, false]);
  }
});

posixOnly('the pre-push hook reviews what is pushed, and not what is checked out', async () => {
  const sent = (box) => JSON.stringify(box.provider.requests.splice(0).map(({ body }) => body));
  const box = await scriptedCouncil(
    ({ role }) => {
      const hasBug = JSON.stringify(box.provider.requests.at(-1).body).includes('dropTable();');
      const findings = hasBug ? [{ ...FINDING, severity: 'major', quote: 'dropTable();' }] : [];
      return role === 'seat' ? { text: reply(findings) } : undefined;
    },
    { config: { council: 'mine', councils: { mine: ['a', 'b'] } } },
  );
  const repo = repository(box, { 'root.js': 'root();\n' });
  const bin = join(repo.home, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'amicus'), `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/cli.js')}" "$@"\n`);
  chmodSync(join(bin, 'amicus'), 0o755);
  mkdirSync(repo.path('.git/hooks'), { recursive: true });
  copyFileSync('examples/hooks/pre-push', repo.path('.git/hooks/pre-push'));
  repo.git('init', '--quiet', '--bare', join(repo.home, 'remote'));
  repo.git('remote', 'add', 'origin', join(repo.home, 'remote'));
  const env = { ...repo.env, PATH: `${bin}${delimiter}${process.env.PATH}` };
  const push = async (ref) =>
    (await once(spawn('git', ['push', 'origin', ref], { cwd: repo.project, env, stdio: 'ignore' }), 'close'))[0];

  expect(await push('main')).toBe(0);
  expect(sent(box)).toContain('root();');

  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit({ 'bug.js': 'dropTable();\n' });
  repo.git('checkout', '--quiet', 'main');
  repo.commit({ 'fine.js': 'fine();\n' });
  expect(await push('topic')).toBe(1);
  expect(sent(box)).not.toMatch(/root\(\)|fine\(\)/);

  expect(await push('main')).toBe(0);
  expect(sent(box)).toContain('fine();');
  expect([await push('main:copy'), await push(':copy'), sent(box)]).toEqual([0, 0, '[]']);
});
