import { version } from '../../features/about.ts';
import { planUpdate, runUpdate } from '../../features/update/update.ts';
import type { Invocation } from '../command.ts';
import { canAsk } from '../onboarding/terminal.ts';
import { print } from '../output.ts';
import type { updateFlags } from './flags.ts';

async function agreed(): Promise<boolean> {
  const [{ confirm }, { answerTo, ON_STDERR }] = await Promise.all([
    import('@clack/prompts'),
    import('../onboarding/prompts.ts'),
  ]);
  return answerTo(confirm({ message: 'Run this now?', ...ON_STDERR }));
}

function shellWord(word: string): string {
  return /^[\w@:/.+=-]+$/.test(word) ? word : `"${word}"`;
}

export async function update({ flags }: Invocation<typeof updateFlags>): Promise<number> {
  const plan = planUpdate();
  const here = `amicus ${version()}`;
  if (plan.commands.length === 0) {
    print(`${here} is in ${plan.directory}, with no record of where it came from. To update it:`);
    print('  npm install -g <the git URL or tarball that you installed it from>');
    return flags.yes ? 1 : 0;
  }
  const lines = [['cd', plan.directory], ...plan.commands].map((words) => `  ${words.map(shellWord).join(' ')}`);
  print([`To update ${here}:`, ...lines].join('\n'));
  if (flags.yes || (canAsk() && (await agreed()))) {
    runUpdate(plan);
    print(`Now at amicus ${version()}. Run amicus doctor --fix to bring the skills up to date.`);
  } else print('amicus update --yes runs this.');
  return 0;
}
