// What a command does when amicus has not been set up.
import { badArgs } from '../../domain/errors.ts';
import { setupStatus } from '../../features/setup/status.ts';
import { printNotice } from '../output.ts';
import { canAsk } from './terminal.ts';

/** A bare `amicus`: setup while nothing is configured, and otherwise help. */
export async function bareCommand(showHelp: () => Promise<number>): Promise<number> {
  const { configured, council, nextStep } = await setupStatus();
  if (!configured && canAsk()) return (await import('./setup.ts')).setup({ args: [], flags: {} });
  const exitCode = await showHelp();
  if (council === null) printNotice(`${configured ? 'No bench is chosen' : 'Nothing is set up'} yet. ${nextStep}`);
  return exitCode;
}

/** For a command that was given no bench and has no default one. The answer is saved as the default. */
export async function askForBench(): Promise<{ models: string[]; chair?: string }> {
  if (!canAsk()) {
    const hint = 'Run amicus setup (with --yes it asks nothing), or name the models with --models or --council.';
    throw badArgs('No bench was named, and none is set up.', hint);
  }
  const { models, chair } = await (await import('./wizard.ts')).runWizard();
  return chair ? { models, chair } : { models };
}
