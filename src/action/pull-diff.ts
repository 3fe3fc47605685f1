import { type GitHub, GitHubError } from './github.ts';
import type { PullRequest } from './inputs.ts';

interface PullFile {
  filename: string;
  previous_filename?: string;
  status: string;
  changes: number;
  /** The id of the file's content. */
  sha?: string;
  patch?: string;
}

/** GitHub refuses a diff of over 300 files or 20,000 lines, and may fail on one that takes long to make. */
function isTooLarge(error: unknown): boolean {
  return error instanceof GitHubError && ([406, 422].includes(error.status) || error.status >= 500);
}

const EMPTY_FILE = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';
/** A file with this line is excluded if its name is that of a binary format, and is otherwise unreviewed. */
const NO_PATCH = 'GIT binary patch';

interface TreeEntry {
  path: string;
  mode: string;
  sha: string;
}

/** GitHub also counts no changes in a file that is too large or that it takes for binary, so a count of 0 proves nothing. */
function mayBeUnedited({ status, changes, patch }: PullFile): boolean {
  return changes === 0 && patch === undefined && status !== 'added' && status !== 'removed';
}

/** The files of the base, by path. Those that GitHub does not give stay unreviewed. */
async function filesOfBase(github: GitHub, commit: string | undefined): Promise<Map<string, TreeEntry>> {
  const path = `${github.repository}/git/trees/${commit}?recursive=1`;
  const answer = await github.json<{ tree: TreeEntry[] }>('GET', path).catch(() => undefined);
  return new Map(answer?.tree.map((entry) => [entry.path, entry]));
}

/** `before` is the file as the base has it, where that was looked up. */
function fileDiff({ filename, previous_filename: previous, status, sha, patch }: PullFile, before?: TreeEntry): string {
  const quoted = (path: string): string => JSON.stringify(path);
  const verb = status === 'copied' ? 'copy' : 'rename';
  const isUnedited = before !== undefined && before.sha === sha;
  const hasNoLines = isUnedited || (status !== 'modified' && previous === undefined && sha === EMPTY_FILE);
  const lines = [
    `diff --git ${quoted(`a/${previous ?? filename}`)} ${quoted(`b/${filename}`)}`,
    status === 'added' && 'new file mode 100644',
    status === 'removed' && 'deleted file mode 100644',
    // The same content under the same name leaves only the mode to have changed.
    isUnedited && !previous && `new mode ${before.mode === '100755' ? '100644' : '100755'}`,
    previous && `${verb} from ${quoted(previous)}\n${verb} to ${quoted(filename)}`,
    patch ?? (!hasNoLines && NO_PATCH),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

async function diffFromFiles(github: GitHub, path: string): Promise<Buffer> {
  const files: PullFile[] = [];
  for await (const file of github.list<PullFile>(`${path}/files`)) files.push(file);
  const pull = await github.json<{ changed_files: number; base?: { sha: string } }>('GET', path);
  const base = files.some(mayBeUnedited) ? await filesOfBase(github, pull.base?.sha) : undefined;
  const diffs = files.map((file) =>
    fileDiff(file, mayBeUnedited(file) ? base?.get(file.previous_filename ?? file.filename) : undefined),
  );
  const unlisted = pull.changed_files - diffs.length;
  const rest = { filename: `${unlisted} files that GitHub does not list`, status: 'modified', changes: unlisted };
  return Buffer.from(diffs.join('') + (unlisted > 0 ? fileDiff(rest) : ''));
}

export async function isReplaced(github: GitHub, { number, headSha }: PullRequest): Promise<boolean> {
  const { head } = await github.json<{ head: { sha: string } }>('GET', `${github.repository}/pulls/${number}`);
  return head.sha !== headSha;
}

/** The pull request's diff, without checking anything out. Null when a newer push has replaced the event's commit. */
export async function pullDiff(github: GitHub, pull: PullRequest): Promise<Buffer | null> {
  const path = `${github.repository}/pulls/${pull.number}`;
  const bytes = await github.bytes('GET', path, 'application/vnd.github.diff').catch((error: unknown) => {
    if (isTooLarge(error)) return diffFromFiles(github, path);
    throw error;
  });
  return (await isReplaced(github, pull)) ? null : bytes;
}
