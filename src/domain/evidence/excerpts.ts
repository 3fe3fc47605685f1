// The lines of project files that a seat's tools showed it. Its quotes are checked against these and not against the
// disk, where a file can be huge, or have changed since.

import type { Message, ToolResult } from '../leg/message.ts';

export interface Excerpt {
  path: string;
  text: string;
  /** Absent when the text starts the file. */
  firstLine?: number;
}

export function readRow(number: number, text: string): string {
  return `${number}\t${text}`;
}

export function grepRow(path: string, number: number, text: string): string {
  return `${path}:${number}: ${text}`;
}

function excerptOfRead(path: string, rows: readonly string[]): Excerpt {
  const numbered = rows.filter((row) => /^\d+\t/.test(row));
  const text = numbered.map((row) => row.slice(row.indexOf('\t') + 1)).join('\n');
  return { path, text, firstLine: Number.parseInt(numbered[0] ?? '1', 10) };
}

function excerptsOfGrep(path: string, rows: readonly string[]): Excerpt[] {
  return rows.flatMap((row) => {
    const match = row.startsWith(path) && /^:(\d+): (.*)$/s.exec(row.slice(path.length));
    return match ? { path, text: match[2] ?? '', firstLine: Number(match[1]) } : [];
  });
}

function excerptsOf({ name, output, filesRead = [] }: ToolResult): Excerpt[] {
  const rows = output.split('\n');
  return filesRead.flatMap((path) => (name === 'grep' ? excerptsOfGrep(path, rows) : excerptOfRead(path, rows)));
}

export function excerptsShown(messages: readonly Message[]): Excerpt[] {
  return messages.flatMap((message) => (message.role === 'tool' ? message.results.flatMap(excerptsOf) : []));
}
