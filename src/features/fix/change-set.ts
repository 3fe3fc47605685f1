// Gathers the changes of several fixes in memory. A fix goes in whole or not at all, and so does the set when written.
import { accessSync, constants, existsSync, rmSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { groupBy } from '../../domain/collections.ts';
import type { ProofFile } from '../../domain/documents/scoring/proof.ts';
import type { IssueFix } from '../../domain/fixes.ts';
import { isWritableDir } from '../../store/files/inspect.ts';
import { confine, type PathScope, type ProjectPath, pathScopeOf } from '../../store/files/path-scope.ts';
import { currentText, writeProjectText } from '../../store/files/project-text.ts';
import { applySplices, overlaps, type Splice, splicesFor } from './splices.ts';

interface FileChange {
  issue: string;
  file: ProjectPath;
  /** Null for a new file. */
  before: string | null;
  splice: Splice;
}

interface FileResult extends Pick<FileChange, 'file' | 'before'> {
  after: string;
}

function isScript(text: string): boolean {
  return text.startsWith('#!');
}

/** As git writes a name in a patch. */
function patchName(name: string): string {
  return /["\\\t\n]/.test(name) ? JSON.stringify(name) : name;
}

export class ChangeSet {
  private readonly root: string;
  private readonly scope: PathScope;
  private readonly changes: FileChange[] = [];

  /** A fix names its files from `root`, the repository's, and may touch only those in `project`. */
  constructor(root: string, project: string) {
    this.root = root;
    this.scope = pathScopeOf(project);
  }

  private reach(path: string): ProjectPath {
    const absolute = resolve(this.root, path);
    // A seat's tools name files from the project, which may lie below the root.
    const isFromProject = !existsSync(absolute) && existsSync(resolve(this.scope.root, path));
    const file = confine(this.scope, isFromProject ? path : relative(this.scope.root, absolute));
    if (!isWritableDir(dirname(file.real))) throw new Error(`${path} is in a directory that cannot be written to.`);
    return { real: file.real, shown: relative(this.root, file.real).replaceAll(sep, '/') };
  }

  /** Gives the paths that it changes. Throws the reason, and adds nothing, if any part does not fit. */
  add(
    issue: string,
    { edits, newFiles }: { edits: IssueFix['edits']; newFiles: readonly ProofFile[] },
    reviewedText: (path: string) => string | undefined,
  ): string[] {
    const located = edits.map((edit) => ({ edit, file: this.reach(edit.path) }));
    const edited = [...groupBy(located, ({ file }) => file.real).values()].flatMap((group): FileChange[] => {
      const { file } = group[0] as (typeof located)[number];
      const before = currentText(file);
      accessSync(file.real, constants.W_OK);
      const own = group.map(({ edit }) => edit);
      return splicesFor(before, own, reviewedText(file.shown)).map((splice) => ({ issue, file, before, splice }));
    });
    const created = newFiles.flatMap(({ path, content }): FileChange[] => {
      const file = this.reach(path);
      if (!existsSync(file.real)) return [{ issue, file, before: null, splice: { start: 0, end: 1, text: content } }];
      if (currentText(file) !== content) throw new Error(`Its test would overwrite ${path}.`);
      return [];
    });
    const fresh = [...edited, ...created].filter(({ file, splice }) => {
      const clash = this.changes.find((other) => other.file.real === file.real && overlaps(other.splice, splice));
      // Two issues can have the very same fix.
      if (!clash || isDeepStrictEqual(clash.splice, splice)) return !clash;
      throw new Error(
        `It overlaps the fix of ${clash.issue} in ${file.shown}. To choose this one, name it without that one.`,
      );
    });
    this.changes.push(...fresh);
    return [...new Set(edited.map(({ file }) => file.shown))];
  }

  private results(): FileResult[] {
    return [...groupBy(this.changes, ({ file }) => file.real).values()].flatMap((changes) => {
      const { file, before } = changes[0] as FileChange;
      const splices = changes.map(({ splice }) => splice);
      const after = applySplices(before ?? '', splices);
      return after === before ? [] : { file, before, after };
    });
  }

  patch(): string {
    const patches = this.results().map(({ file, before, after }) => {
      const [from, to] = [patchName(`a/${file.shown}`), patchName(`b/${file.shown}`)];
      const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
      const hunks = createTwoFilesPatch('a', 'b', before ?? '', after, undefined, undefined, options);
      const mode = `new file mode ${isScript(after) ? '100755' : '100644'}`;
      const tab = file.shown.includes(' ') ? '\t' : '';
      const source = before === null ? [mode, '--- /dev/null'] : [`--- ${from}${tab}`];
      return [`diff --git ${from} ${to}`, ...source, `+++ ${to}${tab}`, ...hunks.split('\n').slice(2)].join('\n');
    });
    return patches.join('');
  }

  /** Writes the files and then calls `record`. If either fails, the files are put back. */
  async write(record: () => Promise<unknown>): Promise<void> {
    const written: FileResult[] = [];
    try {
      for (const result of this.results()) {
        writeProjectText(result.file, result.after, isScript(result.after) ? 0o777 : 0o666);
        written.push(result);
      }
      await record();
    } catch (error) {
      for (const { file, before } of written) {
        if (before === null) rmSync(file.real, { force: true });
        else writeProjectText(file, before);
      }
      throw error;
    }
  }
}
