import { dirname, resolve } from 'node:path';
import type { PackRecord } from '../../domain/documents/runs/run.ts';
import { AmicusError } from '../../domain/errors.ts';
import { isFileReference, type PackKind } from '../../domain/pack-names.ts';
import { readPack, type StoredPack } from './pack-files.ts';

const COMMANDS: Record<PackKind, string> = {
  council: 'amicus council run or amicus review',
  fanout: 'amicus fanout',
  solo: 'amicus start',
};

/** Options that exclude each other: a caller who sets one has overruled the pack on both. */
const RIVALS: Record<string, string> = { models: 'council', council: 'models', critic: 'lenses', lenses: 'critic' };

function asLaunchOptions({ pack, path }: StoredPack): Record<string, unknown> {
  const { bench, model, chair, critic, lenses } = pack;
  const { timeout, noContext, ...sameNames } = pack.options;
  const { template } = pack.briefing;
  return {
    ...sameNames,
    [Array.isArray(bench) ? 'models' : 'council']: bench,
    model,
    chair,
    critic,
    lenses: lenses?.length ? lenses : undefined,
    timeoutMinutes: timeout,
    includeContext: noContext === undefined ? undefined : !noContext,
    // Beside the pack, so that the two can be shared together.
    template: template && isFileReference(template, '.md') ? resolve(dirname(path), template) : template,
  };
}

/** The launch options that a pack adds to those `given`. */
export function packDefaults(
  kind: PackKind,
  reference: string,
  given: Record<string, unknown>,
): { defaults: Record<string, unknown>; record: PackRecord } {
  const stored = readPack(reference);
  if (stored.pack.kind !== kind) {
    throw new AmicusError(
      'PACK_KIND_MISMATCH',
      `The pack ${reference} is a ${stored.pack.kind} pack, and this command takes a ${kind} pack.`,
      `Use it with ${COMMANDS[stored.pack.kind]}.`,
    );
  }
  const defaults = Object.entries(asLaunchOptions(stored)).filter(
    ([name, value]) => value != null && given[name] === undefined && given[RIVALS[name] ?? name] === undefined,
  );
  return { defaults: Object.fromEntries(defaults), record: stored.record };
}
