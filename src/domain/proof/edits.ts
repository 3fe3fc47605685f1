import type { Edit } from '../documents/scoring/proof.ts';
import type { Insertion } from './sandbox.ts';

/** The text with the edit made, or why it cannot be made. A model writes `\n`, so a CRLF file is matched as well. */
export function applyEdit(text: string, edit: Edit): { text: string } | { problem: string } {
  const asInFile = (part: string): string => (text.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part);
  const old = text.includes(edit.old) ? edit.old : asInFile(edit.old);
  const start = old === '' ? -1 : text.indexOf(old);
  if (start < 0) return { problem: `the text to replace is not in ${edit.path}` };
  if (text.includes(old, start + 1)) return { problem: `the text to replace occurs more than once in ${edit.path}` };
  return { text: text.slice(0, start) + asInFile(edit.new) + text.slice(start + old.length) };
}

export function applyInsertion(text: string, insertion: Insertion): string {
  if (insertion.at === 'end') return `${text}\n${insertion.text}\n`;
  return text.replace(/^(?:#!.*\r?\n)?/, (shebang) => `${shebang}${insertion.text}\n`);
}
