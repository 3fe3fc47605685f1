import { AmicusError } from '../domain/errors.ts';

/** At a question the terminal is raw, so Ctrl-C comes as a key. It ends the command as the signal would. */
export class Cancelled extends AmicusError {
  static readonly exitCode = 130;

  constructor() {
    super('BAD_ARGS', 'Cancelled.', 'Run the command again when you are ready.');
  }
}
