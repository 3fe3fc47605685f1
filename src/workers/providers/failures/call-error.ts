import { messageOf, systemCodeOf } from '../../../domain/errors.ts';
import type { Failure } from '../../../domain/leg/call.ts';

/** A failure whose class is known where it is found. Its message follows the provider's name. */
export class CallError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** A failure to connect to several addresses has a code and no message. */
export function wordsOf(error: unknown): string {
  return messageOf(error) || String(systemCodeOf(error));
}
