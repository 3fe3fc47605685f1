// Gives each file of a review its status, and masks the secrets in those that can be shown.
import { maskSecrets } from '../../domain/mask-secrets.ts';
import type { CoverageReason } from '../../domain/material/coverage.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { isCodePath } from '../../domain/material/file-kinds.ts';
import type { Exclusions } from '../../domain/material/globs.ts';
import { hunksOf, type MaterialFile, writeMaterialFile } from '../../domain/material/line-format.ts';
import { DISMISSALS_FILE, MERGE_RULE } from '../memory/dismissals.ts';
import { type CredentialContent, holdsCredentials } from './credential-content.ts';
import { garbledKind } from './file-content.ts';
import { GeneratedFiles } from './generated.ts';
import type { Source } from './sources.ts';

export interface ShownFile {
  status: 'reviewed';
  path: string;
  /** With its secrets masked. */
  material: MaterialFile;
  /** `material` as the models see it. */
  text: string;
  bytes: number;
  /** It is not Unicode, and was read as Windows-1252. */
  isGuessed: boolean;
}

export interface LeftOutFile {
  status: 'excluded' | 'unreviewed';
  path: string;
  reason: CoverageReason;
}

export type ReviewFile = ShownFile | LeftOutFile;

/** Only these are reasons that a user would agree to. */
const NEEDS_NO_REVIEW: readonly CoverageReason[] = [
  'credentials',
  'binary',
  'generated',
  'lock-file',
  'link',
  'team-glob',
  'denials',
];
const RULE_FILE = /^\.amicus\/|(?:^|\/)\.gitattributes$/;

/** What `amicus decide` writes. To review it would make each denial cost a call. */
function holdsOnlyDenials({ path, from, lines }: DiffFile): boolean {
  if (from !== undefined) return false;
  const isRule = ({ kind, text }: DiffFile['lines'][number]): boolean =>
    kind === 'gap' || kind === 'kept' || text.trim() === MERGE_RULE.line;
  return path === DISMISSALS_FILE || (path === MERGE_RULE.path && lines.length > 0 && lines.every(isRule));
}

function show(file: DiffFile, secrets: readonly string[]): ShownFile {
  const { path, change, from, mode, isStagedOnly, isGuessed = false } = file;
  const lines = hunksOf(file.lines).flatMap((hunk) => {
    const mask = (text: string): string => maskSecrets(text, secrets, path);
    const body = hunk.filter(({ kind }) => kind !== 'gap');
    const masked = mask(body.map(({ text }) => text).join('\n')).split('\n');
    // Git cuts a hunk's heading short, and half a secret would not be recognised.
    const heading = hunk
      .filter(({ kind }) => kind === 'gap')
      .map((gap) => ({ ...gap, text: gap.text && mask(gap.text.split(/[=:"'`]|[\w+/]{40}/, 1)[0] ?? '') }));
    return [...heading, ...body.map((line, index) => ({ ...line, text: masked[index] ?? '' }))];
  });
  const material = { path, change, from, mode, isStagedOnly, lines };
  const text = writeMaterialFile(material);
  return { status: 'reviewed', path, material, text, bytes: Buffer.byteLength(text) + 1, isGuessed };
}

function leaveOut({ path }: DiffFile, reason: CoverageReason, isNamed: boolean): LeftOutFile {
  // A shell may have expanded a glob into names that the user then excludes.
  if (reason === 'user-glob') return { status: 'excluded', path, reason };
  // Code is never sent under a credential file's name or with its content, but it does not pass unread either.
  const isWanted = isNamed || (reason === 'credentials' && isCodePath(path));
  return { status: NEEDS_NO_REVIEW.includes(reason) && !isWanted ? 'excluded' : 'unreviewed', path, reason };
}

export async function* examineFiles(
  source: Source,
  credentials: CredentialContent,
  exclusions: Exclusions,
  hasIssueIn?: (path: string) => Promise<boolean>,
): AsyncGenerator<ReviewFile> {
  const generated = new GeneratedFiles(source.readTrusted);
  const reasonToLeaveOut = async (file: DiffFile, isNamed: boolean): Promise<CoverageReason | undefined> => {
    if (exclusions.byUser(file.path)) return 'user-glob';
    if (!isNamed && holdsOnlyDenials(file)) return 'denials';
    // A change to the rules is always shown, and moving a file does not excuse the edits that come with the move.
    const isRuleFile = RULE_FILE.test(file.path);
    if (!isNamed && !isRuleFile && [file.path, file.from ?? file.path].every(exclusions.byTeam)) return 'team-glob';
    if (holdsCredentials(file)) return 'credentials';
    const kind = isNamed || isRuleFile ? undefined : await generated.kindOf(file);
    // Marking a new file as generated must not clear the issues that a review has found in it.
    if (kind && !(file.change === 'added' && (await hasIssueIn?.(file.path)))) return kind;
    return file.special ?? garbledKind(file) ?? (credentials.isCopiedIn(file) ? 'credentials' : undefined);
  };
  for await (const file of source.files) {
    const isNamed = source.namedPaths.has(file.path);
    const reason = await reasonToLeaveOut(file, isNamed);
    yield reason ? leaveOut(file, reason, isNamed) : show(file, [...credentials.secrets]);
  }
}
