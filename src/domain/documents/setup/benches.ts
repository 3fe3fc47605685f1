import * as z from 'zod';

const schemaVersion = z.literal(2);
const names = z.array(z.string());
const reasons = z.array(z.object({ member: z.string(), reason: z.string() }));

export const benchSavedSchema = z
  .object({
    schemaVersion,
    type: z.literal('council-save'),
    ok: z.literal(true),
    name: z.string(),
    models: names,
    overwritten: z.boolean(),
  })
  .meta({ title: 'council-save' });
export type BenchSaved = z.infer<typeof benchSavedSchema>;

export const benchListSchema = z
  .object({
    schemaVersion,
    type: z.literal('council-list'),
    /** The bench that commands use when given none. */
    default: z.string().nullable(),
    councils: z.array(
      z.object({
        name: z.string(),
        builtin: z.boolean(),
        /** Left out for `free`, whose members follow the catalog. */
        members: names.optional(),
        /** A saved bench of the same name is used in its place. */
        shadowed: z.boolean().optional(),
      }),
    ),
  })
  .meta({ title: 'council-list' });
export type BenchList = z.infer<typeof benchListSchema>;

export const benchShownSchema = z
  .object({
    schemaVersion,
    type: z.literal('council-show'),
    name: z.string(),
    builtin: z.boolean(),
    members: names,
    /** The members that stand for a model. */
    resolved: names,
    dropped: reasons,
    /** Resolved members that a run drops until they have a key. */
    unkeyed: reasons,
    /** The model that each member which can run now is routed to. */
    routes: z.record(z.string(), z.string()),
  })
  .meta({ title: 'council-show' });
export type BenchShown = z.infer<typeof benchShownSchema>;
