import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';

/** Lines that arrive this close together were pasted. */
const PASTE_MS = 15;

export interface Keyboard {
  /** Shows a prompt, with whatever has been typed since the last one. */
  prompt(text: string): void;
  /** Leaves the prompt, when the session has moved on without an answer. */
  hidePrompt(): void;
  close(): void;
}

/** Standard input, a message at a time. Keys are echoed only at a prompt, so that they never break into a reply. */
export function openKeyboard(
  onEntry: (text: string, prompted: boolean) => void,
  onEnd: () => void,
  onEscape: () => void,
): Keyboard {
  const terminal = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  let prompting = false;
  const output = new Writable({
    write(piece: Buffer, _encoding: string, done: () => void): void {
      if (prompting) process.stderr.write(piece);
      done();
    },
  });
  Object.defineProperty(output, 'columns', { get: () => process.stderr.columns });
  const reader = createInterface({ input: process.stdin, output, terminal });
  let open = true;
  const hidePrompt = (): void => {
    if (prompting) process.stderr.write('\n');
    prompting = false;
  };

  let pasted: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  const deliver = (): void => {
    timer = undefined;
    // A paste that ends within a line waits, whole, for Enter.
    if (open && reader.line) return;
    const text = pasted.join('\n');
    const prompted = prompting;
    pasted = [];
    prompting = false;
    onEntry(text, prompted);
  };
  reader.on('line', (line) => {
    // A script cannot wait to see a prompt, so each of its lines answers the next one.
    if (!process.stdin.isTTY) return onEntry(line, true);
    pasted.push(line);
    clearTimeout(timer);
    timer = setTimeout(deliver, PASTE_MS);
  });
  if (terminal) process.stdin.on('keypress', (_, key) => key?.name === 'escape' && onEscape());
  // In raw mode Ctrl-C is a key and no signal.
  reader.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  reader.on('close', () => {
    open = false;
    hidePrompt();
    setTimeout(onEnd, PASTE_MS);
  });
  // The prompt may have taken all of it, and an end that has passed is not told again.
  if (process.stdin.readableEnded) reader.close();

  return {
    prompt(text: string): void {
      if (prompting || !open || timer) return;
      prompting = true;
      reader.setPrompt(text);
      reader.prompt(true);
    },
    hidePrompt,
    close: () => reader.close(),
  };
}
