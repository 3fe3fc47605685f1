// From a conversation to the background that another model is given.

import type { Message } from '../../../domain/leg/message.ts';
import { wholeCharacters } from '../../../domain/text/plain.ts';
import { CHARS_PER_TOKEN } from '../../../domain/usage.ts';

export interface ContextEntry {
  speaker: 'User' | 'Assistant';
  text: string;
  /** NaN when unknown. */
  atMs: number;
  startsTurn: boolean;
}

export interface ContextWindow {
  turns: number;
  /** Takes the place of `turns`. */
  sinceMs?: number;
  maxTokens: number;
}

export interface Context {
  text: string;
  turns: number;
  /** The token budget, and not the turns or the time, set where it starts. */
  cut: boolean;
}

/** A piece of a message, in Claude Code's terms. The other hosts' pieces are put in those terms. */
export type Block = { type?: unknown; text?: unknown; name?: unknown } | null;

function blockText(block: Block): string {
  if (block?.type === 'text') return typeof block.text === 'string' ? block.text : '';
  if (block?.type === 'tool_use') return `[tool_use: ${typeof block.name === 'string' ? block.name : 'unknown'}]`;
  return block?.type === 'tool_result' || block?.type === 'image' || block?.type === 'document'
    ? `[${block.type}]`
    : '';
}

export function blocksText(blocks: readonly Block[]): string {
  return blocks.map(blockText).filter(Boolean).join('\n');
}

export function timeOf(timestamp: unknown): number {
  return typeof timestamp === 'string' ? Date.parse(timestamp) : Number.NaN;
}

/** An earlier session of amicus, newest first. */
export function historyEntries(history: readonly Message[]): ContextEntry[] {
  return history.toReversed().flatMap((message): ContextEntry | [] => {
    const entry = { atMs: Number.NaN, startsTurn: message.role === 'user' };
    if (message.role === 'system') return [];
    if (message.role === 'user') return { ...entry, speaker: 'User', text: message.text };
    if (message.role === 'tool') return { ...entry, speaker: 'User', text: '[tool_result]' };
    const blocks = message.parts.map((part) => (part.type === 'tool-call' ? { ...part, type: 'tool_use' } : part));
    return { ...entry, speaker: 'Assistant', text: blocksText(blocks) };
  });
}

function heading({ speaker, atMs }: ContextEntry): string {
  return Number.isNaN(atMs) ? `[${speaker}]` : `[${speaker} @ ${new Date(atMs).toISOString().slice(0, 16)}Z]`;
}

/** Takes no more entries than the window holds. */
export function selectContext(newestFirst: Iterable<ContextEntry>, window: ContextWindow): Context {
  const kept: string[] = [];
  let roomChars = window.maxTokens * CHARS_PER_TOKEN;
  let turns = 0;
  let cut = false;
  for (const entry of newestFirst) {
    if (window.sinceMs !== undefined && entry.atMs < window.sinceMs) break;
    const text = entry.text.trim();
    if (!text) continue;
    const label = heading(entry);
    roomChars -= label.length + ' \n\n'.length;
    cut = text.length > roomChars;
    if (roomChars <= 0) break;
    kept.push(`${label} ${cut ? `…${wholeCharacters(text.slice(-roomChars))}` : text}`);
    roomChars -= text.length;
    if (entry.startsTurn) turns++;
    if (cut || (window.sinceMs === undefined && turns === window.turns)) break;
  }
  if (cut) kept.push('[Earlier context truncated to fit the token budget]');
  return { text: kept.reverse().join('\n\n'), turns, cut };
}
