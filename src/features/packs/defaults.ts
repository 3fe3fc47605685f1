import { dirname, resolve } from 'node:path';
import type { PackRecord } from '../../domain/documents/runs/run.ts';
import { AmicusError } from '../../domain/errors.ts';
import { readOptions } from '../../domain/options/check.ts';
import { optionsOn } from '../../domain/options/options.ts';
import { packOptions } from '../../domain/options/pack-options.ts';
import { isFileReference, type PackKind } from '../../domain/pack-names.ts';
import { packWarnings } from './check.ts';
import { readPack, type StoredPack } from './pack-files.ts';

const COMMANDS: Record<PackKind, string> = {
  council: 'amicus council run or amicus review',
  fanout: 'amicus fanout',
  solo: 'amicus start',
};

function asLaunchOptions({ pack, path }: StoredPack): Record<string, unknown> {
  const { bench, model, chair, critic, lenses } = pack;
  const { template } = pack.briefing;
  return {
    ...readOptions(packOptions(pack.kind), ({ name }) => pack.options[name]),
    [Array.isArray(bench) ? 'models' : 'council']: bench,
    model,
    chair,
    critic,
    lenses: lenses?.length ? lenses : undefined,
    // Beside the pack, so that the two can be shared together.
    template: template && isFileReference(template, '.md') ? resolve(dirname(path), template) : template,
  };
}

/** The launch options that a pack adds to those `given`. */
export function packDefaults(
  kind: PackKind,
  reference: string,
  given: Record<string, unknown>,
): { defaults: Record<string, unknown>; record: PackRecord; warnings: string[] } {
  const stored = readPack(reference);
  if (stored.pack.kind !== kind) {
    throw new AmicusError(
      'PACK_KIND_MISMATCH',
      `The pack ${reference} is a ${stored.pack.kind} pack, and this command takes a ${kind} pack.`,
      `Use it with ${COMMANDS[stored.pack.kind]}.`,
    );
  }
  const packed = asLaunchOptions(stored);
  const defaults = optionsOn('pack')
    .filter(
      ({ key, excludes = key }) => packed[key] != null && given[key] === undefined && given[excludes] === undefined,
    )
    .map(({ key }) => [key, packed[key]]);
  return { defaults: Object.fromEntries(defaults), record: stored.record, warnings: packWarnings(stored.pack) };
}
