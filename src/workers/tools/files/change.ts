// edit and write.

import { isUtf8 } from 'node:buffer';
import { accessSync, chmodSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ToolCall } from '../../../domain/leg/message.ts';
import type { ToolPreview } from '../../../domain/leg/tools.ts';
import { MEGABYTE } from '../../../domain/units.ts';
import { makeDir, writeAtomic } from '../../../store/files/write.ts';
import { readInput, type ToolInputs } from '../input.ts';
import type { ToolOutput } from '../output.ts';
import { confine, kindOf, type PathScope, type ProjectPath } from './path-scope.ts';

const MAX_FILE_MEGABYTES = 5;
const MAX_FILE_BYTES = MAX_FILE_MEGABYTES * MEGABYTE;
const DIFF_LIMIT_MS = 200;

interface Change {
  file: ProjectPath;
  /** Null for a new file. */
  before: string | null;
  after: string;
}

function currentText(file: ProjectPath): string {
  if (kindOf(file) !== 'file') throw new Error(`${file.shown || '.'} is a directory.`);
  if (statSync(file.real).size > MAX_FILE_BYTES) throw new Error(`${file.shown} is over ${MAX_FILE_MEGABYTES} MB.`);
  const bytes = readFileSync(file.real);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${file.shown} is not UTF-8 text, so it is left alone.`);
  return bytes.toString();
}

/** `read` shows a model no carriage returns, so its text takes the line ends of the file. */
function withLineEndsOf(file: string, text: string): string {
  return file[file.indexOf('\n') - 1] === '\r' ? text.replace(/\r?\n/g, '\r\n') : text;
}

function edited(before: string, { oldText, newText, replaceAll }: ToolInputs['edit']): string {
  if (!oldText) throw new Error('oldText is empty. To create a file, use write.');
  let pieces = before.split(withLineEndsOf(before, oldText));
  if (pieces.length === 1) pieces = before.split(oldText);
  const found = pieces.length - 1;
  if (found === 0) throw new Error('oldText is not in the file. Read it again, and copy the text exactly.');
  if (found > 1 && !replaceAll) throw new Error(`oldText occurs ${found} times. Give more of it, or set replaceAll.`);
  if (found * newText.length > MAX_FILE_BYTES) throw new Error(`The result would be over ${MAX_FILE_MEGABYTES} MB.`);
  return pieces.join(withLineEndsOf(before, newText));
}

function planChange(scope: PathScope, call: ToolCall): Change {
  if (call.name === 'edit') {
    const input = readInput('edit', call.input);
    const file = confine(scope, input.path);
    const before = currentText(file);
    return { file, before, after: edited(before, input) };
  }
  const { path, content } = readInput('write', call.input);
  const file = confine(scope, path);
  const before = existsSync(file.real) ? currentText(file) : null;
  return { file, before, after: withLineEndsOf(before ?? '', content) };
}

export function applyChange(scope: PathScope, call: ToolCall): ToolOutput {
  const { file, before, after } = planChange(scope, call);
  if (before === null) {
    makeDir(dirname(file.real));
    writeAtomic(file.real, after, 0o666);
    return { output: `Created ${file.shown}.` };
  }
  // A rename would replace even a read-only file.
  accessSync(file.real, constants.W_OK);
  const { mode } = statSync(file.real);
  writeAtomic(file.real, after, mode);
  chmodSync(file.real, mode);
  return { output: `Changed ${file.shown}.` };
}

export async function previewChange(scope: PathScope, call: ToolCall): Promise<ToolPreview> {
  const { file, before, after } = planChange(scope, call);
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before ?? '', after, '', '', { context: 3, timeout: DIFF_LIMIT_MS });
  const marked = (mark: string, text: string): string[] => text.split('\n').map((line) => mark + line);
  const lines = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]) ?? [...marked('-', before ?? ''), ...marked('+', after)];
  return { kind: 'diff', title: `${before === null ? 'Create' : 'Change'} ${file.shown}`, body: lines.join('\n') };
}
