import { chmodSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { createEvidenceChecker } from '../../src/domain/evidence/check.ts';
import { prepareReview } from '../../src/features/review/prepare.ts';
import { sandbox } from '../support/sandbox.ts';
import { repository, source } from './repository.ts';

const ENV = 'DATABASE_HOST=db.internal.corp\nMAIL_PASSWORD=Tr0ub4dor-and-3\nREGION_NAME=somewhere-private\n';
const posixOnly = process.platform === 'win32' ? it.skip : it;

async function review(box, options = {}) {
  const prepared = await prepareReview({ project: box.project, ...options });
  if (!prepared) throw new Error('There was nothing to review');
  const check = createEvidenceChecker(prepared.briefing);
  const placeOf = (quote) => {
    const { status, path, line } = check(quote);
    return status === 'verified' ? `${path}:${line}` : status;
  };
  return { ...prepared, placeOf, omitted: Object.fromEntries(prepared.omissions.map((o) => [o.path, o.reason])) };
}

describe('what is reviewed', () => {
  it('places quotes in changed, added, renamed and untracked files', async () => {
    const repo = repository(sandbox(), {
      'a.js': source('a', 90),
      'old.js': source('r', 40),
      'gone.js': 'farewell();',
    });
    repo.git('mv', 'old.js', 'new name é.js');
    repo.git('rm', '--quiet', 'gone.js');
    repo.writeAll({ 'staged.js': source('s', 3) });
    repo.git('add', 'staged.js');
    repo.writeAll({
      'a.js': source('a', 90, { 2: 'one();\ntwo();', 70: 'changedLate();' }),
      'new name é.js': source('r', 40, { 30: 'afterRename();' }),
      'lib/untracked.js': source('u', 5),
    });
    const { placeOf, briefing, extras } = await review(repo);
    expect(['changedLate();', 'afterRename();', 'sStep(3);', 'uStep(4);', 'aStep(40);'].map(placeOf)).toEqual([
      'a.js:71',
      'new name é.js:30',
      'staged.js:3',
      'lib/untracked.js:4',
      'not-found',
    ]);
    expect(briefing).toContain('=== "new name é.js" (renamed from "old.js") ===');
    expect(briefing).toContain('=== "gone.js" (deleted) ===\n@@\n-| farewell();');
    expect(extras).toMatchObject({ notes: [], materialTruncated: false });
  });

  it('works before the first commit, staged or not', async () => {
    const repo = repository(sandbox());
    repo.writeAll({ 'staged.js': 'stagedCall();\n', 'loose.js': 'looseCall();\n' });
    repo.git('add', 'staged.js');
    expect((await review(repo)).paths).toEqual(['staged.js', 'loose.js']);
    expect((await review(repo, { staged: true })).paths).toEqual(['staged.js']);
  });

  it("takes a branch's own commits, and says that uncommitted work is left out", async () => {
    const repo = repository(sandbox(), { 'a.js': 'start();\n' });
    repo.git('branch', 'topic');
    repo.commit({ 'on-main.js': 'onMain();\n' });
    repo.git('checkout', '--quiet', 'topic');
    repo.commit({ 'src/topic.js': 'onTopic();\n', 'other.js': 'other();\n' });
    repo.write('a.js', 'unsaved();\n');
    const onNotice = vi.fn();
    expect((await review(repo, { base: 'main', onNotice })).paths).toEqual(['other.js', 'src/topic.js']);
    expect(onNotice).toHaveBeenCalledWith(expect.stringContaining('uncommitted'));
    const fromBelow = await review(repo, { base: 'main', project: repo.path('src'), paths: ['.'] });
    expect(fromBelow.paths).toEqual(['src/topic.js']);
  });

  it.each([true, false])('lets a nested .gitignore take a file back (in a repository: %s)', async (inGit) => {
    const box = inGit ? repository(sandbox()) : sandbox();
    box.write('.gitignore', '*.gen\ntmp/\n');
    box.write('tmp/.gitignore', '!private.js\n');
    box.write('tmp/private.js', 'step();\n');
    box.write('src/.gitignore', '!kept.gen\n');
    for (const name of ['kept.gen', 'dropped.gen']) box.write(`src/${name}`, 'step();\n');
    expect((await review(box, { paths: ['src', 'tmp'] })).paths).toEqual(['src/.gitignore', 'src/kept.gen']);
  });

  it.each([true, false])('lets a nested .gitignore take a directory back (in a repository: %s)', async (inGit) => {
    const box = inGit ? repository(sandbox()) : sandbox();
    box.write('.gitignore', '*.gen\nbuild/\n');
    box.write('src/.gitignore', '!/build/\n');
    for (const name of ['a.js', 'b.gen', 'deep/c.js', 'deep/build/d.js']) box.write(`src/build/${name}`, 'run();\n');
    const { paths } = await review(box, { paths: ['src'] });
    expect(paths).toEqual(['src/.gitignore', 'src/build/a.js', 'src/build/deep/c.js']);
  });

  it.each([true, false])('takes named paths whole and heeds .gitignore (in a repository: %s)', async (inGit) => {
    const box = inGit ? repository(sandbox()) : sandbox();
    box.write('.gitignore', '*.tmp\n');
    box.write('src/[id].js', Buffer.from('\ufefffirst();\r\nsecondCall();\r\n', 'utf16le'));
    for (const path of ['src/x.tmp', 'src/node_modules/a/i.js', 'src/node_modules/b.js', 'other.js'])
      box.write(path, 'x');
    const { paths, placeOf, omitted } = await review(box, { paths: ['src', 'src/[id].js'] });
    expect(paths).toEqual(['src/[id].js']);
    expect(placeOf('secondCall();')).toBe('src/[id].js:2');
    expect(omitted).toEqual({ 'src/node_modules/': 'generated' });
  });

  it('gives the same material whatever git is configured to print', async () => {
    const repo = repository(sandbox(), { 'é.js': source('a', 40, { 19: '' }), 'b.js': source('b', 9) });
    repo.git('mv', 'b.js', 'c.js');
    repo.write('é.js', source('a', 40, { 19: '', 20: 'changed();' }));
    const plain = await review(repo);
    repo.write('.git/info/attributes', '*.js diff=odd\n');
    const settings = {
      'diff.noprefix': 'true',
      'diff.mnemonicPrefix': 'true',
      'diff.renames': 'false',
      'diff.context': '0',
      'diff.suppressBlankEmpty': 'true',
      'diff.external': 'false',
      'diff.odd.textconv': 'false',
      'color.ui': 'always',
      'core.quotePath': 'false',
      'core.bigFileThreshold': '1',
    };
    for (const [key, value] of Object.entries(settings)) repo.git('config', key, value);
    vi.stubEnv('GIT_DIFF_OPTS', '-u0');
    expect((await review(repo)).briefing).toBe(plain.briefing);
    vi.unstubAllEnvs();
  });

  posixOnly('keeps odd names and header-like content with their own file', async () => {
    const names = ['a b/c d.js', 'tab\there.js', 'line\nbreak.js', 'quo"te\\.js', '-dash.js', 'b/x b/x.js', '日本.js'];
    const forged = '++ b/forged.js\nx\rdiff --git a/forged.js b/forged.js\r@@ -1 +1 @@\n';
    const repo = repository(sandbox(), Object.fromEntries(names.map((name) => [name, '-- a/forged.js\n'])));
    repo.writeAll(Object.fromEntries(names.map((name, index) => [name, `${forged}marker${index}();\n`])));
    const { placeOf } = await review(repo);
    expect(names.map((_, index) => placeOf(`marker${index}();`))).toEqual(names.map((name) => `${name}:3`));
  });

  posixOnly('shows a change of mode', async () => {
    const repo = repository(sandbox(), { 'run.sh': 'echo\n' });
    chmodSync(repo.path('run.sh'), 0o755);
    expect((await review(repo)).briefing).toContain('=== "run.sh" (changed, mode now 100755) ===');
  });

  it('finds nothing in a clean tree or an empty diff', async () => {
    const repo = repository(sandbox(), { 'a.js': 'a();\n' });
    repo.write('a.js', 'a();\n');
    expect(await prepareReview({ project: repo.project })).toBeNull();
    expect(await prepareReview({ project: repo.project, diff: '\n' })).toBeNull();
  });
});

describe('what is never sent', () => {
  const expectNoneOfEnv = (briefing) => expect(briefing).not.toMatch(/internal\.corp|Tr0ub4dor|somewhere-private/);

  it.each([
    ['changed', (repo) => repo.write('api/.env', `${ENV}MORE=1\n`), {}],
    ['deleted', (repo) => rmSync(repo.path('api/.env')), {}],
    ['renamed with git', (repo) => repo.git('mv', 'api/.env', 'settings.txt'), {}],
    ['renamed behind git', (repo) => renameSync(repo.path('api/.env'), repo.path('settings.txt')), {}],
    ['copied', (repo) => repo.write('settings.txt', ENV), {}],
    ['named', () => {}, { paths: ['api/.env', 'a.js'] }],
    [
      'renamed into the paths under review',
      (repo) => repo.git('mv', 'api/.env', 'settings.txt'),
      { staged: true, paths: ['settings.txt', 'a.js'] },
    ],
  ])('a committed .env that is %s', async (_, act, options) => {
    const repo = repository(sandbox(), { 'api/.env': ENV });
    repo.write('a.js', 'login("Tr0ub4dor-and-3");\n');
    repo.git('add', 'a.js');
    act(repo);
    const { briefing, paths, omitted } = await review(repo, options);
    expectNoneOfEnv(briefing);
    expect(briefing).toContain('login("[masked]");');
    expect(paths).toEqual(['a.js']);
    expect(new Set(Object.values(omitted))).toEqual(new Set(['credentials']));
  });

  it('a .env that one commit of a branch adds and the next renames', async () => {
    const repo = repository(sandbox(), { 'a.js': 'a();\n' });
    repo.commit({ 'api/.env': ENV, 'a.js': 'b();\n' });
    repo.git('mv', 'api/.env', 'settings.txt');
    repo.commit();
    expect((await review(repo, { base: 'HEAD~2' })).omitted).toEqual({ 'settings.txt': 'credentials' });
  });

  it('a .env in a diff that is handed in', async () => {
    const repo = repository(sandbox(), { '.env': ENV, 'a.js': 'a();\n' });
    repo.git('mv', '.env', 'settings.txt');
    repo.writeAll({ 'settings.txt': `${ENV}X=1\n`, 'a.js': 'b();\n' });
    for (const flag of ['--find-renames', '--no-renames', '--no-prefix']) {
      const { briefing, paths } = await review(sandbox(), { diff: repo.git('diff', flag, 'HEAD') });
      expectNoneOfEnv(briefing);
      expect(paths).toEqual(['a.js']);
    }
  });

  it('binary, generated and lock files and nested repositories, each of them listed', async () => {
    const repo = repository(sandbox(), { 'old.png': Buffer.from([0, 1, 2]), 'a.js': 'a();\n' });
    repo.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
    repo.git('init', '--quiet', 'nested');
    repo.writeAll({
      'module/.keep': '',
      'old.png': Buffer.from([0, 1, 3]),
      'large.bin': Buffer.alloc(500_001),
      'yarn.lock': 'x\n',
      'app.min.js': 'x\n',
      'api.go': '// Code generated by protoc. DO NOT EDIT.\n',
      'nested/inner.js': 'x\n',
      'a.js': '// @generated\na();\n',
    });
    const { paths, omitted, extras } = await review(repo);
    expect(paths).toEqual(['a.js']);
    expect(omitted).toEqual({
      'old.png': 'binary',
      'large.bin': 'binary',
      'yarn.lock': 'lock-file',
      'app.min.js': 'generated',
      'api.go': 'generated',
      'nested/': 'nested-repository',
      module: 'nested-repository',
    });
    // No model saw the code in the two repositories.
    expect(extras).toMatchObject({ materialTruncated: true, notes: [{ kind: 'degrade' }, { kind: 'info' }] });
  });

  posixOnly('what a link points to', async () => {
    const repo = repository(sandbox(), { 'a.js': 'a();\n', 'dir/private.txt': 'inside\n' });
    writeFileSync(join(repo.home, 'private.txt'), 'outside the project\n');
    symlinkSync(join(repo.home, 'private.txt'), repo.path('link.txt'));
    rmSync(repo.path('dir'), { recursive: true });
    symlinkSync(repo.home, repo.path('dir'));
    for (const paths of [[], ['.']]) {
      const { briefing, omitted } = await review(repo, { paths });
      expect(briefing).not.toContain('outside the project');
      expect(omitted).toMatchObject({ 'link.txt': 'link', dir: 'link' });
    }
    await expect(review(repo, { paths: ['dir/private.txt'] })).rejects.toThrow('outside the project');
  });
});

describe('the cap', () => {
  it('cuts a diff of megabytes by whole files, prose and tests before code', async () => {
    const repo = repository(sandbox(), { 'huge.js': 'x\n' });
    repo.writeAll({
      'huge.js': source('huge', 200_000),
      'a.md': source('doc', 40),
      'a.test.js': source('test', 40),
      'z.js': source('code', 40),
    });
    const { paths, omitted, extras } = await review(repo, { maxBytes: 1800 });
    expect(paths).toEqual(['z.js', 'a.test.js']);
    expect(omitted).toEqual({ 'huge.js': 'too-large', 'a.md': 'too-large' });
    expect(extras).toMatchObject({
      materialTruncated: true,
      notes: [{ kind: 'degrade', channel: 'material-truncated' }],
    });
  });

  it('is an error, not an empty review, when no file fits', async () => {
    const box = sandbox();
    box.write('a.js', source('a', 40));
    await expect(review(box, { paths: ['a.js'], maxBytes: 100 })).rejects.toMatchObject({
      message: expect.stringContaining('"a.js" (over the size cap)'),
      hint: expect.stringContaining('--max-bytes'),
    });
  });
});

describe('a diff that is handed in', () => {
  const DIFF =
    '--- a/x.js\t2026-01-01\n+++ b/x.js\t2026-01-02\n@@ -7,3 +7,3 @@\n keep();\n\n-before();\n+afterwards();\n';

  it.each([
    ['as it is', DIFF],
    ['from PowerShell', Buffer.from(`\ufeff${DIFF.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['in colour', DIFF.replace(/^.+$/gm, '\u001b[32m$&\u001b[m')],
    ['in a mail', `Subject: [PATCH] x\n\n---\n x.js | 2 +-\n\n${DIFF}-- \n2.39.5\n`],
    ['with too low a count', DIFF.replace('-7,3 +7,3', '-7,2 +7,2')],
  ])('reads %s', async (_, content) => {
    const box = sandbox();
    const { briefing } = await review(box, { diffFile: box.write('x.patch', content) });
    expect(briefing.slice(briefing.indexOf('=== "'))).toBe(
      '=== "x.js" (changed) ===\n@@\n7| keep();\n8|\n-| before();\n+9| afterwards();\n',
    );
  });

  it('does not pass for whole when a hunk is broken', async () => {
    const wrapped = DIFF.replaceAll('x.js', 'y.js').replace('-before();', '-before(\n);');
    const { omitted, extras } = await review(sandbox(), { diff: wrapped + DIFF });
    expect(omitted).toEqual({ 'y.js': 'unreadable' });
    expect(extras.materialTruncated).toBe(true);
  });
});

describe('a request that cannot be met', () => {
  it.each([
    [{ staged: true, base: 'main' }, 'each choose what to review'],
    [{ base: 'nowhere' }, 'is not a commit'],
    [{ base: '--output=x' }, 'is not a commit'],
    [{ paths: ['missing.js'] }, 'does not exist'],
    [{ paths: ['missing.js'], staged: true }, 'does not exist'],
    [{ paths: ['..'] }, 'outside the project'],
    [
      { diff: '--- /dev/null\n+++ b/x.js\n@@ -0,0 +1 @@\n+run();\n', paths: ['typo.js'] },
      'neither in the diff nor in the project',
    ],
    [{ diff: '--- /dev/null\n+++ b/cut.js\n@@ -0,0 +1,200 @@\n+run();\n' }, '"cut.js" (could not be read)'],
    [{ diff: '--- a/cut.js\n+++ b/cut.js\n' }, '"cut.js" (could not be read)'],
    [{ diff: '--- a/cut.js\n+++ b/cut.js\n@@ -1,3 +1,3 @@\n run();\n' }, '"cut.js" (could not be read)'],
    [{ diff: 'Dear reviewer,\n- a list\n' }, 'not a unified diff'],
  ])('%j says why', async (options, message) => {
    await expect(review(repository(sandbox(), { 'a.js': 'a();\n' }), options)).rejects.toMatchObject({
      code: 'BAD_ARGS',
      message: expect.stringContaining(message),
    });
  });

  it('says so outside a repository', async () => {
    await expect(review(sandbox())).rejects.toThrow('not in a git repository');
  });
});

it('takes a diff whose last lines of context were blank, and trimmed away', async () => {
  const diff = '--- a/x.js\n+++ b/x.js\n@@ -1,3 +1,3 @@\n-old();\n+run();\n \n \n'.trimEnd();
  expect(await review(sandbox(), { diff })).toMatchObject({ paths: ['x.js'], omissions: [] });
});
