// edit and write.

import { existsSync } from 'node:fs';
import type { ToolCall } from '../../../domain/leg/message.ts';
import type { ToolPreview } from '../../../domain/leg/tools.ts';
import { confine, type PathScope, type ProjectPath } from '../../../store/files/path-scope.ts';
import {
  currentText,
  MAX_FILE_BYTES,
  MAX_FILE_MEGABYTES,
  withLineEndsOf,
  writeProjectText,
} from '../../../store/files/project-text.ts';
import { readInput, type ToolInputs } from '../input.ts';
import type { ToolOutput } from '../output.ts';

const DIFF_LIMIT_MS = 200;

interface Change {
  file: ProjectPath;
  /** Null for a new file. */
  before: string | null;
  after: string;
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

/** The change that the user was last asked about. It has no `change` when the preview said that the call would fail. */
export interface Shown {
  change?: Change;
}

/** With `shown`, it writes only if the file is still as the user saw it. */
export function applyChange(scope: PathScope, call: ToolCall, shown?: Shown): ToolOutput {
  const { file, before, after } = planChange(scope, call);
  if (shown && (shown.change?.file.real !== file.real || shown.change.before !== before)) {
    return {
      output: `${file.shown} changed while you were being asked, so that diff was not applied.`,
      outdated: true,
    };
  }
  writeProjectText(file, after);
  return { output: `${before === null ? 'Created' : 'Changed'} ${file.shown}.` };
}

export async function previewChange(scope: PathScope, call: ToolCall, shown: Shown): Promise<ToolPreview> {
  shown.change = planChange(scope, call);
  const { file, before, after } = shown.change;
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before ?? '', after, '', '', { context: 3, timeout: DIFF_LIMIT_MS });
  const marked = (mark: string, text: string): string[] => text.split('\n').map((line) => mark + line);
  const lines = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]) ?? [...marked('-', before ?? ''), ...marked('+', after)];
  return { kind: 'diff', title: `${before === null ? 'Create' : 'Change'} ${file.shown}`, body: lines.join('\n') };
}
