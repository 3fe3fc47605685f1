export const PACK_KINDS = ['council', 'fanout', 'solo'] as const;
export type PackKind = (typeof PACK_KINDS)[number];

/** Of a saved pack or template. It becomes a file name. */
export const SAVED_NAME = /^[a-zA-Z0-9][a-zA-Z0-9._-]{0,63}$/;

/** Whether `--pack` or `--template` was given a file, and not the name of a saved one. */
export function isFileReference(reference: string, extension: '.json' | '.md'): boolean {
  return /[\\/]/.test(reference) || reference.toLowerCase().endsWith(extension);
}
