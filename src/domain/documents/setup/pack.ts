import * as z from 'zod';
import { packOptions } from '../../options/pack-options.ts';
import { schemaOf } from '../../options/schema.ts';
import { PACK_KINDS, SAVED_NAME } from '../../pack-names.ts';

const text = z.string().trim().min(1);

const packOptionsSchema = z.looseObject(
  Object.fromEntries(packOptions().map((option) => [option.name, schemaOf(option).optional()])),
);

/**
 * launch-options.json: a run's options, as a pack would hold them.
 * @public The schema generator finds it by its title.
 */
export const launchOptionsSchema = packOptionsSchema.meta({ title: 'launch-options' });

export const packSchema = z
  .looseObject({
    schemaVersion: z.literal(1).default(1),
    type: z.literal('pack').default('pack'),
    name: z.string().regex(SAVED_NAME, 'use 1 to 64 letters, digits, ".", "_" or "-", starting with a letter or digit'),
    version: z
      .string()
      .regex(/^\d{1,9}\.\d{1,9}\.\d{1,9}([-+][\w.+-]{1,64})?$/, 'write three numbers, as in 1.0.0')
      .default('1.0.0'),
    kind: z.enum(PACK_KINDS),
    description: z.string().nullish(),
    /** The name of a saved or built-in bench, or its members. */
    bench: z.union([text, z.array(text).min(2)], 'give the name of a bench, or a list of 2 or more models').nullish(),
    model: text.nullish(),
    chair: text.nullish(),
    critic: text.nullish(),
    lenses: z.array(text).nullish(),
    options: packOptionsSchema.default({}),
    briefing: z.looseObject({ template: text.nullish() }).default({}),
  })
  .meta({ title: 'pack' });
export type Pack = z.infer<typeof packSchema>;
