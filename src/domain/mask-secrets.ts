import { maskIssuedTokens } from './secrets/issued-tokens.ts';
import { MASK, maskKnownSecrets } from './secrets/known-secrets.ts';
import { maskNamedValues } from './secrets/named-values.ts';
import { maskPrivateKeys } from './secrets/private-keys.ts';

/** The user's name has no bracket, so that the colons of an IPv6 address are not taken for the one before a password. */
const URL_PASSWORD = /(:\/\/[^\s:/@'"[]{0,128}:)(?![$%{<*]|#\{|\d+[?#,;]|pass(?:word)?@)([^\s/@'"]{3,256})(?=@)/gi;
const AUTHORIZATION = /\b((?:Bearer|Basic) )(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{20,}=*/g;

export function passwordInUrl(text: string): string | undefined {
  return new RegExp(URL_PASSWORD).exec(text)?.[2];
}

/**
 * Replaces the given secrets, and anything that is plainly a secret, with `[masked]`. Every line keeps its number.
 * `path` names the file that the text is from, if it is from one.
 */
export function maskSecrets(text: string, knownSecrets: readonly string[] = [], path?: string): string {
  const masked = maskIssuedTokens(maskPrivateKeys(maskKnownSecrets(text, knownSecrets), MASK), MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(AUTHORIZATION, `$1${MASK}`);
  return maskNamedValues(masked, MASK, path);
}
