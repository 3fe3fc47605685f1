import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';
import { inTurns, measure, REPOSITORY, type Row, ratioRow, type Sample, scratchDir } from '../support/measure.ts';

const FILES = 50_000;
const FILES_PER_DIRECTORY = 50;

/** One run of a proof. Its command only prints the time, so that the removal of the copy is not counted. */
const EMPTY_COMMAND = `
import { findSandbox } from './src/features/sandbox/find-sandbox.ts';
findSandbox().then(async (search) => {
  if (!search.found) throw new Error(search.reason + ' ' + search.hint);
  const [root, directory] = process.argv.slice(2);
  const code = directory ? { directory } : { revision: 'HEAD' };
  const request = { root, code, files: [], edits: [], insertions: [], limits: { timeoutMs: 60000, outputBytes: 100 } };
  const result = await search.sandbox.run({ ...request, command: 'node -p "Date.now()"' }, new AbortController().signal);
  if (result.exitCode !== 0) throw new Error(result.output);
  console.log(result.output);
});`;

/** About 2 KB, as git fast-import takes it. */
function importedFile(index: number): string {
  const group = Math.floor(index / FILES_PER_DIRECTORY);
  const text = `export const value${index} = ${index} * 2;\n`.repeat(60);
  return `M 644 inline package-${Math.floor(group / 40)}/module-${group}/file-${index}.js\ndata ${text.length}\n${text}`;
}

export default async function sandbox(): Promise<Row[]> {
  const [root, scratch] = [scratchDir(), scratchDir()];
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: root, stdio: 'pipe' });
  git('init', '--initial-branch', 'main');
  const commit = 'commit refs/heads/main\ncommitter Bench <bench@example.invalid> 0 +0000\ndata 0\n';
  const input = commit + Array.from({ length: FILES }, (_, index) => importedFile(index)).join('');
  execFileSync('git', ['fast-import', '--quiet', '--depth=0'], { cwd: root, input });
  git('checkout', '--force', 'main');

  const program = join(scratch, 'empty-command.cjs');
  const stdin = { contents: EMPTY_COMMAND, resolveDir: REPOSITORY };
  await build({
    stdin,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    outfile: program,
    logLevel: 'error',
  });
  const ours =
    (...args: string[]) =>
    async (): Promise<Sample> => {
      const startedMs = Date.now();
      const sample = await measure({
        argv: [process.execPath, program, root, ...args],
        env: { AMICUS_CONFIG_DIR: scratch },
      });
      return { ...sample, wallMs: Number(sample.stdout) - startedMs };
    };
  const worktree = async (): Promise<Sample> => {
    const tree = join(scratch, 'tree');
    const sample = await measure({ argv: ['git', 'worktree', 'add', '--quiet', '--detach', tree], cwd: root });
    git('worktree', 'remove', '--force', tree);
    return sample;
  };
  const times = await inTurns({ revision: ours(), files: ours(root), worktree }, 2);
  const name = 'Copying 50,000 files and running an empty command in the sandbox, against `git worktree add`';
  return [
    ratioRow(`${name}: from a revision`, times.revision, times.worktree, 2),
    ratioRow('The same, from files on disk', times.files, times.worktree, 2),
  ];
}
