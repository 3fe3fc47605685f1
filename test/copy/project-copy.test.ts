import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { removeAbandonedCopies } from '../../src/store/copy/holders.ts';
import { makeProjectCopy, withProjectCopy } from '../../src/store/copy/project-copy.ts';
import { sandbox } from '../support/sandbox.ts';

const SOURCES = ['working-tree', 'index', { revision: 'HEAD' }] as const;

afterEach(() => vi.unstubAllEnvs());

function project(files: Record<string, string | Buffer | object>) {
  const box = sandbox();
  const temp = join(box.root, 'temp');
  mkdirSync(temp);
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temp);
  for (const [path, content] of Object.entries(files)) box.write(path, content);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: box.project,
      stdio: 'pipe',
    });
  const commit = () => [git('init'), git('add', '-A'), git('commit', '-m', 'Add files')];
  return { ...box, temp, git, commit };
}

function filesIn(directory: string) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter(
    (entry) => !entry.isDirectory(),
  );
  return entries.map((entry) => relative(directory, join(entry.parentPath, entry.name)).replaceAll('\\', '/')).sort();
}

describe('a throwaway copy', () => {
  it('holds the working tree, the index or a revision, byte for byte', async () => {
    const large = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 251));
    const box = project({
      'src/é a.js': 'committed\r\n',
      'src/empty': '',
      'large.bin': large,
      '.gitignore': 'built\n',
    });
    box.commit();
    box.write('src/é a.js', 'staged');
    box.git('add', '-A');
    box.write('src/é a.js', 'edited');
    box.write('new.js', 'untracked');
    box.write('built/out.js', 'ignored');

    const seen = [];
    for (const source of SOURCES) {
      await withProjectCopy(box.project, source, async (copy) => {
        seen.push([readFileSync(join(copy, 'src/é a.js'), 'utf8'), filesIn(copy).includes('new.js')]);
        expect(filesIn(copy).filter((path) => path !== 'new.js')).toEqual([
          '.gitignore',
          'large.bin',
          'src/empty',
          'src/é a.js',
        ]);
        expect(readFileSync(join(copy, 'large.bin')).equals(large)).toBe(true);
        writeFileSync(join(copy, 'src/é a.js'), 'written in the copy');
      });
      await withProjectCopy(box.path('src'), source, async (copy) =>
        expect(filesIn(copy)).toEqual(['empty', 'é a.js']),
      );
    }
    expect(seen).toEqual([
      ['edited', true],
      ['staged', false],
      ['committed\r\n', false],
    ]);
    expect(box.read('src/é a.js')).toBe('edited');
    expect(readdirSync(box.temp)).toEqual([]);
  });

  it('leaves out credential files, runs and agent settings, committed or not, with or without git', async () => {
    const leftOut = [
      '.env',
      'api/.env.local',
      'certs/server.pem',
      '.aws/config',
      '.claude/settings.json',
      '.mcp.json',
      'api/.codex/config.toml',
      '.gemini/settings.json',
      'opencode.json',
      'AGENTS.md',
      'api/CLAUDE.md',
      'out/verdict.json',
      'out/journal.jsonl',
      'out/review-a.md',
    ];
    const box = project({
      ...Object.fromEntries(leftOut.map((path) => [path, 'private'])),
      'out/run.json': { type: 'council-run', runId: 'r' },
      'out/notes.txt': 'mine',
      'jobs/run.json': { steps: [] },
    });
    const kept = ['jobs/run.json', 'out/notes.txt'];
    await withProjectCopy(box.project, 'working-tree', async (copy) => expect(filesIn(copy)).toEqual(kept));
    box.commit();
    for (const source of SOURCES)
      await withProjectCopy(box.project, source, async (copy) => expect(filesIn(copy)).toEqual(kept));
  });

  it.skipIf(process.platform === 'win32')('keeps modes and inner links, and no link that leads out', async () => {
    const box = project({ 'src/a.js': 'code', '.env': 'private', 'moved/config': 'code' });
    writeFileSync(box.path('run.sh'), '', { mode: 0o755 });
    box.write('../outside/config', 'private');
    const links = {
      inner: 'src/a.js',
      absolute: box.path('src/a.js'),
      here: '.',
      climbing: 'here/..',
      env: '.env',
      git: '.git',
      up: '..',
      out: box.path('../outside'),
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, box.path(name));
    box.commit();
    rmSync(box.path('moved'), { recursive: true });
    symlinkSync('../outside', box.path('moved'));

    for (const source of SOURCES) {
      await withProjectCopy(box.project, source, async (copy) => {
        const leadsTo = (name: string) =>
          existsSync(join(copy, name)) && relative(copy, realpathSync(join(copy, name)));
        expect(Object.keys(links).map(leadsTo)).toEqual(['src/a.js', 'src/a.js', '', '', false, false, false, false]);
        expect(existsSync(join(copy, 'moved/config'))).toBe(source !== 'working-tree');
        expect(statSync(join(copy, 'run.sh')).mode & 0o100).toBe(0o100);
      });
    }
  });

  it('does not let git find the project, even from a temporary directory inside it', async () => {
    const box = project({ '.env': 'private', 'a.js': 'code', 'temp/keep': '' });
    box.commit();
    for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, box.path('temp'));
    await withProjectCopy(box.project, 'working-tree', async (copy) => {
      expect(filesIn(copy)).toEqual(['a.js', 'temp/keep']);
      expect(`${spawnSync('git', ['show', 'HEAD:.env'], { cwd: copy }).stdout}`).toBe('');
    });
  });

  it('leaves nothing after a bad revision or an abort', async () => {
    const box = project({ 'a.js': 'code' });
    box.commit();
    await expect(makeProjectCopy(box.project, { revision: 'nope' })).rejects.toThrow(/git ls-tree failed/);
    for (const source of SOURCES)
      await expect(makeProjectCopy(box.project, source, AbortSignal.abort())).rejects.toThrow(/abort/);
    expect(readdirSync(box.temp)).toEqual([]);
  });

  it('is removed once its process has gone, and not before', async () => {
    const box = project({ 'a.js': 'code' });
    const inUse = await makeProjectCopy(box.project, 'working-tree');
    const abandoned = box.write(
      join(box.temp, `amicus-copy-${spawnSync('git', ['--version']).pid}-abc123`, 'a.js'),
      'code',
    );
    await removeAbandonedCopies();
    expect([existsSync(abandoned), existsSync(inUse.path)]).toEqual([false, true]);
    await inUse.remove();
  });
});
