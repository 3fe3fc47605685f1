import { dirname, join } from 'node:path';
import type { Dismissal } from '../../domain/documents/scoring/issue-history.ts';
import { badArgs } from '../../domain/errors.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { isFile, pathExists, realPath } from '../../store/files/inspect.ts';
import { appendJsonLines } from '../../store/files/jsonl.ts';
import { readBytesIfPresent } from '../../store/files/read.ts';
import { makeDir, makePrivateDir, writeAtomic } from '../../store/files/write.ts';
import { reviewMemoryDir } from '../../store/paths.ts';
import { parseLines } from './dismissal-lines.ts';
import { DISMISSALS_FILE, idOf, MERGE_RULE, type OwnDecision, ownDecisionsPath } from './dismissals.ts';

const SHARED_FILE = 0o644;

/** The repository may be anyone's, so a link in it must not lead a write elsewhere. */
function readOwnFile(root: string, name: string): string {
  const path = join(root, name);
  if ([dirname(path), path].some((each) => pathExists(each) && realPath(each) !== each)) {
    throw badArgs(
      `${name} is behind a symbolic link.`,
      'Replace the link with a real file or directory, and decide again.',
    );
  }
  if (isFile(dirname(path)) || (pathExists(path) && !isFile(path))) {
    throw badArgs(`${name} cannot be a file in ${root}.`, 'Move what stands in its way, and decide again.');
  }
  const bytes = readBytesIfPresent(path);
  const text = bytes ? decodeText(bytes) : '';
  if (text === null) throw badArgs(`${path} is not text.`, 'Restore or delete it, and decide again.');
  return text;
}

/** Adds denials to the team's file and takes others out. Lines that cannot be read are kept. Returns whether it changed. */
export function changeDismissals(
  root: string,
  add: readonly Dismissal[],
  isLifted: (dismissal: Dismissal) => boolean,
): boolean {
  const lines = parseLines(readOwnFile(root, DISMISSALS_FILE));
  const lifted = lines.flatMap(({ dismissal }) => (dismissal && isLifted(dismissal) ? dismissal : []));
  if (add.length + lifted.length === 0) return false;
  const attributes = readOwnFile(root, MERGE_RULE.path);
  const kept = lines.filter(({ dismissal }) => !dismissal || !lifted.includes(dismissal)).map(({ text }) => text);
  makePrivateDir(reviewMemoryDir());
  appendJsonLines(ownDecisionsPath(root), [
    ...lifted.map((each): OwnDecision => ({ id: idOf(each), action: 'cleared' })),
    ...add.map((each): OwnDecision => ({ id: idOf(each), action: 'denied' })),
  ]);
  makeDir(dirname(join(root, DISMISSALS_FILE)));
  const sorted = [...new Set([...kept, ...add.map((each) => JSON.stringify(each))])].sort();
  writeAtomic(join(root, DISMISSALS_FILE), sorted.map((line) => `${line}\n`).join(''), SHARED_FILE);
  if (!attributes.includes(MERGE_RULE.line)) {
    writeAtomic(
      join(root, MERGE_RULE.path),
      `${attributes.replace(/[^\n]$/, '$&\n')}${MERGE_RULE.line}\n`,
      SHARED_FILE,
    );
  }
  return true;
}
