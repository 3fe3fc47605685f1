import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { inTurns, measure, REPOSITORY, type Row, ratioRow, type Sample, scratchDir } from '../support/measure.ts';

const FILES = 50_000;
const FILES_PER_DIRECTORY = 50;

/** One run of a proof, as a whole process. */
const EMPTY_COMMAND = `
import { findSandbox } from './src/features/sandbox/find-sandbox.ts';
findSandbox().then(async (search) => {
  if (!search.found) throw new Error(search.reason + ' ' + search.hint);
  const [root, directory] = process.argv.slice(2);
  const code = directory ? { directory } : { revision: 'HEAD' };
  const request = { root, code, files: [], edits: [], insertions: [], limits: { timeoutMs: 60000, outputBytes: 100 } };
  const result = await search.sandbox.run({ ...request, command: ':' }, new AbortController().signal);
  if (result.exitCode !== 0) throw new Error(result.output);
});`;

export default async function sandbox(): Promise<Row[]> {
  const [root, scratch] = [scratchDir(), scratchDir()];
  for (let index = 0; index < FILES; index++) {
    const group = Math.floor(index / FILES_PER_DIRECTORY);
    const directory = join(root, `package-${Math.floor(group / 40)}`, `module-${group}`);
    if (index % FILES_PER_DIRECTORY === 0) mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, `file-${index}.js`), `export const value${index} = ${index} * 2;\n`.repeat(60));
  }
  const settings = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', '-c', 'gc.auto=0'];
  const git = (...args: string[]): unknown => execFileSync('git', [...settings, ...args], { cwd: root, stdio: 'pipe' });
  git('init');
  git('-c', 'core.bigFileThreshold=1', 'add', '--all');
  git('commit', '--quiet', '--message', 'Start');

  const program = join(scratch, 'empty-command.cjs');
  const stdin = { contents: EMPTY_COMMAND, resolveDir: REPOSITORY };
  await build({ stdin, bundle: true, platform: 'node', outfile: program, logLevel: 'error' });
  const ours = (...args: string[]) => ({
    argv: [process.execPath, program, root, ...args],
    env: { AMICUS_CONFIG_DIR: scratch },
  });
  const worktree = async (): Promise<Sample> => {
    const tree = join(scratch, 'tree');
    const sample = await measure({ argv: ['git', 'worktree', 'add', '--quiet', '--detach', tree], cwd: root });
    git('worktree', 'remove', '--force', tree);
    return sample;
  };
  const times = await inTurns({ revision: ours(), files: ours(root), worktree }, 3);
  const name =
    'An empty command in the sandbox, with a copy of 50,000 files made and removed, against `git worktree add`';
  return [
    ratioRow(`${name}: from a revision`, times.revision, times.worktree, 2),
    ratioRow('The same, from files on disk', times.files, times.worktree, 2),
  ];
}
