import { openDemo } from '../../features/demo/demo.ts';
import type { CouncilOptions } from '../../features/launch/options.ts';
import type { ProgressFlags } from '../launch/display-flags.ts';
import { printNotice } from '../output.ts';
import { presentCouncil } from './council.ts';

/** Slow enough for a person to see the stages go by. */
const WATCHED_REPLY_MS = 1000;

export async function demo(given: CouncilOptions, flags: ProgressFlags): Promise<number> {
  const narrated = !flags.json && !flags.quiet;
  const { samplePath, options, extras, sandboxHint, close } = await openDemo(
    narrated && process.stderr.isTTY ? WATCHED_REPLY_MS : 0,
  );
  try {
    if (narrated) printNotice(`Three scripted seats review ${samplePath}\n`);
    const exitCode = await presentCouncil({ ...given, ...options }, extras, flags);
    if (narrated && exitCode === 0) {
      printNotice(
        '\nThe report also has a finding that the judges voted down, and one held back for an invented quote.\n' +
          (sandboxHint
            ? `With a sandbox, the demo also proves a bug by running it. ${sandboxHint}\n`
            : "The prover's script is scripted too, but it was really run, in a sandbox.\n") +
          'amicus fix changes a copy of the sample, in the run directory.\n' +
          'Explore this run:      amicus watch --ui\n' +
          'Review your own code:  amicus setup, then amicus review',
      );
    }
    return exitCode;
  } finally {
    await close();
  }
}
