import { type Config, localProviders } from '../../../domain/config/config.ts';
import { badArgs } from '../../../domain/errors.ts';
import { HOSTED_KEY_NAMES } from '../../../domain/models/providers.ts';

const MAX_KEY_CHARS = 8192;

/** A key as pasted, without the quotes or variable name that came with it. */
export function cleanKey(pasted: string): string {
  const key = pasted
    .trim()
    .replace(/^(?:export\s+)?[A-Z_]+_API_KEY=/, '')
    .replace(/^(["'])(.*)\1$/, '$2');
  if (key.length <= MAX_KEY_CHARS && /^[!-&(-~]+$/.test(key)) return key;
  const cause = key
    ? 'That is not a key: it is too long, or has a space, a quote or a character outside ASCII.'
    : 'The key is empty.';
  throw badArgs(cause, 'Copy the key again, with nothing around it.');
}

/** Enough to tell two keys apart, and too little to use. */
export function maskKey(key: string): string {
  return `****${key.length >= 16 ? key.slice(-4) : ''}`;
}

/** `my-lab` gives MY_LAB_API_KEY, unless that holds another provider's key. */
export function bearerVariable(id: string, config: Config): string {
  const others = Object.entries(localProviders(config)).flatMap(([other, { apiKeyEnv }]) =>
    other === id ? [] : apiKeyEnv,
  );
  let stem = id.toUpperCase().replaceAll('-', '_');
  while ([...HOSTED_KEY_NAMES, ...others].includes(`${stem}_API_KEY`)) stem += '_LOCAL';
  return `${stem}_API_KEY`;
}
