// Adds a proof's files and edits to a throwaway copy, and notices what its command changes.
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { systemCodeOf } from '../../domain/errors.ts';
import { applyEdit, applyInsertion } from '../../domain/proof/edits.ts';
import type { CopyChanges } from '../../domain/proof/sandbox.ts';
import { pathWithin } from '../files/inspect.ts';

/** Whether the path, or else its nearest parent that exists, is in the copy once links are followed. */
function staysInside(copy: string, path: string): boolean {
  return existsSync(path) ? pathWithin(copy, realpathSync.native(path)) != null : staysInside(copy, dirname(path));
}

function existingFile(copy: string, path: string): string | undefined {
  const file = resolve(copy, path);
  return existsSync(file) && staysInside(copy, file) && statSync(file).isFile() ? file : undefined;
}

function change(copy: string, { files, edits, insertions }: CopyChanges): string | undefined {
  for (const edit of edits) {
    const file = existingFile(copy, edit.path);
    if (!file) return `the fix edits ${edit.path}, which is not a file of the project`;
    const edited = applyEdit(readFileSync(file, 'utf8'), edit);
    if ('problem' in edited) return edited.problem;
    writeFileSync(file, edited.text);
  }
  for (const insertion of insertions) {
    const file = existingFile(copy, insertion.path);
    if (file) writeFileSync(file, applyInsertion(readFileSync(file, 'utf8'), insertion));
  }
  // The files come last, so that no edit reaches one of them under another name.
  for (const { path, content } of files) {
    const file = resolve(copy, path);
    if (!staysInside(copy, file)) return `${path} is outside the project`;
    if (lstatSync(file, { throwIfNoEntry: false })) return `${path} already exists, and a script's files must be new`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { flag: 'wx', mode: content.startsWith('#!') ? 0o777 : 0o666 });
  }
  return undefined;
}

/** Makes the changes, or says why they do not fit. `copy` has its links resolved. */
export function changeCopy(copy: string, changes: CopyChanges): string | undefined {
  try {
    return change(copy, changes);
  } catch (error) {
    const code = systemCodeOf(error) ?? '';
    if (!['ENOTDIR', 'EEXIST', 'ENAMETOOLONG', 'EINVAL', 'ENOENT'].includes(code)) throw error;
    return `one of the paths cannot be a file's (${code})`;
  }
}

/** Returns a function that names the first of these files to have changed or gone since. */
export function watchFiles(copy: string, paths: readonly string[]): () => string | undefined {
  const before = paths.flatMap((path) => {
    const file = existingFile(copy, path);
    return file ? { path, bytes: readFileSync(file) } : [];
  });
  const isSame = ({ path, bytes }: (typeof before)[number]): boolean => {
    const file = existingFile(copy, path);
    try {
      return file !== undefined && statSync(file).size === bytes.length && readFileSync(file).equals(bytes);
    } catch {
      // The command has made it unreadable.
      return false;
    }
  };
  return () => before.find((file) => !isSame(file))?.path;
}
