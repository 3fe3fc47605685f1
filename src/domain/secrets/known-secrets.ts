// Apart from the rules that find unknown secrets, which are too large to load at every launch.

export const MASK = '[masked]';

/** Shorter ones, such as a local server's "ollama", would blank out ordinary words. */
const MIN_KNOWN_SECRET_CHARS = 8;

export function maskKnownSecrets(text: string, knownSecrets: readonly string[]): string {
  return knownSecrets
    .filter((secret) => secret.length >= MIN_KNOWN_SECRET_CHARS && !secret.includes('\n'))
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
