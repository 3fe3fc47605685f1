// Codex and Gemini CLI keep keys from a server unless its entry names them. A key is always named with the variable
// that holds its address, or else a gateway's key would be sent to the vendor.
import type { ServerFields } from '../../domain/hosts.ts';
import { HOSTED } from '../../domain/models/descriptors.ts';

const PROVIDERS = Object.entries(HOSTED).map(([id, { keyNames }]) => ({
  id,
  keyNames,
  addressName: `${id.toUpperCase()}_BASE_URL`,
}));

function variablesOf(providers: typeof PROVIDERS): string[] {
  return providers.flatMap(({ keyNames, addressName }) => [...keyNames, addressName]);
}

export function codexVariables(): string[] {
  return [...variablesOf(PROVIDERS), 'AMICUS_CONFIG_DIR', 'CODEX_HOME', 'HTTPS_PROXY', 'NO_PROXY'];
}

/** Adds the address of each key that an entry forwards without one. */
export function missingCodexVariables({ env_vars: listed }: Record<string, unknown>): ServerFields | undefined {
  if (!Array.isArray(listed)) return undefined;
  const missing = PROVIDERS.filter(
    ({ keyNames, addressName }) => keyNames.some((name) => listed.includes(name)) && !listed.includes(addressName),
  );
  return missing.length > 0 ? { env_vars: [...listed, ...missing.map(({ addressName }) => addressName)] } : undefined;
}

/** Google's key stays out: Gemini CLI's own may be a gateway's, whose address is in a variable of Gemini CLI's. */
export function geminiVariables(): Record<string, string> {
  const names = variablesOf(PROVIDERS.filter(({ id }) => id !== 'google'));
  return Object.fromEntries(names.map((name) => [name, `$${name}`]));
}
