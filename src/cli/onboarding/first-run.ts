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
