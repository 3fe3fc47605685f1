import type { PackKind } from '../pack-names.ts';
import type { Operation } from './option.ts';
import { type AnyOptions, type OfferedOption, type OptionName, optionsOn } from './options.ts';

const LAUNCHED_BY: Record<PackKind, Operation[]> = {
  council: ['council', 'review'],
  fanout: ['fanout'],
  solo: ['start'],
};

/** These have fields of their own in a pack's file. */
const OWN_FIELDS: OptionName[] = ['models', 'council', 'model', 'chair', 'critic', 'lenses', 'template'];

/** What a pack of this kind, or of any kind, may hold under "options". */
export function packOptions(kind?: PackKind): OfferedOption[] {
  return optionsOn('pack', ...(kind ? LAUNCHED_BY[kind] : [])).filter(({ key }) => !OWN_FIELDS.includes(key));
}

/** Those of a launch's options that a pack holds under "options", by the names that they have there. */
export function toPackOptions(options: AnyOptions): Record<string, unknown> {
  const set = packOptions().filter(({ key }) => options[key] !== undefined);
  return Object.fromEntries(set.map(({ key, name, opposite }) => [name, opposite ? !options[key] : options[key]]));
}
