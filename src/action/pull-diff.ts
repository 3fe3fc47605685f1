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

function fileDiff({ filename, previous_filename: previous, status, changes, sha, patch }: PullFile): string {
  const quoted = (path: string): string => JSON.stringify(path);
  const verb = status === 'copied' ? 'copy' : 'rename';
  // GitHub counts no changes in a file that is too large or that it takes for binary.
  const hasNoLines = changes === 0 && (previous !== undefined || (status !== 'modified' && sha === EMPTY_FILE));
  const lines = [
    `diff --git ${quoted(`a/${previous ?? filename}`)} ${quoted(`b/${filename}`)}`,
    status === 'added' && 'new file mode 100644',
    status === 'removed' && 'deleted file mode 100644',
    previous && `${verb} from ${quoted(previous)}\n${verb} to ${quoted(filename)}`,
    patch ?? (!hasNoLines && NO_PATCH),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

async function diffFromFiles(github: GitHub, path: string): Promise<Buffer> {
  const diffs: string[] = [];
  for await (const file of github.list<PullFile>(`${path}/files`)) diffs.push(fileDiff(file));
  const unlisted = (await github.json<{ changed_files: number }>('GET', path)).changed_files - diffs.length;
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
