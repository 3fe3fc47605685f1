import { abortExitCode } from '../../domain/endings.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs work that the first Ctrl-C or SIGTERM stops in good order. A second one ends the process at once. */
export async function withInterrupt<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  let firstAtMs = 0;
  const onSignal = (name: string): void => {
    if (!controller.signal.aborted) {
      firstAtMs = Date.now();
      controller.abort(name);
      // npm and npx pass on a Ctrl-C that the terminal has already sent, so one key press can arrive twice.
    } else if (Date.now() - firstAtMs > 500) process.exit(abortExitCode(controller.signal));
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
  }
}
