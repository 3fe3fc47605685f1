import type { Setup } from '../../domain/documents/setup/setup.ts';
import { badArgs } from '../../domain/errors.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { describeTypicalCost } from '../../features/setup/describe.ts';
import { addAlias, autoSetup } from '../../features/setup/setup.ts';
import type { Invocation } from '../command.ts';
import type { setupFlags } from '../models/flags.ts';
import { printNotice, printResult } from '../output.ts';
import { canAsk } from './terminal.ts';

const NEXT_STEPS = 'Next: run amicus review in a repository. amicus init gives your coding agent the same.';

function describeSetup({ kept, council, models, chair, estimatedCost, configPath }: Setup): string {
  return [
    kept ? `Your council "${council}" works, and stays as it is.` : `Saved the council "${council}" in ${configPath}`,
    `Seats: ${models.join(', ')}`,
    `Chair: ${chair ?? "each run's best seat"}`,
    ...(estimatedCost === null ? [] : [describeTypicalCost(estimatedCost)]),
    NEXT_STEPS,
  ]
    .map(oneLine)
    .join('\n');
}

function needTerminal(hint: string): void {
  if (!canAsk()) throw badArgs('amicus setup asks questions, and there is no terminal to ask on.', hint);
}

export async function setup({ flags }: Invocation<typeof setupFlags>): Promise<number> {
  const { yes, json, 'api-keys': apiKeys, 'add-alias': assignment } = flags;
  if ([yes, apiKeys, assignment !== undefined].filter(Boolean).length > 1) {
    throw badArgs('--yes, --api-keys and --add-alias exclude each other.', 'Give one of them.');
  }
  if (assignment !== undefined) {
    printResult(await addAlias(assignment), json, ({ alias, model }) => oneLine(`${alias} now stands for ${model}`));
  } else if (apiKeys) {
    needTerminal('Save a key with: amicus key <provider> <key>');
    const [{ offerKey }, { key }] = await Promise.all([import('./ask-key.ts'), import('../models/key.ts')]);
    while (await offerKey('Done'));
    return key({ args: [], flags: { json } });
  } else if (yes) {
    const done = await autoSetup();
    printResult(done, json, describeSetup);
    done.notices.forEach(printNotice);
  } else {
    needTerminal('Run amicus setup --yes, which asks nothing.');
    printResult(await (await import('./wizard.ts')).runWizard(), json, () => NEXT_STEPS);
  }
  return 0;
}
