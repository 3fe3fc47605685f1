import * as z from 'zod';

export const setupSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('setup'),
    configPath: z.string(),
    /** The name of the bench that commands use when given none. */
    council: z.string(),
    models: z.array(z.string()),
    chair: z.string().nullable(),
    default: z.string().nullable(),
    /** The bench was set up before, and still works. */
    kept: z.boolean(),
    /** US dollars for a review of a typical change, seats of unknown price aside. Null for a bench that was kept. */
    estimatedCost: z.number().nullable(),
    notices: z.array(z.string()),
  })
  .meta({ title: 'setup' });
export type Setup = z.infer<typeof setupSchema>;

export const aliasSavedSchema = z
  .object({ schemaVersion: z.literal(2), type: z.literal('alias'), alias: z.string(), model: z.string() })
  .meta({ title: 'alias' });
export type AliasSaved = z.infer<typeof aliasSavedSchema>;
