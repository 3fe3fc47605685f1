import type { PackRecord } from '../../domain/documents/runs/run.ts';
import type { PackKind } from '../../domain/pack-names.ts';

/** Fills the options that the caller left unset from the pack that they name, if any. */
export async function applyPack<Options extends { pack?: string }>(
  kind: PackKind,
  options: Options,
): Promise<{ options: Options; pack?: PackRecord; warnings: string[] }> {
  if (options.pack === undefined) return { options, warnings: [] };
  const { packDefaults } = await import('./defaults.ts');
  const { defaults, record, warnings } = packDefaults(kind, options.pack, options);
  return { options: { ...options, ...defaults }, pack: record, warnings };
}
