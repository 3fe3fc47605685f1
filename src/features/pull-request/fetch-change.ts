// Reads all that a review needs of a pull request through the API, so that nothing is checked out.
import { isCredentialPath } from '../../domain/credential-files.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import type { FetchedChange } from '../review/sources.ts';
import { type ReadTrustedFile, trustedText } from '../review/trusted-files.ts';
import { type GitHub, unless } from './github.ts';
import { type PullRequest, pullDiff, pullPath, readPull, treeOf } from './pull-diff.ts';

/** Each costs a request, and a workflow's token has 1,000 an hour. */
const MAX_HEAD_FILES = 300;

interface Content {
  type?: string;
  path: string;
  size: number;
  content?: string;
}

/** Each file is fetched once. `mayExist` saves the request for a path that is known to be missing. */
function filesAt(github: GitHub, commit: string, mayExist: (path: string) => boolean): ReadTrustedFile {
  const read = async (path: string): Promise<string | undefined> => {
    const address = `${github.repository}/contents/${path.split('/').map(encodeURIComponent).join('/')}?ref=${commit}`;
    const file = await unless([404], github.json<Content>('GET', address));
    // GitHub follows a link inside the repository, and answers with the file that it leads to.
    if (file?.type !== 'file' || isCredentialPath(file.path)) return undefined;
    return trustedText(Buffer.from(file.content ?? '', 'base64'), file.size);
  };
  const texts = new Map<string, Promise<string | undefined>>();
  return async (path) => {
    if (!texts.has(path) && !isCredentialPath(path) && mayExist(path)) texts.set(path, read(path));
    return texts.get(path);
  };
}

async function filesOfBase(github: GitHub, commit: string): Promise<ReadTrustedFile> {
  const { entries, isWhole } = await treeOf(github, commit);
  return filesAt(github, commit, (path) => !isWhole || entries.has(path));
}

async function commitMessagesOf(github: GitHub, number: number): Promise<string> {
  type Commit = { commit: { message: string }; parents: unknown[] };
  const commits = await unless([404], github.list<Commit>(`${pullPath(github, number)}/commits`));
  return paragraphs(...(commits ?? []).map(({ commit, parents }) => parents.length < 2 && commit.message.trim()));
}

/** Null when a newer push has replaced the commit. */
export async function fetchChange(github: GitHub, pull: PullRequest): Promise<FetchedChange | null> {
  const diff = await pullDiff(github, pull.number);
  // After the diff, which GitHub gives only for the latest commit.
  const { head, base, title, body } = await readPull(github, pull.number);
  if (head.sha !== pull.headSha) return null;
  let headFiles = 0;
  return {
    diff,
    name: `pull request ${pull.number} @ ${head.sha.slice(0, 7)}`,
    description: paragraphs(title, body),
    commitMessages: await commitMessagesOf(github, pull.number),
    readTrusted: await filesOfBase(github, base.sha),
    readProposed: filesAt(github, head.sha, () => ++headFiles <= MAX_HEAD_FILES),
  };
}
