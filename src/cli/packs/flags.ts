import { optionsOn } from '../../domain/options/options.ts';
import { PACK_KINDS } from '../../domain/pack-names.ts';
import { type FlagSet, jsonFlag } from '../command.ts';
import { flagsOf } from '../launch/options.ts';

/** The options that `pack save` takes by their usual flags. `--bench` stands for both `--models` and `--council`. */
export const savedOptions = optionsOn('cli').filter(
  ({ faces, names }) => faces.includes('pack') && names?.pack !== 'bench',
);

export const packSaveFlags = {
  kind: { type: 'string', choices: PACK_KINDS, description: 'What the pack launches' },
  'from-run': { type: 'string', value: 'id', description: 'Start from the settings of a session, wave or council' },
  bench: { type: 'list', value: 'a,b|name', description: 'The models, or the name of a bench' },
  ...flagsOf(savedOptions),
  version: { type: 'string', value: 'x.y.z', description: 'Its version (1.0.0, then the next patch at each change)' },
  description: { type: 'string', value: 'text', description: 'What the pack is for' },
  ...jsonFlag,
} as const satisfies FlagSet;
