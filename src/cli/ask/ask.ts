import { badArgs } from '../../domain/errors.ts';
import { type AskOptions, councilToEstimate, prepareQuestion, withLoneModel } from '../../features/ask/prepare.ts';
import { readPiped } from '../../features/ask/standard-input.ts';
import { presentCouncil } from '../council/council.ts';
import type { CouncilFlags } from '../launch/display-flags.ts';
import { printNotice } from '../output.ts';

const STDIN = '-';

/** The first argument is the question, and the rest are files. What is piped in is the question if there is no other. */
export async function ask({ files: args = [], ...given }: AskOptions, flags: CouncilFlags): Promise<number> {
  const [typed = STDIN, ...paths] = args;
  if (args.includes(STDIN) && process.stdin.isTTY) {
    throw badArgs('"-" reads standard input, and nothing is piped in.', 'Try: git diff | amicus ask "Is this safe?"');
  }
  const input = await readPiped(typed === STDIN || paths.includes(STDIN), printNotice);
  const [question, piped] = typed === STDIN ? [input] : [typed, input];
  const files = paths.filter((path) => path !== STDIN);
  const prepared = await prepareQuestion(withLoneModel({ ...given, question, files, onNotice: printNotice }), {
    piped,
    askForBench: async () => (await import('../onboarding/first-run.ts')).askForBench(),
  });
  if (prepared.kind === 'fanout' && !flags['dry-run'])
    return (await import('./one-model.ts')).askOneModel(prepared.options, flags);
  const { options, extras } = councilToEstimate(prepared);
  return presentCouncil(options, extras, flags);
}
