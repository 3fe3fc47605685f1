// Adds a proof's files and edits to a throwaway copy.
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

function change(copy: string, { files, edits, insertions }: CopyChanges): string | undefined {
  const existingFile = (path: string): string | undefined => {
    const file = resolve(copy, path);
    return existsSync(file) && staysInside(copy, file) && statSync(file).isFile() ? file : undefined;
  };
  for (const edit of edits) {
    const file = existingFile(edit.path);
    if (!file) return `the fix edits ${edit.path}, which is not a file of the project`;
    const edited = applyEdit(readFileSync(file, 'utf8'), edit);
    if ('problem' in edited) return edited.problem;
    writeFileSync(file, edited.text);
  }
  for (const insertion of insertions) {
    const file = existingFile(insertion.path);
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
