import { isCredentialPath } from '../../domain/credential-files.ts';
import type { Note } from '../../domain/documents/note.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { quotePath } from '../../domain/material/line-format.ts';
import { plural } from '../../domain/text/plain.ts';

const REASONS = {
  credentials: 'credentials',
  binary: 'binary',
  generated: 'generated',
  'lock-file': 'lock file',
  'nested-repository': 'nested repository',
  link: 'symbolic link',
  unreadable: 'could not be read',
  'too-large': 'over the size cap',
};

export interface Omission {
  path: string;
  reason: keyof typeof REASONS;
}

const MAX_NAMED = 40;

const LOCK_FILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(?:work\.)?sum|Package\.resolved)$|\.(?:lock|lockb|lockfile|lock\.json|lock\.hcl)$/;
const GENERATED_DIRECTORY =
  /(?:^|\/)(?:node_modules|bower_components|dist|\.next|\.nuxt|\.venv|\.yarn|__pycache__|__generated__|amicus_sessions)\//;
const GENERATED_FILE =
  /\.(?:min\.(?:m?js|css)|(?:[cm]?js|css|d\.ts)\.map|pb\.(?:go|cc|h)|generated\.\w+)$|_pb2(?:_grpc)?\.py$/;
const GENERATED_MARK = /^[\s/*#;<!-]{1,16}(?:@generated\b|auto-generated\b|Code generated .{1,200} DO NOT EDIT)/;
const MARK_WITHIN_LINES = 5;

/** What a path alone rules out. A generated directory is one omission, however many files it holds. */
export function omissionByPath(path: string): Omission | undefined {
  const directory = GENERATED_DIRECTORY.exec(path);
  if (directory) return { path: path.slice(0, directory.index + directory[0].length), reason: 'generated' };
  if (isCredentialPath(path)) return { path, reason: 'credentials' };
  if (LOCK_FILE.test(path)) return { path, reason: 'lock-file' };
  return GENERATED_FILE.test(path) ? { path, reason: 'generated' } : undefined;
}

export function holdsCredentials({ path, from, oldPath }: DiffFile): boolean {
  return [path, from, oldPath].some((name) => name !== undefined && isCredentialPath(name));
}

/** A change that adds the mark to a written file does not excuse that file from review. */
function isMarkedGenerated({ change, lines }: DiffFile): boolean {
  return lines
    .slice(0, MARK_WITHIN_LINES + 1)
    .filter(({ kind, number = Infinity }) => number <= MARK_WITHIN_LINES && (kind === 'kept' || change === 'added'))
    .some(({ text }) => GENERATED_MARK.test(text));
}

export function omissionOf(file: DiffFile): Omission | undefined {
  const reason = holdsCredentials(file) ? 'credentials' : isMarkedGenerated(file) ? 'generated' : file.special;
  return omissionByPath(file.path) ?? (reason && { path: file.path, reason });
}

/** Whether the file deserved a review and did not get one. */
export function isLoss({ reason }: Omission): boolean {
  return reason === 'too-large' || reason === 'unreadable';
}

export function listOmissions(omissions: readonly Omission[]): string {
  const named = omissions.slice(0, MAX_NAMED).map(({ path, reason }) => `${quotePath(path)} (${REASONS[reason]})`);
  const rest = omissions.length - named.length;
  return `${named.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

export function omissionNotes(omissions: readonly Omission[], maxBytes: number): Note[] {
  const lost = omissions.filter(isLoss);
  const withheld = omissions.filter((omission) => !isLoss(omission));
  const truncated: Note = {
    kind: 'degrade',
    channel: 'material-truncated',
    what: `${plural(lost.length, 'file')} went unreviewed`,
    why: listOmissions(lost),
    effect: 'The gate cannot pass',
    remedy: lost.some(({ reason }) => reason === 'too-large')
      ? `review them by path, or raise --max-bytes from ${maxBytes}`
      : 'check that the files are readable, and that the diff is whole and has two sides',
    data: { omissions: lost },
  };
  const omitted: Note = {
    kind: 'info',
    channel: 'material-omitted',
    what: `Left out ${plural(withheld.length, 'path')}`,
    why: listOmissions(withheld),
    effect: 'No model sees their content',
    data: { omissions: withheld },
  };
  return [...(lost.length > 0 ? [truncated] : []), ...(withheld.length > 0 ? [omitted] : [])];
}
