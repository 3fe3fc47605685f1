import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { badArgs } from '../../domain/errors.ts';
import { parseJson } from '../../domain/json.ts';
import { MAX_JSON_BYTES, readUserText } from './user-file.ts';

function parseLeniently(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw badArgs(`${name} is not valid JSON at line ${line}: ${problem.toLowerCase()}.`, 'Fix that line.');
}

/** JSON as people write it, with comments and trailing commas. An error starts with `name`, and names the line. */
export function parseUserJson(text: string, name: string): unknown {
  try {
    // The lenient parser is much the slower.
    return parseJson(text) ?? parseLeniently(text, name);
  } catch (error) {
    if (error instanceof RangeError) throw badArgs(`${name} is nested too deeply.`, 'Check the file.');
    throw error;
  }
}

/** The file may have any encoding. */
export function readUserJson(path: string, what: string): unknown {
  return parseUserJson(readUserText(path, what, MAX_JSON_BYTES), `${what} ${path}`);
}
