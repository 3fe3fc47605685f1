// Reads line by line, because the evidence checker meets diffs in the middle of prose.
import type { CoverageReason } from './coverage.ts';
import { gitNames, pathOf, sideName, unquotePath } from './diff-paths.ts';
import type { MaterialFile, MaterialLine } from './line-format.ts';

export interface DiffFile extends MaterialFile {
  /** The name on the old side, which in a diff of two files is not marked as a rename. */
  oldPath?: string;
  /** Why `lines` do not hold the file's change. */
  special?: CoverageReason;
  /** Git's ids of the old and the new content. */
  blobs?: [string, string];
  /** Some of its lines are not Unicode, and were read as Windows-1252. */
  isGuessed?: boolean;
}

const HUNK = /^@@ -\d{1,9}(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@ ?/;
/** Any other line inside a hunk means that the diff was damaged, as by a mailer that wraps lines. */
const MAY_FOLLOW_HUNK = /^(?:diff |Index: |Only in |```)/;
/** What may come after a hunk's last line, and only looks like one more: a header, a signature or a --stat line. */
const ENDS_HUNK = /^(?:--- |\+\+\+ |---?\s*$| \S.{0,4096} \|\s+(?:\d+ ?[+-]*|Bin\b.*)\s*$| \d+ files? changed\b)/;
const SUBMODULE_LINE = /^Subproject commit ([0-9a-f]{40,64})(?:-dirty)?\s*$/;
/** The id of no content, and those of an empty file in SHA-1 and SHA-256. */
const EMPTY_BLOB = /^(?:0+$|e69de29|473a0f4)/;
const CONTEXT_LINES = 3;
const KINDS: Record<string, MaterialLine['kind']> = { ' ': 'kept', '+': 'added', '-': 'removed' };
const SPECIAL_MODES: Record<string, DiffFile['special']> = { '160000': 'nested-repository', '120000': 'link' };

/** Applies one of the lines that git puts between `diff --git` and the first hunk. */
function readExtendedHeader(file: DiffFile, text: string): void {
  const [, verb, side, name = ''] = /^(rename|copy) (from|to) (.*)$/s.exec(text) ?? [];
  const [, lead, mode = ''] = /^(new file mode|deleted file mode|new mode|index \S+) (\d{6})$/.exec(text) ?? [];
  const [, before, after] = /^index ([0-9a-f]+)\.\.([0-9a-f]+)/.exec(text) ?? [];
  if (before && after) file.blobs = [before, after];
  if (verb) {
    file.change = verb === 'copy' ? 'copied' : 'renamed';
    file[side === 'from' ? 'from' : 'path'] = unquotePath(name);
  }
  if (lead === 'new file mode') file.change = 'added';
  if (lead === 'deleted file mode') file.change = 'deleted';
  if (lead === 'new mode') file.mode = mode;
  file.special ??= /^(?:Binary files |GIT binary patch)/.test(text) ? 'binary' : SPECIAL_MODES[mode];
}

/** A line by which diff, git or Mercurial says that a file differs, and does not show how. */
function fileWithoutLines(text: string): DiffFile | undefined {
  const file = (name: string, special: CoverageReason): DiffFile => {
    return { path: pathOf(null, unquotePath(name)), change: 'changed', lines: [], special };
  };
  const binary = /^Binary files (.{1,4096}) and (.{1,4096}) differ$|^Binary file (.{1,4096}) has changed$/.exec(text);
  if (binary) return file((binary[2] === '/dev/null' ? binary[1] : (binary[2] ?? binary[3])) ?? '', 'binary');
  const [, directory, name] = /^Only in (\S{1,4096}?)\/?: (.+)$/.exec(text) ?? [];
  if (name) return file(`${directory}/${name}`, 'no-patch');
  const submodule = /^Submodule (.{1,4096}?) (?:[0-9a-f]{7,64}\.{2,3}[0-9a-f]{7,64}\b|contains \w+ content$)/.exec(
    text,
  );
  return submodule?.[1] ? file(submodule[1], 'nested-repository') : undefined;
}

/** The commits that a submodule pointed to before and after, where it existed. */
export function submoduleCommits({ lines }: DiffFile): { before?: string; after?: string } {
  const commitIn = (kind: MaterialLine['kind']): string | undefined =>
    SUBMODULE_LINE.exec(lines.find((line) => line.kind === kind)?.text ?? '')?.[1];
  return { before: commitIn('removed'), after: commitIn('added') };
}

export class DiffReader {
  /** The file that the latest line belongs to. Its `lines` are left for the caller to fill. */
  file: DiffFile | undefined;
  private place: 'outside' | 'git-header' | 'hunk' = 'outside';
  private previous = '';
  private oldLeft = 0;
  private newLeft = 0;
  private nextNumber = 0;
  private hunkHasChange = false;

  /** Gives nothing for a line outside every hunk. */
  read(text: string): MaterialLine | undefined {
    const line = this.readHunkLine(text) ?? this.readHunkStart(text);
    if (!line && !text.startsWith('\\')) {
      if (this.file && this.isMidHunk() && !MAY_FOLLOW_HUNK.test(text)) this.file.special = 'unreadable';
      // A terminal pads the lines that are copied from it.
      this.readHeader(text.trimEnd());
    }
    this.previous = line ? '' : text;
    return line;
  }

  /** A hunk that lacks only its last lines of context has more likely lost blank lines to an editor than been cut. */
  end(): void {
    const lacksOnlyContext = this.hunkHasChange && this.oldLeft === this.newLeft && this.oldLeft <= CONTEXT_LINES;
    const isCut = (this.isMidHunk() && !lacksOnlyContext) || this.previous.startsWith('+++ ');
    if (this.file && isCut) this.file.special = 'unreadable';
  }

  private isMidHunk(): boolean {
    return this.place === 'hunk' && (this.oldLeft > 0 || this.newLeft > 0);
  }

  private readHunkLine(text: string): MaterialLine | undefined {
    if (this.place !== 'hunk') return undefined;
    const counted = this.isMidHunk();
    // Editors strip the space from a blank line, and a diff written by hand often counts too few lines.
    const kind = KINDS[text[0] ?? (counted ? ' ' : '')];
    if (!kind || (!counted && ENDS_HUNK.test(text))) return undefined;
    this.hunkHasChange ||= kind !== 'kept';
    if (kind !== 'added') this.oldLeft--;
    if (kind === 'removed') return { kind, text: text.slice(1) };
    this.newLeft--;
    return { kind, text: text.slice(1), number: this.nextNumber++ };
  }

  private readHunkStart(text: string): MaterialLine | undefined {
    const [header, oldCount = 1, newStart, newCount = 1] = HUNK.exec(text) ?? [];
    if (header === undefined || !this.file) return undefined;
    this.place = 'hunk';
    this.hunkHasChange = false;
    this.oldLeft = Number(oldCount);
    this.newLeft = Number(newCount);
    this.nextNumber = Number(newStart);
    return { kind: 'gap', text: text.slice(header.length) };
  }

  private readHeader(text: string): void {
    const [, form, names = ''] = /^diff --(git|cc|combined) (.*)$/s.exec(text) ?? [];
    const isBinaryInHeader = this.place === 'git-header' && text.startsWith('Binary ');
    const unshown = isBinaryInHeader ? undefined : fileWithoutLines(text);
    if (form) {
      const path = form === 'git' ? pathOf(...gitNames(names)) : unquotePath(names);
      this.file = { path, change: 'changed', lines: [], special: form === 'git' ? undefined : 'unreadable' };
      this.place = 'git-header';
    } else if (unshown) {
      this.file = unshown;
      this.place = 'outside';
    } else if (text.startsWith('+++ ') && this.previous.startsWith('--- ')) this.readSides(text);
    else if (this.place === 'git-header' && this.file) readExtendedHeader(this.file, text);
    else this.place = 'outside';
  }

  private readSides(text: string): void {
    const before = sideName(this.previous);
    const after = sideName(text);
    const known = this.place === 'git-header' ? this.file : undefined;
    const change = before === null ? 'added' : after === null ? 'deleted' : 'changed';
    this.file = known ?? { path: pathOf(before, after), change, lines: [] };
    this.file.oldPath = before ?? undefined;
    this.place = 'outside';
  }
}

/** Splits lazily, since a text of many megabytes may be all short lines. */
export function* linesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    yield text.slice(start, end > start && text[end - 1] === '\r' ? end - 1 : end);
    start = end + 1;
  }
}

/** Git prints no mode for a submodule that is only edited, and a diff may be cut between a header and its hunks. */
function finished(file: DiffFile): DiffFile {
  const { lines, blobs = [], change, mode } = file;
  const isSubmodule = lines.length > 1 && lines.every(({ kind, text }) => kind === 'gap' || SUBMODULE_LINE.test(text));
  const promisesLines = blobs.some((id) => !EMPTY_BLOB.test(id)) || (change === 'changed' && !mode);
  if (isSubmodule) file.special ??= 'nested-repository';
  if (lines.length === 0 && promisesLines) file.special ??= 'unreadable';
  return file;
}

/** The files of a diff, one at a time. One whose lines come to over `maxChars` is marked, and keeps only the first. */
export function* readDiffFiles(
  { text: diff, guessedLines }: { text: string; guessedLines?: ReadonlySet<number> },
  maxChars: number,
): Generator<DiffFile> {
  const reader = new DiffReader();
  let file: DiffFile | undefined;
  let chars = 0;
  let index = -1;
  for (const text of linesOf(diff)) {
    const line = reader.read(text);
    index++;
    if (reader.file !== file) {
      if (file) yield finished(file);
      file = reader.file;
      chars = 0;
    }
    if (!file || !line) continue;
    if (line.kind !== 'gap' && guessedLines?.has(index)) file.isGuessed = true;
    chars += line.text.length + 3;
    if (chars <= maxChars) file.lines.push(line);
    else file.special ??= 'too-large';
  }
  reader.end();
  if (file) yield finished(file);
}
