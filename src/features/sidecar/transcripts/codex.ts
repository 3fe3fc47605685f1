// Codex's conversations, which it calls rollouts. The format is not ours, so no field is taken on trust.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fieldsOf } from '../../../domain/json.ts';
import { isDirectory } from '../../../store/files/inspect.ts';
import { codexDir } from '../../../store/paths.ts';
import { backwardRecords } from './backward-lines.ts';
import { firstRecord, newestFirst, pathsOf } from './files.ts';
import { type Block, blocksText, type ContextEntry, timeOf } from './turns.ts';

interface RolloutRecord {
  type?: unknown;
  timestamp?: unknown;
  payload?: unknown;
}

/** All projects' rollouts lie together, and each has to be opened to tell whose it is. */
const MAX_ROLLOUTS_OPENED = 500;

/** Codex sends its instructions and its surroundings as messages from the user. */
const INJECTED = /^\s*(?:# AGENTS\.md instructions\b|<(skill|[a-z]+(?:_[a-z]+)+)[\s>].*<\/\1>\s*$)/s;
const SHELL_COMMAND = /^\s*<user_shell_command>/;
/** The editor puts open files and the selection before what was typed. */
const EDITOR_CONTEXT =
  /^\s*# (?:Context from my IDE setup|Files mentioned by the user|Selected text):(?:.*## My request(?: for Codex)?:|.*)/s;

function rollouts(directory = join(codexDir(), 'sessions')): string[] {
  const names = isDirectory(directory) ? readdirSync(directory, { recursive: true, encoding: 'utf8' }) : [];
  return names.flatMap((name) => (/^rollout-.*\.jsonl$/.test(basename(name)) ? join(directory, name) : []));
}

export function codexRollout(id: string, directory?: string): string | undefined {
  return newestFirst(rollouts(directory).filter((path) => path.endsWith(`-${id}.jsonl`)))[0];
}

export function latestCodexRollout(project: string, directory?: string): string | undefined {
  const paths: unknown[] = pathsOf(project);
  return newestFirst(rollouts(directory))
    .slice(0, MAX_ROLLOUTS_OPENED)
    .find((path) => {
      const { cwd, source } = fieldsOf(firstRecord<RolloutRecord>(path)?.payload);
      return paths.includes(cwd) && !fieldsOf(source).subagent;
    });
}

export function isCodexRollout(path: string): boolean {
  return firstRecord<RolloutRecord>(path)?.type === 'session_meta';
}

/** `kind` is Codex's own word for where the part came from, which older versions do not record. */
function typedBlock(part: unknown, kind: unknown): Block {
  const { type, text } = fieldsOf(part);
  if (type === 'input_image') return { type: 'image' };
  if (typeof text !== 'string') return null;
  if (SHELL_COMMAND.test(text)) return { type: 'tool_result' };
  const isInjected = (typeof kind === 'string' && !/^user\.|^unknown$/.test(kind)) || INJECTED.test(text);
  return isInjected ? null : { type: 'text', text: text.replace(EDITOR_CONTEXT, '').trim() };
}

function messageOf(item: Record<string, unknown>): { speaker: ContextEntry['speaker']; blocks: Block[] } | undefined {
  const { type, role, name, content } = item;
  if (/_call$/.test(String(type))) return { speaker: 'Assistant', blocks: [{ type: 'tool_use', name: name ?? type }] };
  if (/_call_output$/.test(String(type))) return { speaker: 'User', blocks: [{ type: 'tool_result' }] };
  if (type !== 'message' || !Array.isArray(content)) return undefined;
  if (role === 'assistant')
    return { speaker: 'Assistant', blocks: content.map((part) => ({ type: 'text', text: part?.text })) };
  const kinds = fieldsOf(item.internal_chat_message_metadata_passthrough).content_item_kinds;
  const blocks = content.map((part, index) => typedBlock(part, Array.isArray(kinds) ? kinds[index] : undefined));
  return role === 'user' ? { speaker: 'User', blocks } : undefined;
}

export function* codexEntries(path: string): Generator<ContextEntry> {
  let rolledBackTurns = 0;
  for (const { type, timestamp, payload } of backwardRecords<RolloutRecord>(path)) {
    const item = fieldsOf(payload);
    if (type === 'event_msg' && item.type === 'thread_rolled_back') rolledBackTurns += Number(item.num_turns) || 0;
    const message = type === 'response_item' ? messageOf(item) : undefined;
    if (!message) continue;
    const { speaker, blocks } = message;
    const startsTurn = speaker === 'User' && blocks.some((block) => block && block.type !== 'tool_result');
    if (rolledBackTurns <= 0) yield { speaker, text: blocksText(blocks), atMs: timeOf(timestamp), startsTurn };
    else if (startsTurn) rolledBackTurns--;
  }
}
