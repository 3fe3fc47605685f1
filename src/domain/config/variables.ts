// The values of a provider's `headers` and `query` can name variables, so that config.json need hold no secret.
import type { ProviderSettings } from './config.ts';

/** `${NAME}` anywhere, or `$NAME` as a word of its own. A dollar sign inside a password is left alone. */
const REFERENCE = /\$\{([A-Za-z_]\w*)\}|(?<!\S)\$([A-Za-z_]\w*)(?!\S)/g;
const SECRET_PARAMETER = /key|token|secret|sig|code|pass|auth/i;

export function variablesIn({ headers, query }: ProviderSettings): string[] {
  const values = [...Object.values(headers ?? {}), ...Object.values(query ?? {})];
  return values.flatMap((value) => [...value.matchAll(REFERENCE)].map(([, braced, bare]) => braced ?? bare ?? ''));
}

export function fillVariables(
  values: Record<string, string> | undefined,
  variable: (name: string) => string,
): Record<string, string> {
  const fill = (value: string): string => value.replace(REFERENCE, (_, braced, bare) => variable(braced ?? bare));
  return Object.fromEntries(Object.entries(values ?? {}).map(([name, value]) => [name, fill(value)]));
}

/** The secrets that are written out: every header's value, but no parameter as plain as `api-version`. */
export function literalSecretsIn({ headers, query }: ProviderSettings): string[] {
  const parameters = Object.entries(query ?? {}).flatMap(([name, value]) => (SECRET_PARAMETER.test(name) ? value : []));
  return [...Object.values(headers ?? {}), ...parameters]
    .filter((value) => value.search(REFERENCE) < 0)
    .map((value) => value.trim().replace(/^(?:Bearer|Basic|Token) +/i, ''))
    .filter(Boolean);
}
