// Reads a prover's reply: a script with its fix, or the statement that the claim cannot be tested.
import { isCredentialPath } from '../credential-files.ts';
import type { Edit, ProofFile, ProofRun } from '../documents/scoring/proof.ts';
import { nonBlank } from '../json.ts';
import { jsonBlocks, withoutThinking } from '../replies/blocks.ts';
import { LooseObject } from '../replies/loose-json.ts';
import { oneLine, shorten } from '../text/plain.ts';

export interface Script {
  files: ProofFile[];
  command: string;
  fix: Edit[];
}

export type ProverReply = { script: Script } | { untestable: string } | { problem: string };

/** One reply of the prover, and the runs of its command so far. */
export interface Attempt {
  waveId: string;
  reply: ProverReply;
  runs: ProofRun[];
}

const MAX_ENTRIES = 20;
const MAX_SCRIPT_CHARS = 100_000;
const MAX_REASON_CHARS = 400;
const UNTESTABLE_KEYS = ['untestable', 'testable', 'nottestable', 'cannottest', 'cannotbetested'];
const UNTESTABLE_PROSE = /\b(?:can(?:no|['’])t (?:be tested|test)|not testable|untestable)\b/i;
const OUTSIDE = /^\/|^[a-z]:|^~\/|(?:^|\/)\.\.(?:\/|$)|\/$|^$|\p{Cc}/iu;
/** After a lone test, these endings make the command pass whatever the test does. */
const HIDES_FAILURE = /(?:\|\s*(?:tail|head|tee|cat)\b[^|&;)`\n]*|\|\|\s*(?:true|:))$/;
const NOT_THE_PROJECTS = /(?:^|\/)(?:\.git|node_modules|\.?venv)(?:\/|$)/i;

function tidyPath(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/(?<=^|\/)\.\/+/g, '')
    .replace(/\/+/g, '/');
}

/** Each entry's path, then its other fields. Undefined unless all are text. A lone entry needs no list around it. */
function rowsOf(value: unknown, keys: readonly string[]): string[][] | undefined {
  const list = value instanceof LooseObject ? (value.entries.length > 0 ? [value] : []) : (value ?? []);
  if (!Array.isArray(list)) return undefined;
  const rows = list.map((entry) =>
    ['path', ...keys].map((key) => entry instanceof LooseObject && entry.all([key]).at(-1)),
  );
  const isText = (row: unknown[]): row is string[] => row.every((field) => typeof field === 'string');
  return rows.every(isText) ? rows.map(([path = '', ...rest]) => [tidyPath(path), ...rest]) : undefined;
}

function problemOf(script: Script): string | undefined {
  const { files, fix, command } = script;
  if (files.length + fix.length > MAX_ENTRIES || JSON.stringify(script).length > MAX_SCRIPT_CHARS) {
    return `The script is over the limit of ${MAX_ENTRIES} files and edits, or ${MAX_SCRIPT_CHARS} characters.`;
  }
  if (command.includes('\0')) return 'The command holds a NUL character.';
  const ending = /pipefail|[;\n]/.test(command.trim()) ? undefined : HIDES_FAILURE.exec(command.trim())?.[0];
  if (ending) return `The command ends with ${JSON.stringify(shorten(ending, 80))}, which hides the test's exit code.`;
  for (const { path } of [...files, ...fix]) {
    const name = JSON.stringify(shorten(path, 200));
    if (OUTSIDE.test(path)) return `${name} is not a file's path from the root of the project.`;
    if (NOT_THE_PROJECTS.test(path) || isCredentialPath(path)) return `${name} is not a file that a proof may write.`;
  }
  const touched = fix.find((edit) => files.some(({ path }) => path.toLowerCase() === edit.path.toLowerCase()));
  return touched && `The fix edits ${touched.path}, which is part of the script.`;
}

function commandOf(block: LooseObject): string | undefined {
  return nonBlank(block.first(['command']).at(-1));
}

function readScript(block: LooseObject): ProverReply {
  const command = commandOf(block);
  const files = rowsOf(block.first(['files']).at(-1), ['content']);
  const edits = rowsOf(block.first(['fix']).at(-1), ['old', 'new']);
  if (!command) return { problem: 'The reply has no "command" that is one string.' };
  if (!files) return { problem: '"files" is not a list of { "path", "content" }.' };
  if (!edits) return { problem: '"fix" is not a list of { "path", "old", "new" }.' };
  const script = {
    files: files.map(([path = '', content = '']) => ({ path, content })),
    command,
    fix: edits.flatMap(([path = '', old = '', next = '']) => (old === next ? [] : { path, old, new: next })),
  };
  const problem = problemOf(script);
  return problem ? { problem } : { script };
}

export function readProverReply(reply: string): ProverReply {
  const text = withoutThinking(reply);
  const block = jsonBlocks(text)
    .flatMap(({ value, isFragment }) => (value instanceof LooseObject && !isFragment ? value : []))
    .findLast((each) => each.has(['command', 'files', ...UNTESTABLE_KEYS]));
  const untestable = (why: string): ProverReply => ({ untestable: shorten(oneLine(why), MAX_REASON_CHARS) });
  if (block && (commandOf(block) || !block.has(UNTESTABLE_KEYS))) return readScript(block);
  if (block) return untestable(block.entries.map(({ value }) => nonBlank(value)).find(Boolean) ?? 'It gave no reason.');
  if (UNTESTABLE_PROSE.test(text) && !text.includes('"command"')) return untestable(text);
  return { problem: 'The reply has no whole JSON block with a "command".' };
}
