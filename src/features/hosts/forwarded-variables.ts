// Codex and Gemini CLI keep keys from a server unless its entry names them. A key is always named with the variable
// that holds its address, or else a gateway's key would be sent to the vendor.
import type { ServerFields } from '../../domain/hosts.ts';
import { HOSTED } from '../../domain/models/descriptors.ts';

/** Each address variable, with the keys that are sent to it. */
const ADDRESSES = Object.entries(HOSTED).flatMap(([id, { keyNames, sharedKey }]) => [
  { id, keyNames, addressName: `${id.toUpperCase()}_BASE_URL` },
  ...(sharedKey ? [{ id, keyNames: [sharedKey.keyName], addressName: sharedKey.addressName }] : []),
]);

function variablesOf(addresses: typeof ADDRESSES): string[] {
  return [...new Set(addresses.flatMap(({ keyNames, addressName }) => [...keyNames, addressName]))];
}

export function codexVariables(): string[] {
  return [...variablesOf(ADDRESSES), 'AMICUS_CONFIG_DIR', 'CODEX_HOME', 'HTTPS_PROXY', 'NO_PROXY'];
}

/** Adds the address of each key that an entry forwards without one. */
export function missingCodexVariables({ env_vars: listed }: Record<string, unknown>): ServerFields | undefined {
  if (!Array.isArray(listed)) return undefined;
  const missing = ADDRESSES.filter(
    ({ keyNames, addressName }) => keyNames.some((name) => listed.includes(name)) && !listed.includes(addressName),
  );
  return missing.length > 0 ? { env_vars: [...listed, ...missing.map(({ addressName }) => addressName)] } : undefined;
}

/** Google's key stays out: it is Gemini CLI's own sign-in, which the user has not given to amicus. */
export function geminiVariables(): Record<string, string> {
  const names = variablesOf(ADDRESSES.filter(({ id }) => id !== 'google'));
  return Object.fromEntries(names.map((name) => [name, `$${name}`]));
}
