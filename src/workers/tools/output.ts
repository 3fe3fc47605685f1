import { wholeCharacters } from '../../domain/text/plain.ts';

/** Every later step pays for a tool's output again, so this stays near 10,000 tokens. */
export const MAX_OUTPUT_CHARS = 40_000;

export interface ToolOutput {
  output: string;
  isError?: boolean;
  filesRead?: string[];
  outdated?: true;
}

/** Keeps the start and the end of a stream, where a command says what it does and how it went. */
export class BoundedText {
  private head = '';
  private tail = '';
  private totalChars = 0;

  add(text: string): this {
    this.totalChars += text.length;
    const room = MAX_OUTPUT_CHARS / 2 - this.head.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-MAX_OUTPUT_CHARS / 2);
    return this;
  }

  toString(): string {
    const leftOut = this.totalChars - this.head.length - this.tail.length;
    if (leftOut === 0) return this.head + this.tail;
    return `${wholeCharacters(this.head)}\n[${leftOut} characters left out]\n${wholeCharacters(this.tail)}`;
  }
}
