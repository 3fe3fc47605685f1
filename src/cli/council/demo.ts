import { openDemo } from '../../features/demo/demo.ts';
import type { Invocation } from '../command.ts';
import type { demoFlags } from '../commands/demo.ts';
import { councilOptions } from '../launch/options.ts';
import { printNotice } from '../output.ts';
import { presentCouncil } from './council.ts';

/** Slow enough for a person to see the stages go by. */
const WATCHED_REPLY_MS = 1000;

export async function demo({ flags }: Invocation<typeof demoFlags>): Promise<number> {
  const narrated = !flags.json && !flags.quiet;
  const { samplePath, options, extras, close } = await openDemo(
    narrated && process.stderr.isTTY ? WATCHED_REPLY_MS : 0,
  );
  try {
    if (narrated) printNotice(`Three scripted seats review ${samplePath}\n`);
    const exitCode = await presentCouncil({ ...councilOptions(flags), ...options }, extras, flags);
    if (narrated && exitCode === 0) {
      printNotice(
        '\nThe report also has a finding that the judges voted down, and one held back for an invented quote.\n' +
          'Explore this run:      amicus watch --ui\n' +
          'Review your own code:  amicus setup, then amicus review',
      );
    }
    return exitCode;
  } finally {
    await close();
  }
}
