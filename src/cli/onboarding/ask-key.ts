import { log, password, select } from '@clack/prompts';
import { AmicusError } from '../../domain/errors.ts';
import { HOSTED, HOSTED_PROVIDERS, isHosted } from '../../domain/models/descriptors.ts';
import { keyHolder, listKeys, saveKey } from '../../features/models/keys/keys.ts';
import { answerTo, ON_STDERR } from './prompts.ts';

export function askForKey(provider: string): Promise<string> {
  const message = isHosted(provider)
    ? `Paste your ${HOSTED[provider].name} key (${HOSTED[provider].keysPage})`
    : `Paste the bearer token for ${provider}`;
  return answerTo(password({ message, ...ON_STDERR }));
}

/** Offers to add one key. Resolves to false when the user declines, with the choice labelled `declineLabel`. */
export async function offerKey(declineLabel: string): Promise<boolean> {
  const { keys } = listKeys();
  const options = HOSTED_PROVIDERS.map((value) => {
    const masked = keys.find(({ provider }) => provider === value)?.masked;
    const hint = value === 'openrouter' ? 'one key for every vendor' : undefined;
    return { value, label: masked ? `${HOSTED[value].name} (replaces ${masked})` : HOSTED[value].name, hint };
  });
  const provider = await answerTo(
    select<string>({
      message: 'Add a key for',
      options: [...options, { value: '', label: declineLabel }],
      ...ON_STDERR,
    }),
  );
  if (!provider) return false;
  const key = await askForKey(provider);
  try {
    const { path, notices } = await saveKey(keyHolder(provider), key);
    log.success(`The key works, and is saved in ${path}`, ON_STDERR);
    for (const notice of notices) log.warn(notice, ON_STDERR);
  } catch (error) {
    if (!(error instanceof AmicusError)) throw error;
    log.error(error.message, ON_STDERR);
  }
  return true;
}
