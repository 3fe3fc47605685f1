import * as z from 'zod';
import { PACK_KINDS } from '../../pack-names.ts';
import { packRecordSchema } from '../runs/run.ts';

const schemaVersion = z.literal(2);

export const packSaveSchema = z
  .object({
    schemaVersion,
    type: z.literal('pack-save'),
    ok: z.literal(true),
    ...packRecordSchema.omit({ source: true }).shape,
    path: z.string(),
    outcome: z.enum(['created', 'updated', 'unchanged']),
  })
  .meta({ title: 'pack-save' });
export type PackSave = z.infer<typeof packSaveSchema>;

export const packListSchema = z
  .object({
    schemaVersion,
    type: z.literal('pack-list'),
    packs: z.array(
      z.object({
        ...packRecordSchema.omit({ source: true }).shape,
        kind: z.enum(PACK_KINDS),
        description: z.string().nullable(),
        path: z.string(),
      }),
    ),
    invalid: z.array(z.object({ name: z.string(), reason: z.string() })),
  })
  .meta({ title: 'pack-list' });
export type PackList = z.infer<typeof packListSchema>;

export const packRemovalSchema = z
  .object({ schemaVersion, type: z.literal('pack-rm'), ok: z.literal(true), name: z.string(), path: z.string() })
  .meta({ title: 'pack-rm' });
export type PackRemoval = z.infer<typeof packRemovalSchema>;

const templateRowSchema = z.object({ name: z.string(), builtin: z.boolean(), path: z.string().nullable() });

export const templateListSchema = z
  .object({ schemaVersion, type: z.literal('template-list'), templates: z.array(templateRowSchema) })
  .meta({ title: 'template-list' });
export type TemplateList = z.infer<typeof templateListSchema>;

export const templateSchema = z
  .object({
    schemaVersion,
    type: z.literal('template'),
    ...templateRowSchema.shape,
    slots: z.array(z.string()),
    text: z.string(),
  })
  .meta({ title: 'template' });
export type Template = z.infer<typeof templateSchema>;
