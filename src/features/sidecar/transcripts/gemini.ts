// Gemini CLI's conversations. The format is not ours, so no field is taken on trust.
import { basename, join } from 'node:path';
import { fieldsOf, parseJson } from '../../../domain/json.ts';
import { readTextIfPresent } from '../../../store/files/read.ts';
import { geminiDir } from '../../../store/paths.ts';
import { backwardRecords } from './backward-lines.ts';
import { firstRecord, namesIn, newestFirst, pathsOf } from './files.ts';
import { type Block, blocksText, type ContextEntry, timeOf } from './turns.ts';

type ChatRecord = Record<string, unknown>;

const CHAT_NAME = /^session-.*\.jsonl?$/;
/** Gemini CLI sends its surroundings, what hooks print and the editor's state as messages from the user. */
const INJECTED = /^\s*(?:<(?:session|hook)_context>|Here is (?:a summary of changes in )?the user's editor context)/;
const SHELL_COMMAND = /^\s*I ran the following shell command:/;
/** The files that an `@path` attached follow this line. */
const ATTACHED_FILES = /\s*--- Content from referenced (?:files|resources) ---.*/s;

/** A project's directory names it in .project_root. Older versions named the directory by a hash of the path. */
function chatDirsOf(project: string): string[] {
  const root = join(geminiDir(), 'tmp');
  const comparable = (path: string): string => (process.platform === 'win32' ? path.toLowerCase() : path);
  const paths = pathsOf(project);
  // It is slow to load, and every fanout loads this file.
  const { createHash } = process.getBuiltinModule('node:crypto');
  const hashes = paths.map((path) => createHash('sha256').update(path).digest('hex'));
  const isProjects = (name: string): boolean => {
    const owner = readTextIfPresent(join(root, name, '.project_root'))?.trim() ?? '';
    return hashes.includes(name) || paths.map(comparable).includes(comparable(owner));
  };
  return namesIn(root).flatMap((name) => (isProjects(name) ? join(root, name, 'chats') : []));
}

/** Older versions wrote one JSON document, with the messages inside it. */
function headOf(path: string): ChatRecord {
  return fieldsOf(path.endsWith('.json') ? parseJson(readTextIfPresent(path)?.trimStart() ?? '') : firstRecord(path));
}

function chats(project: string, directory?: string): string[] {
  const directories = directory ? [directory] : chatDirsOf(project);
  return newestFirst(
    directories.flatMap((one) => namesIn(one).flatMap((name) => (CHAT_NAME.test(name) ? join(one, name) : []))),
  );
}

export function geminiChat(id: string, project: string, directory?: string): string | undefined {
  return chats(project, directory).find(
    (path) => basename(path).includes(id.slice(0, 8)) && headOf(path).sessionId === id,
  );
}

export function latestGeminiChat(project: string, directory?: string): string | undefined {
  return chats(project, directory).find((path) => headOf(path).kind !== 'subagent');
}

export function isGeminiChat(path: string): boolean {
  return 'projectHash' in headOf(path);
}

function listOf(value: unknown): ChatRecord[] {
  return [value ?? []].flat().map((one) => (typeof one === 'string' ? { text: one } : fieldsOf(one)));
}

function entryOf({ type, content, displayContent, toolCalls, timestamp }: ChatRecord): ContextEntry | undefined {
  const atMs = timeOf(timestamp);
  const parts = listOf(type === 'user' ? (displayContent ?? content) : content).filter(({ thought }) => !thought);
  const texts = parts.flatMap(({ text }) => (typeof text === 'string' ? text : []));
  if (type === 'gemini') {
    const calls = toolCalls ? listOf(toolCalls) : listOf(parts.flatMap(({ functionCall }) => functionCall ?? []));
    const blocks: Block[] = [
      { type: 'text', text: texts.join('') },
      ...calls.map(({ name }) => ({ type: 'tool_use', name })),
    ];
    return { speaker: 'Assistant', text: blocksText(blocks), atMs, startsTurn: false };
  }
  if (type !== 'user') return undefined;
  const text = texts
    .filter((one) => !INJECTED.test(one))
    .join('')
    .replace(ATTACHED_FILES, '');
  // What a tool read can follow its response as further parts.
  const isResult = parts.some(({ functionResponse }) => functionResponse) || SHELL_COMMAND.test(text);
  return { speaker: 'User', text: isResult ? '[tool_result]' : text, atMs, startsTurn: !isResult };
}

type Step = (entries: Map<unknown, ContextEntry | undefined>) => void;

/** What a record does to the conversation. It keeps no more of the record than will be sent. */
function stepOf(record: ChatRecord): Step {
  const { id, $rewindTo } = record;
  const all = record.messages ?? fieldsOf(record.$set).messages;
  const messages = all ? listOf(all) : id ? [record] : [];
  const written = messages.map((message) => [message.id ?? message, entryOf(message)] as const);
  const removed = [fieldsOf(record.$patch).removeIds ?? []].flat();
  const replacesAll = Boolean(all);
  return (entries) => {
    if (replacesAll) entries.clear();
    const ids = $rewindTo ? [...entries.keys()] : [];
    for (const gone of [...removed, ...ids.slice(Math.max(0, ids.indexOf($rewindTo)))]) entries.delete(gone);
    for (const [key, entry] of written) entries.set(key, entry);
  };
}

/** A later record can replace or take back an earlier one, so the whole file is replayed. */
export function geminiEntries(path: string): ContextEntry[] {
  const steps = path.endsWith('.json')
    ? [stepOf(headOf(path))]
    : Array.from(backwardRecords<ChatRecord>(path), stepOf).reverse();
  const entries = new Map<unknown, ContextEntry | undefined>();
  for (const step of steps) step(entries);
  return [...entries.values()].flatMap((entry) => entry ?? []).reverse();
}
