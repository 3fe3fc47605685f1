import * as z from 'zod';
import { THINKING_LEVELS } from '../../leg/call.ts';
import { SUMMARY_LENGTHS } from '../../leg/session-choices.ts';
import { AGENT_MODES } from '../../leg/tools.ts';
import { PACK_KINDS, SAVED_NAME } from '../../pack-names.ts';
import { GATEWAY_CHOICES } from '../../route.ts';

const text = z.string().trim().min(1);

export const packOptionsSchema = z
  .looseObject({
    /** Minutes for each leg. */
    timeout: z.number().positive(),
    maxCost: z.number().positive(),
    gateway: z.enum(GATEWAY_CHOICES),
    debate: z.boolean(),
    agent: z.enum(AGENT_MODES),
    thinking: z.enum(THINKING_LEVELS),
    summaryLength: z.enum(SUMMARY_LENGTHS),
    noContext: z.boolean(),
    contextTurns: z.int().positive(),
    contextMaxTokens: z.int().positive(),
    noUi: z.boolean(),
  })
  .partial();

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
