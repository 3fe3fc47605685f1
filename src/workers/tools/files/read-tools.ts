// read, grep and glob. They block for as long as they take, so they run in a thread of their own.
import picomatch from 'picomatch';
import { messageOf, systemCodeOf } from '../../../domain/errors.ts';
import { grepRow, readRow } from '../../../domain/evidence/excerpts.ts';
import { plural, shorten, wholeCharacters } from '../../../domain/text/plain.ts';
import { confine, kindOf, type PathScope, type ProjectPath } from '../../../store/files/path-scope.ts';
import { readInput, type ToolInputs } from '../input.ts';
import { MAX_OUTPUT_CHARS, type ToolOutput } from '../output.ts';
import { BinaryFileError, linesOf } from './lines.ts';
import { entriesOf, filesUnder } from './walk.ts';

const MAX_READ_LINES = 2000;
const MAX_LINE_CHARS = 2000;
const MAX_MATCHES = 200;
const MAX_MATCH_CHARS = 300;
const MAX_NAMES = 500;

export interface ReadRequest {
  scope: PathScope;
  name: 'read' | 'grep' | 'glob';
  input: unknown;
}

/** Takes rows until a limit is met. `more` words the last line, when some were left. */
function page(rows: Iterable<string>, maxRows: number, more: (taken: number) => string): string {
  const taken: string[] = [];
  let chars = 0;
  for (const row of rows) {
    chars += row.length + 1;
    if (taken.length === maxRows || chars > MAX_OUTPUT_CHARS) return `${taken.join('\n')}\n[${more(taken.length)}]`;
    taken.push(row);
  }
  return taken.join('\n');
}

function read(scope: PathScope, { path, offset, limit }: ToolInputs['read']): ToolOutput {
  const file = confine(scope, path);
  if (kindOf(file) === 'directory') {
    const names = entriesOf(scope, file).map(({ name, isDirectory }) => (isDirectory ? `${name}/` : name));
    return { output: page(names, MAX_NAMES, () => 'There are more: use glob.') || 'The directory is empty.' };
  }
  const first = offset || 1;
  let number = 0;
  function* numbered(): Generator<string> {
    for (const line of linesOf(file.real)) if (++number >= first) yield readRow(number, shorten(line, MAX_LINE_CHARS));
  }
  const maxRows = Math.min(limit || MAX_READ_LINES, MAX_READ_LINES);
  const output = page(numbered(), maxRows, (taken) => `The file goes on: read from offset ${first + taken}.`);
  return output ? { output, filesRead: [file.shown] } : { output: `${file.shown} has ${plural(number, 'line')}.` };
}

function* filesMatching(
  scope: PathScope,
  path: string | undefined,
  pattern: string | undefined,
): Generator<ProjectPath> {
  if (pattern?.split('/').includes('..')) throw new Error(`Refused: ${pattern} is outside the project.`);
  const start = confine(scope, path || '.');
  const matches = pattern ? picomatch(pattern, { dot: true, basename: !pattern.includes('/') }) : () => true;
  const prefixLength = start.shown ? start.shown.length + 1 : 0;
  for (const file of filesUnder(scope, start)) {
    if (matches(file.shown) || matches(file.shown.slice(prefixLength))) yield file;
  }
}

function glob(scope: PathScope, { pattern, path }: ToolInputs['glob']): ToolOutput {
  function* names(): Generator<string> {
    for (const file of filesMatching(scope, path, pattern)) yield file.shown;
  }
  return { output: page(names(), MAX_NAMES, () => 'There are more: narrow the pattern.') || 'No file matches.' };
}

function* matchesIn(file: ProjectPath, expression: RegExp): Generator<string> {
  let number = 0;
  try {
    for (const line of linesOf(file.real)) {
      number++;
      const index = line.search(expression);
      if (index < 0) continue;
      const from = line.length > MAX_MATCH_CHARS ? Math.max(0, index - MAX_MATCH_CHARS / 3) : 0;
      const excerpt = wholeCharacters(line.slice(from));
      yield grepRow(file.shown, number, shorten(excerpt, MAX_MATCH_CHARS));
    }
  } catch (error) {
    if (!(error instanceof BinaryFileError || systemCodeOf(error))) throw error;
  }
}

function grep(scope: PathScope, { pattern, path, glob, ignoreCase }: ToolInputs['grep']): ToolOutput {
  const expression = new RegExp(pattern, ignoreCase ? 'i' : '');
  const filesRead = new Set<string>();
  function* matches(): Generator<string> {
    for (const file of filesMatching(scope, path, glob)) {
      for (const row of matchesIn(file, expression)) {
        yield row;
        filesRead.add(file.shown);
      }
    }
  }
  const output = page(matches(), MAX_MATCHES, () => 'There are more: narrow the pattern or the path.');
  return { output: output || 'No line matches.', filesRead: [...filesRead] };
}

export function runReadTool({ scope, name, input }: ReadRequest): ToolOutput {
  try {
    if (name === 'read') return read(scope, readInput(name, input));
    return name === 'grep' ? grep(scope, readInput(name, input)) : glob(scope, readInput(name, input));
  } catch (error) {
    return { output: messageOf(error), isError: true };
  }
}
