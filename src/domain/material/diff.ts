// Reads line by line, because the evidence checker meets diffs in the middle of prose.
import { gitNames, pathOf, sideName, unquotePath } from './diff-paths.ts';
import type { MaterialFile, MaterialLine } from './line-format.ts';

export interface DiffFile extends MaterialFile {
  /** The name on the old side, which in a diff of two files is not marked as a rename. */
  oldPath?: string;
  special?: 'binary' | 'generated' | 'nested-repository' | 'link' | 'unreadable' | 'too-large';
}

const HUNK = /^@@ -\d{1,9}(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@ ?/;
/** Any other line inside a hunk means that the diff was damaged, as by a mailer that wraps lines. */
const MAY_FOLLOW_HUNK = /^(?:diff |Index: |Only in |```)/;
const CONTEXT_LINES = 3;
const KINDS: Record<string, MaterialLine['kind']> = { ' ': 'kept', '+': 'added', '-': 'removed' };
const SPECIAL_MODES: Record<string, DiffFile['special']> = { '160000': 'nested-repository', '120000': 'link' };

/** Applies one of the lines that git puts between `diff --git` and the first hunk. */
function readExtendedHeader(file: DiffFile, text: string): void {
  const [, verb, side, name = ''] = /^(rename|copy) (from|to) (.*)$/s.exec(text) ?? [];
  const [, lead, mode = ''] = /^(new file mode|deleted file mode|new mode|index \S+) (\d{6})$/.exec(text) ?? [];
  if (verb) {
    file.change = verb === 'copy' ? 'copied' : 'renamed';
    file[side === 'from' ? 'from' : 'path'] = unquotePath(name);
  }
  if (lead === 'new file mode') file.change = 'added';
  if (lead === 'deleted file mode') file.change = 'deleted';
  if (lead === 'new mode') file.mode = mode;
  file.special ??= /^(?:Binary files |GIT binary patch)/.test(text) ? 'binary' : SPECIAL_MODES[mode];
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
      this.readHeader(text);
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
    if (!kind || (!counted && /^(?:--- |\+\+\+ |-- ?$)/.test(text))) return undefined;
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
    const binaryPair = /^Binary files .{1,4096} differ$/.test(text) && this.place !== 'git-header';
    if (form) {
      const path = form === 'git' ? pathOf(...gitNames(names)) : unquotePath(names);
      this.file = { path, change: 'changed', lines: [], special: form === 'git' ? undefined : 'unreadable' };
      this.place = 'git-header';
    } else if (binaryPair) {
      const path = pathOf(null, text.slice(text.lastIndexOf(' and ') + 5, -' differ'.length));
      this.file = { path, change: 'changed', lines: [], special: 'binary' };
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

/** The files of a diff, one at a time. One whose lines come to over `maxChars` is marked, and keeps only the first. */
export function* readDiffFiles(diff: string, maxChars: number): Generator<DiffFile> {
  const reader = new DiffReader();
  let file: DiffFile | undefined;
  let chars = 0;
  for (const text of linesOf(diff)) {
    const line = reader.read(text);
    if (reader.file !== file) {
      if (file) yield file;
      file = reader.file;
      chars = 0;
    }
    if (!file || !line) continue;
    chars += line.text.length + 3;
    if (chars <= maxChars) file.lines.push(line);
    else file.special ??= 'too-large';
  }
  reader.end();
  if (file) yield file;
}
