import { type Config, type LocalProvider, localProvider, localProviders } from '../../../domain/config/config.ts';
import type { KeyChange, KeyList, KeyRow } from '../../../domain/documents/setup/keys.ts';
import { AmicusError, badArgs } from '../../../domain/errors.ts';
import { HOSTED, HOSTED_PROVIDERS, type HostedProvider, isHosted } from '../../../domain/models/descriptors.ts';
import { HOSTED_KEY_NAMES } from '../../../domain/models/providers.ts';
import { loadConfig, updateConfig } from '../../../store/config/config.ts';
import { envPath, findVariable, readEnvFile, updateEnvFile } from '../../../store/config/env-file.ts';
import { listLocal } from '../catalog/sources.ts';
import { isFreeByDefault } from '../prices.ts';
import { checkKey } from './check.ts';
import { CREDIT_HINT, creditProblem } from './describe-credit.ts';
import { bearerVariable, cleanKey, maskKey } from './key-text.ts';

export { readStdinText } from '../../../store/files/user-file.ts';

/** A provider that takes a key. */
export interface KeyHolder {
  id: string;
  variables: readonly [string, ...string[]];
  local?: LocalProvider;
}

interface Verified {
  verified: boolean;
  notices: string[];
}

function keyHolders(config: Config): KeyHolder[] {
  const local = Object.entries(localProviders(config)).map(
    ([id, provider]): KeyHolder => ({
      id,
      variables: [provider.apiKeyEnv || bearerVariable(id, config)],
      local: provider,
    }),
  );
  return [...HOSTED_PROVIDERS.map((id) => ({ id, variables: HOSTED[id].keyNames })), ...local];
}

export function keyHolder(typed: string): KeyHolder {
  const config = loadConfig();
  const holders = keyHolders(config);
  const find = (id: string): KeyHolder | undefined => holders.find((holder) => holder.id === id);
  const name = typed.toLowerCase();
  const holder = find(name) ?? (name === 'gemini' ? find('google') : undefined);
  // A local provider may borrow a vendor's variable, but a change to its token must not touch the vendor's key.
  if (holder?.local && HOSTED_KEY_NAMES.includes(holder.variables[0])) {
    return { ...holder, variables: [bearerVariable(holder.id, config)] };
  }
  if (holder) return holder;
  // What was typed is not repeated, since it may be the key.
  throw badArgs('The first argument is not a provider.', `Choose one of: ${holders.map(({ id }) => id).join(', ')}.`);
}

export function listKeys(): KeyList {
  const keys = keyHolders(loadConfig())
    .filter(({ local }) => !local || local.apiKeyEnv)
    .map(({ id, variables }): KeyRow => {
      const key = findVariable(variables);
      const masked = key ? maskKey(key.value) : null;
      return { provider: id, variable: key?.name ?? variables[0], source: key?.source ?? null, masked };
    });
  return { schemaVersion: 2, type: 'key-list', path: envPath(), keys };
}

async function verifyHosted(provider: HostedProvider, key: string): Promise<Verified> {
  const { name, keysPage } = HOSTED[provider];
  const { outcome, problem, credit } = await checkKey(provider, key);
  if (outcome === 'rejected') {
    throw new AmicusError(
      'MISSING_KEY',
      `${name} rejected the key: ${problem}. It was not saved.`,
      `Copy a key from ${keysPage}`,
    );
  }
  if (outcome === 'unchecked') {
    const hint = 'Check the network and try again, or add --no-verify to save it unchecked.';
    throw new AmicusError('MISSING_KEY', `${name} could not check the key: ${problem}. It was not saved.`, hint);
  }
  const noCredit = creditProblem(credit);
  return { verified: true, notices: noCredit ? [`${noCredit} ${CREDIT_HINT}`] : [] };
}

/** A local server may simply be off, so its token is saved whatever it says. */
async function verifyLocal(id: string, provider: LocalProvider, key: string): Promise<Verified> {
  const listing = await listLocal(id, provider, key);
  return {
    verified: listing.models !== null,
    notices: listing.models ? [] : [`${id} did not confirm the token: ${listing.problem}.`],
  };
}

function keyChange(
  { id, variables }: KeyHolder,
  change: KeyChange['change'],
  { verified, notices }: Verified,
  key?: string,
): KeyChange {
  const inForce = findVariable(variables);
  const overridden =
    inForce && inForce.value !== key ? [`${inForce.name} is set in the environment, and amicus uses that key.`] : [];
  const facts = { provider: id, variable: variables[0], path: envPath(), change, verified };
  return { schemaVersion: 2, type: 'key-change', ...facts, notices: [...notices, ...overridden] };
}

function unsetAll({ variables }: KeyHolder): Record<string, undefined> {
  return Object.fromEntries(variables.map((name) => [name, undefined]));
}

function setBearerVariable(id: string, variable: string | undefined): Promise<void> {
  return updateConfig((config) => {
    const provider = localProvider(config, id);
    if (!provider) return;
    const isFirstKey = variable && !provider.apiKeyEnv;
    provider.apiKeyEnv = variable;
    if (isFirstKey && isFreeByDefault(provider)) provider.unpriced = true;
  });
}

export async function saveKey(holder: KeyHolder, pasted: string, { verify = true } = {}): Promise<KeyChange> {
  const { id, variables, local } = holder;
  const key = cleanKey(pasted);
  let outcome: Verified = { verified: false, notices: [] };
  if (verify && local) outcome = await verifyLocal(id, local, key);
  if (verify && isHosted(id)) outcome = await verifyHosted(id, key);
  await updateEnvFile({ ...unsetAll(holder), [variables[0]]: key });
  if (local) await setBearerVariable(id, variables[0]);
  return keyChange(holder, 'saved', outcome, key);
}

export async function removeKey(holder: KeyHolder): Promise<KeyChange> {
  const saved = holder.variables.some((name) => readEnvFile().has(name));
  if (saved) await updateEnvFile(unsetAll(holder));
  if (holder.local && !findVariable(holder.variables)) await setBearerVariable(holder.id, undefined);
  return keyChange(holder, saved ? 'removed' : 'absent', { verified: false, notices: [] });
}
