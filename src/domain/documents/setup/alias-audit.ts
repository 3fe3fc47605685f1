import * as z from 'zod';

const count = z.number().int();

export const aliasAuditSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('alias-audit'),
    catalogAvailable: z.boolean(),
    /** Names in the config that stand for no listed model. `source` is `user-config` for an alias, else the key. */
    stale: z.array(
      z.object({ alias: z.string(), model: z.string(), source: z.string(), suggestions: z.array(z.string()) }),
    ),
    staleCount: count,
    /** Stored aliases whose family has a newer member. */
    drifted: z.array(z.object({ alias: z.string(), stored: z.string(), current: z.string() })),
    driftedCount: count,
    /** Built-in ids that a gateway no longer lists. `current` is what the alias takes there, if anything. */
    gatewayFindings: z.array(
      z.object({
        alias: z.string(),
        gateway: z.enum(['direct', 'openrouter']),
        model: z.string(),
        current: z.string().nullable(),
      }),
    ),
    gatewayFindingsCount: count,
    probe: z.array(
      z.object({
        alias: z.string(),
        target: z.string(),
        outcome: z.enum(['served', 'accepted-but-silent', 'error']),
        detail: z.string().nullable(),
        /** US dollars. */
        cost: z.number().nullable(),
      }),
    ),
    probeCount: count,
    /** Why a live check that was asked for sent nothing. */
    probeSkipped: z.string().nullable(),
  })
  .meta({ title: 'alias-audit' });
export type AliasAudit = z.infer<typeof aliasAuditSchema>;
