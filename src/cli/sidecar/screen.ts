// What the terminal chat shows. It all goes to stderr: stdout is kept for the folded summary.
import type { OutputDelta } from '../../domain/leg/call.ts';
import {
  type Message,
  type ToolCall,
  type ToolResult,
  textOf,
  toolCallsOf,
  toolSubject,
} from '../../domain/leg/message.ts';
import type { SessionView } from '../../domain/leg/session.ts';
import { toolOutcome } from '../../domain/leg/tool-outcome.ts';
import type { ToolPreview } from '../../domain/leg/tools.ts';
import { oneLine, plainText, shorten } from '../../domain/text/plain.ts';
import { stderrColours as colours } from '../colours.ts';

const MAX_NOTE_CHARS = 100;
const LONG_PREVIEW_LINES = 15;

function describeCall(call: ToolCall): string {
  return `${call.name} ${toolSubject(call) ?? JSON.stringify(call.input)}`;
}

/** The window's word for it. Only a tool that failed has a cause that is meant for the user. */
function describeFailure(result: ToolResult): string {
  const outcome = toolOutcome(result);
  return outcome === 'failed' ? result.output.slice(result.output.lastIndexOf('\n') + 1) : outcome;
}

function diffLine(line: string): string {
  if (line.startsWith('@@')) return colours.cyan(line);
  if (line.startsWith('+')) return colours.green(line);
  return line.startsWith('-') ? colours.red(line) : line;
}

export class Screen {
  private atLineStart = true;
  private thinking = false;
  /** The text of the call in hand that has been shown. */
  private streamed = '';
  private shownMessages: number;
  private shownResults = 0;
  private shownNotices = 0;

  /** Of a resumed session, it shows the last answer. */
  constructor(messages: readonly Message[]) {
    this.shownMessages = messages.length;
    const last = messages.at(-1);
    if (last?.role === 'assistant') this.line(plainText(textOf(last.parts)));
  }

  private write(text: string): void {
    if (!text) return;
    process.stderr.write(text);
    this.atLineStart = text.endsWith('\n');
  }

  endLine(): void {
    if (!this.atLineStart) this.write('\n');
  }

  line(text: string): void {
    this.endLine();
    this.write(`${text}\n`);
  }

  note(text: string): void {
    this.line(colours.dim(plainText(text)));
  }

  stream({ kind, text }: OutputDelta): void {
    if (kind === 'text') {
      this.write(plainText(text));
      this.streamed += text;
    }
    if (kind === 'reasoning' && !this.thinking) this.note('thinking…');
    this.thinking = kind === 'reasoning';
  }

  /** Printed text cannot be taken back, so a reply that ended early is marked, above all when it is asked for again. */
  private endReply(added: readonly Message[]): void {
    const reply = added.find((message) => message.role === 'assistant');
    const shown = this.streamed.trim();
    this.streamed = '';
    const kept = reply ? textOf(reply.parts).trim() : `${shown}[This reply broke off.]`;
    // A reply that is kept in part ends with a mark that says so.
    const mark = shown && kept.startsWith(shown) ? kept.slice(shown.length).trim() : '';
    if (mark) this.note(mark);
  }

  /** The tool calls, the failures among them, and the notices that have come since the last time. */
  catchUp({ messages, notices, streaming }: SessionView): void {
    if (!streaming) this.endReply(messages.slice(this.shownMessages));
    const short = (text: string): string => shorten(oneLine(text), MAX_NOTE_CHARS);
    // The last message that was shown is looked at again, since a tool message grows by a result at a time.
    for (let index = this.shownMessages - 1; index < messages.length; index++) {
      const message = messages[index];
      if (index >= this.shownMessages) this.shownResults = 0;
      if (message?.role === 'assistant' && index >= this.shownMessages) {
        for (const call of toolCallsOf(message.parts)) this.note(`● ${short(describeCall(call))}`);
      }
      if (message?.role !== 'tool') continue;
      for (const result of message.results.slice(this.shownResults)) {
        if (result.isError) this.note(`  ✗ ${short(`${result.name}: ${describeFailure(result)}`)}`);
      }
      this.shownResults = message.results.length;
    }
    this.shownMessages = messages.length;
    for (const notice of notices.slice(this.shownNotices)) this.line(colours.yellow(oneLine(notice)));
    this.shownNotices = notices.length;
  }

  preview({ kind, title, body }: ToolPreview): void {
    const lines = body.split('\n').map((line) => `  │ ${kind === 'diff' ? diffLine(line) : line}`);
    // The title of a long diff has scrolled out of view by the time the question is asked.
    const reminder =
      lines.length > LONG_PREVIEW_LINES ? [colours.yellow.bold(`${title} (${lines.length} lines above)`)] : [];
    this.line([colours.yellow.bold(title), ...lines, ...reminder].join('\n'));
  }
}
