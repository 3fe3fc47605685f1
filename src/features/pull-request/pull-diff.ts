import { type GitHub, GitHubError } from './github.ts';

export interface PullRequest {
  number: number;
  headSha: string;
}

interface PullDetails {
  html_url: string;
  title: string;
  body: string | null;
  head: { sha: string };
  base: { sha: string };
  changed_files: number;
}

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

/** The files of a commit, by path. GitHub lists at most 100,000, and may fail on a large tree. */
export async function treeOf(
  github: GitHub,
  commit: string,
): Promise<{ entries: Map<string, TreeEntry>; isWhole: boolean }> {
  const path = `${github.repository}/git/trees/${commit}?recursive=1`;
  const answer = await github.json<{ tree: TreeEntry[]; truncated: boolean }>('GET', path).catch(() => undefined);
  return { entries: new Map(answer?.tree.map((entry) => [entry.path, entry])), isWhole: !!answer && !answer.truncated };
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

export function pullPath(github: GitHub, number: number): string {
  return `${github.repository}/pulls/${number}`;
}

export function readPull(github: GitHub, number: number): Promise<PullDetails> {
  return github.json('GET', pullPath(github, number));
}

async function diffFromFiles(github: GitHub, number: number): Promise<Buffer> {
  const files = await github.list<PullFile>(`${pullPath(github, number)}/files`);
  const pull = await readPull(github, number);
  // A file that the tree does not list stays unreviewed.
  const base = files.some(mayBeUnedited) ? (await treeOf(github, pull.base.sha)).entries : undefined;
  const diffs = files.map((file) =>
    fileDiff(file, mayBeUnedited(file) ? base?.get(file.previous_filename ?? file.filename) : undefined),
  );
  const unlisted = pull.changed_files - diffs.length;
  const rest = { filename: `${unlisted} files that GitHub does not list`, status: 'modified', changes: unlisted };
  return Buffer.from(diffs.join('') + (unlisted > 0 ? fileDiff(rest) : ''));
}

/** The diff of the pull request's latest commit. */
export function pullDiff(github: GitHub, number: number): Promise<Buffer> {
  return github.bytes(pullPath(github, number), 'application/vnd.github.diff').catch((error: unknown) => {
    if (isTooLarge(error)) return diffFromFiles(github, number);
    throw error;
  });
}
