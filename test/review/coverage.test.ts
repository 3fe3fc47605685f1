import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { prepareReview } from '../../src/features/review/prepare.ts';
import { review as reply, scriptedCouncil } from '../support/council.ts';
import { FINDING, judgement } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { repository, source } from './repository.ts';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const utf16 = (text) => Buffer.from(text, 'utf16le');

async function review(box, options = {}) {
  const { briefing, extras } = await prepareReview({ project: box.project, ...options });
  const entries = extras.coverage.map(({ path, status, reason }) => [path, reason ? `${status}: ${reason}` : status]);
  return { briefing, notes: extras.notes, coverage: Object.fromEntries(entries) };
}

/** The same change as uncommitted work, as staged work and as a commit. */
async function inEachState(before, after) {
  const repo = repository(sandbox(), before);
  repo.writeAll(after);
  const uncommitted = await review(repo);
  repo.git('add', '--all');
  const staged = await review(repo, { staged: true });
  repo.commit();
  const committed = await review(repo, { base: 'HEAD~1' });
  expect([staged.coverage, committed.coverage]).toEqual([uncommitted.coverage, uncommitted.coverage]);
  return [uncommitted, staged, committed];
}

describe('source is reviewed', () => {
  it('whatever its folder, encoding, control characters or git attributes', async () => {
    const saved = {
      'src/dist/a.rs': (text) => text,
      'dist/a.js': (text) => text,
      'node_modules/patched/a.js': (text) => text,
      '.aws/deploy.py': (text) => text,
      'nul.ts': (text) => `${text}const joint = "\0";\n`,
      'wide.ps1': (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
      'big-endian.sql': (text) => utf16(`\ufeff${text}`).swap16(),
      'unmarked.rc': (text) => utf16(text),
      'hidden.js': (text) => text,
      'ids.js': (text) => `// auto-generated ids are checked here\n${text.slice(text.indexOf('\n') + 1)}`,
    };
    const version = (replaced) =>
      Object.fromEntries(Object.entries(saved).map(([path, save]) => [path, save(source('a', 40, replaced(path)))]));
    const before = { ...version(() => ({})), '.gitattributes': 'hidden.js -diff\n' };
    const after = version((path) => ({ 5: `edit("${path}");` }));
    for (const { briefing, coverage } of await inEachState(before, after)) {
      expect(coverage).toEqual(Object.fromEntries(Object.keys(saved).map((path) => [path, 'reviewed'])));
      for (const path of Object.keys(saved)) expect(briefing).toContain(`-| aStep(5);\n+5| edit("${path}");\n`);
      expect(briefing).not.toContain('aStep(30)');
    }
  });

  it('in the encoding of each file, and a guessed one is named', async () => {
    const after = { 'old.js': Buffer.from('"Gr\xf6\xdfe \x80"\n', 'latin1'), 'new.js': '"naïve"\n' };
    for (const { briefing, coverage, notes } of await inEachState({ 'old.js': 'x\n', 'new.js': 'x\n' }, after)) {
      expect(briefing).toMatch(/naïve.*Größe €/s);
      expect(coverage).toEqual({ 'old.js': 'reviewed: not-utf-8', 'new.js': 'reviewed' });
      expect(notes).toMatchObject([{ channel: 'material-encoding', why: expect.stringContaining('old.js') }]);
    }
  });

  it('unless Windows-1252 makes nonsense of it, and again once it is converted', async () => {
    const literal = (hex) => Buffer.concat([Buffer.from('puts("'), Buffer.from(hex, 'hex'), Buffer.from('");\n')]);
    const western = '"Gr\xf6\xdfe, a\xe7\xe3o, j\xe4\xe4\xe4\xe4r, \xab\xa0\xc0\xa0\xbb, \x93caf\xe9\x85\x94"\n';
    const after = {
      'kana.c': literal('82b182f1'),
      'kanji.c': literal('93fa967b8cea'),
      'gbk.c': literal('c4e3bac3'),
      cyrillic: literal('ece8f0'),
      'western.c': Buffer.from(western, 'latin1'),
      'converted.c': 'puts("こんにちは");\n',
      'plain.pdf': literal('e2e3cfd3'),
    };
    for (const { coverage } of await inEachState({ 'converted.c': literal('82b182f1') }, after)) {
      expect(coverage).toEqual({
        'kana.c': 'unreviewed: undecodable',
        'kanji.c': 'unreviewed: undecodable',
        'gbk.c': 'unreviewed: undecodable',
        cyrillic: 'unreviewed: undecodable',
        'western.c': 'reviewed: not-utf-8',
        'converted.c': 'reviewed: not-utf-8',
        'plain.pdf': 'excluded: binary',
      });
    }
  });

  it('when it is only named like minified code', async () => {
    const after = {
      'a.min.js': 'function open() {\n  return true;\n}\n',
      'b.min.js': 'function o(){return!0}\n',
      'c.min.js': 'step();\n'.repeat(20),
    };
    for (const { coverage } of await inEachState({ 'c.js': 'c();\n' }, after)) {
      expect(coverage).toEqual({ 'a.min.js': 'reviewed', 'b.min.js': 'excluded: generated', 'c.min.js': 'reviewed' });
    }
  });

  it('when it is staged and the working tree has undone it, wholly or in part', async () => {
    const repo = repository(sandbox(), { 'a.js': source('a', 90), 'b.js': source('b', 90), 'c.js': 'c();\n' });
    repo.writeAll({
      'a.js': source('a', 90, { 5: 'stagedA();' }),
      'b.js': source('b', 90, { 5: 'stagedB();' }),
      'c.js': 'c();\nfirst();\n',
      'new.js': 'stagedNew();\n',
    });
    repo.git('add', '--all');
    repo.writeAll({
      'a.js': source('a', 90),
      'b.js': source('b', 90, { 80: 'laterB();' }),
      'c.js': 'c();\nfirst();\nsecond();\n',
    });
    rmSync(repo.path('new.js'));
    const { briefing, coverage } = await review(repo);
    expect(Object.keys(coverage).sort()).toEqual(['a.js', 'b.js', 'c.js', 'new.js']);
    for (const call of ['stagedA', 'stagedB', 'laterB', 'stagedNew', 'first']) {
      expect(briefing.split(`${call}();`), call).toHaveLength(2);
    }
  });

  it('inside a submodule, or counts as unreviewed when that is not checked out', async () => {
    const library = repository(sandbox(), { 'a.js': 'one();\n' });
    const repo = repository(sandbox(), { 'main.js': 'main();\n' });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.project, 'app');
    repo.git('config', '--file', '.gitmodules', 'submodule.app.ignore', 'all');
    repo.commit();
    repo.writeAll({ 'app/a.js': 'two();\n', 'app/b.js': 'three();\n', 'app/.env': 'A=1\n' });
    const edited = await review(repo);
    expect(edited.coverage).toEqual({
      'app/a.js': 'reviewed',
      'app/b.js': 'reviewed',
      'app/.env': 'excluded: credentials',
    });
    expect(edited.briefing).toContain('-| one();\n+1| two();');
    expect(Object.keys((await review(repo, { paths: ['app'] })).coverage)).toContain('app/b.js');

    repo.git('-C', 'app', 'commit', '--quiet', '--all', '--message', 'Edit');
    repo.git('add', '--force', 'app');
    repo.commit({ 'main.js': 'next();\n' });
    expect((await review(repo, { base: 'HEAD~1', paths: ['app/a.js'] })).coverage).toEqual({ 'app/a.js': 'reviewed' });
    rmSync(repo.path('app'), { recursive: true });
    mkdirSync(repo.path('app'));
    expect((await review(repo, { base: 'HEAD~1' })).coverage.app).toBe('unreviewed: nested-repository');
  });
});

describe('a file is excluded', () => {
  it('only for a reason that the user would agree to', async () => {
    const noise = Buffer.concat([Buffer.from('run();/*'), Buffer.alloc(300, 1), Buffer.from('\0*/')]);
    const before = {
      '.gitattributes': 'api/** linguist-generated\n*.snap linguist-generated=true\napi/own.js -linguist-generated\n',
      'was-text': 'run();\n',
      'a.js': 'a();\n',
    };
    const after = {
      'a.js': 'b();\n',
      'api/deep/client.js': 'x\n',
      'api/own.js': 'x\n',
      'test/a.snap': 'x\n',
      'shot.png': PNG,
      'noisy.js': noise,
      'was-text': noise,
      'utf-32.py': Buffer.from('fffe0000610000000a000000', 'hex'),
      '.env.js': 'x\n',
    };
    const [{ coverage }] = await inEachState(before, after);
    expect(coverage).toEqual({
      'a.js': 'reviewed',
      'api/deep/client.js': 'excluded: generated',
      'api/own.js': 'reviewed',
      'test/a.snap': 'excluded: generated',
      'shot.png': 'excluded: binary',
      'noisy.js': 'unreviewed: undecodable',
      'was-text': 'unreviewed: undecodable',
      'utf-32.py': 'unreviewed: undecodable',
      '.env.js': 'unreviewed: credentials',
    });
  });

  it('never on the word of the change itself', async () => {
    const repo = repository(sandbox(), { 'a.js': 'a();\n', 'auth.js': source('auth', 40) });
    renameSync(repo.path('auth.js'), repo.path('auth.min.js'));
    repo.writeAll({ '.gitattributes': '* linguist-generated\n', 'a.js': 'b();\n' });
    repo.git('add', '--all');
    const all = { '.gitattributes': 'reviewed', 'a.js': 'reviewed', 'auth.min.js': 'reviewed' };
    expect((await review(repo)).coverage).toEqual(all);
    expect((await review(repo, { diff: repo.git('diff', 'HEAD') })).coverage).toEqual(all);
  });

  it('when git holds it encrypted, although the working tree has it in the clear', async () => {
    const repo = repository(sandbox(), { 'vault.yml': '\0GITCRYPT\0abc', 'a.js': 'a();\n' });
    repo.writeAll({ 'vault.yml': 'in: the clear\n', 'a.js': 'b();\n' });
    expect((await review(repo)).coverage['vault.yml']).toBe('excluded: credentials');
  });
});

it('a named file is reviewed or counts as unreviewed', async () => {
  const files = { 'yarn.lock': 'x\n', 'dist/a.js': 'x\n', 'a.min.js': 'x\n', 'shot.png': PNG, '.env': 'A=1\n' };
  const repo = repository(sandbox(), { '.gitignore': 'out/\n' });
  repo.writeAll({ ...files, 'out/a.js': 'x\n' });
  expect((await review(repo, { paths: [...Object.keys(files), 'out'] })).coverage).toEqual({
    'yarn.lock': 'reviewed',
    'dist/a.js': 'reviewed',
    'a.min.js': 'reviewed',
    'shot.png': 'unreviewed: binary',
    '.env': 'unreviewed: credentials',
    'out/': 'unreviewed: ignored',
  });
  repo.git('add', '--all');
  await expect(review(repo, { staged: true, paths: ['dist', 'typo.js'] })).rejects.toThrow('typo.js does not exist');
});

it('settings in .env that are no secrets are not masked in code', async () => {
  const settings = {
    NEXTAUTH_URL: 'http://localhost:3000',
    AUTH_HEADER: 'Authorization',
    AUTH_ALLOWED: '2001:db8::1',
    TOKEN_STORE: 'localStorage',
    SORT_KEY: 'created_at',
    NEXT_PUBLIC_SITE_KEY: '6LeIxAcTAAAAAJcZ',
    PRIVATE_KEY_PATH: 'certs/jwt2.pem',
  };
  const secrets = { DATABASE_URL: 'postgres://app:Zx81-hunter@db/main', MAIL_PASS: 'CorrectHorseBattery' };
  const box = sandbox();
  const code = `use(${JSON.stringify(Object.values(settings))});`;
  box.write(
    '.env',
    Object.entries({ ...settings, ...secrets })
      .map((pair) => `${pair.join('=')}\n`)
      .join(''),
  );
  box.write('a.js', `${code}\nopen("Zx81-hunter", "CorrectHorseBattery");\n`);
  expect((await review(box, { paths: ['a.js'] })).briefing).toContain(`${code}\n2| open("[masked]", "[masked]");`);
});

describe('a pasted diff', () => {
  const STAT = ' x.js | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n';
  const HEADER = 'diff --git a/x.js b/x.js\nindex 1111111..2222222 100644\n--- a/x.js\n+++ b/x.js\n';
  const DIFF = `${HEADER}@@ -7,2 +7,2 @@\n keep();\n-before();\n+print("a\rb");\n`;
  const colour = (text) => text.replace(/^[^\n]+/gm, '\u001b[1m$&\u001b[m');

  it.each([
    ['with a lone CR', DIFF],
    ['in colour, after a prompt', `$ git diff --stat --patch\n${STAT}\n${colour(DIFF)}$ \n`],
    ['with --stat after it', DIFF + STAT],
    ['padded by a terminal', DIFF.replaceAll('\n', '   \n')],
    ['indented', DIFF.replace(/[^\n]+/g, '    $&')],
  ])('is read %s', async (_, content) => {
    const box = sandbox();
    const { briefing } = await review(box, { diffFile: box.write('x.patch', content) });
    expect(briefing.slice(briefing.indexOf('=== "')).replace(/ +$/gm, '')).toBe(
      '=== "x.js" (changed) ===\n@@\n7| keep();\n-| before();\n+8| print("a b");\n',
    );
  });

  it('leaves unreviewed a file that only its --stat lines name', async () => {
    const stat = ' x.js      | 2 +-\n lost.js   | 9 ++++\n logo.avif | Bin 0 -> 9 bytes\n 3 files changed\n\n';
    const gone = 'diff --git a/tool b/tool\ndeleted file mode 100755\nBinary files a/tool and /dev/null differ\n';
    const { coverage, notes } = await review(sandbox(), {
      diff: `${stat}${DIFF}${gone}Submodule lib 1111111..2222222:\n`,
    });
    expect(notes[0].remedy).toMatch(/--init, or leave it out with \S*exclude.*itself, or leave it out with \S*exclude/);
    expect(coverage).toEqual({
      lib: 'unreviewed: nested-repository',
      'x.js': 'reviewed',
      'lost.js': 'unreviewed: no-patch',
      'logo.avif': 'excluded: binary',
      tool: 'excluded: binary',
    });
  });

  it('leaves unreviewed what it names and does not show', async () => {
    const header = (path) => `diff --git a/${path} b/${path}\nindex 1111111..2222222 100644\n`;
    const binary = (path) => `${header(path)}Binary files a/${path} and b/${path} differ\n`;
    const diff = `${DIFF}${binary('a.png')}${binary('a.ps1')}Only in b/src: new.js\nSubmodule lib 1111111..2222222:\n${header('cut.js')}`;
    expect((await review(sandbox(), { diff })).coverage).toEqual({
      'x.js': 'reviewed',
      'a.png': 'excluded: binary',
      'a.ps1': 'unreviewed: no-patch',
      'src/new.js': 'unreviewed: no-patch',
      lib: 'unreviewed: nested-repository',
      'cut.js': 'unreviewed: unreadable',
    });
  });
});

it('the verdict records coverage, and the gate passes only when no file is unreviewed', async () => {
  const box = await scriptedCouncil(({ role }) => (role === 'seat' ? { text: reply([]) } : undefined));
  const repo = repository(box, { 'a.js': 'a();\n' });
  const run = (...args) => repo.run(['review', '--models', 'a,b', '--fail-on', 'major', '--json', ...args]);
  repo.write('shot.png', PNG);
  const skipped = (await run()).json();
  expectValid('review-skipped', skipped);
  expect(skipped.coverage).toEqual([{ path: 'shot.png', status: 'excluded', reason: 'binary' }]);

  repo.write('a.js', 'b();\n');
  expect((await run()).code).toBe(0);
  expect((await run('--run-id', 'r', 'a.js', 'shot.png')).code).toBe(2);
  const verdict = repo.runFile('verdict.json');
  expectValid('council-verdict', verdict);
  expect(verdict.coverage).toEqual([
    { path: 'a.js', status: 'reviewed', reason: null },
    { path: 'shot.png', status: 'unreviewed', reason: 'binary' },
  ]);
  expect(verdict.gate).toMatchObject({ status: 'inconclusive', reasons: [expect.stringContaining('shot.png')] });
});

it('a blocker on which no judge can tell keeps the gate from passing, in the next review too', async () => {
  const box = await scriptedCouncil(({ role, model, prompt }) => {
    if (role === 'seat') return { text: reply(model.endsWith('a') ? [{ ...FINDING, severity: 'blocker' }] : []) };
    return role === 'judge' ? { text: judgement(prompt, () => 'neutral') } : undefined;
  });
  const repo = repository(box, { 'a.js': 'a();\n' });
  repo.writeAll({ 'a.js': `${FINDING.quote}\n`, 'old.js': Buffer.from('"caf\xe9"\n', 'latin1') });
  const run = () => repo.run(['review', '--models', 'a,b', '--fail-on', 'major']);
  const runs = [await run(), await run()];
  expect(runs[0].stdout).toContain('1 read as Windows-1252: "old.js"');
  for (const { code, stdout } of runs) expect([code, stdout]).toEqual([2, expect.stringContaining('No judge could')]);
});
