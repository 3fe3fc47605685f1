// What was said in a Claude Code conversation.
import { newestRecords, type TranscriptRecord } from './claude-records.ts';
import { type Block, blocksText, type ContextEntry, timeOf } from './turns.ts';

/** Claude Code records what a `!` or `/` command printed, and a background task's report, as text from the user. */
const COMMAND_OUTPUT = /^\s*<(?:(?:bash|local-command)-std(?:out|err)|task-notification)>/;
const SHELL_COMMAND = /^\s*<bash-input>/;
/** What the editor or Claude Code adds to a message. A selection runs to the last closing tag, since it may hold one. */
const ATTACHED = /<(ide_[a-z_]+)(?:\s[^<>]*)?>.*<\/\1>|^<ide_[a-z_]+>.*|<system-reminder>.*?<\/system-reminder>/gs;

function asTyped(block: Block): Block {
  if (typeof block?.text !== 'string') return block;
  return COMMAND_OUTPUT.test(block.text)
    ? { type: 'tool_result' }
    : { ...block, text: block.text.replace(ATTACHED, '').trim() };
}

/** A message that is typed while Claude works is recorded as an attachment, as are those that programs queue. */
function typedMidTurn({ attachment }: TranscriptRecord): unknown {
  if (attachment?.type !== 'queued_command' || attachment.isMeta) return undefined;
  const isUsers = (attachment.commandMode ?? 'prompt') === 'prompt' && (attachment.origin?.kind ?? 'human') === 'human';
  return isUsers ? attachment.prompt : undefined;
}

export function* claudeEntries(path: string): Generator<ContextEntry> {
  let turns = 0;
  for (const record of newestRecords(path)) {
    const { type, isMeta, isSidechain, isCompactSummary, timestamp, message } = record;
    const content = type === 'user' || type === 'assistant' ? message?.content : typedMidTurn(record);
    if (!content || isMeta || isSidechain) continue;
    const isUser = type !== 'assistant';
    const recorded: Block[] = Array.isArray(content) ? content : [{ type: 'text', text: content }];
    const blocks = isUser ? recorded.map(asTyped) : recorded;
    const text = blocksText(blocks);
    // Of the `!` commands only one that came last is a turn, so that they cannot push the conversation out of the window.
    const isAside = isCompactSummary || (turns > 0 && SHELL_COMMAND.test(text));
    const startsTurn = isUser && text !== '' && !isAside && !blocks.some((block) => block?.type === 'tool_result');
    if (startsTurn) turns++;
    yield { speaker: isUser ? 'User' : 'Assistant', text, atMs: timeOf(timestamp), startsTurn };
  }
}
