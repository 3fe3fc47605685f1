import * as z from 'zod';
import { conformanceSchema } from '../council/run-stat.ts';
import { severitySchema } from './finding.ts';

/** How one model did in one council. */
export const councilLedgerRowSchema = z
  .object({
    schemaVersion: z.literal(2),
    runId: z.string(),
    date: z.string().nullable(),
    runType: z.string().nullable(),
    /** An alias. */
    model: z.string(),
    resolvedModel: z.string().optional(),
    role: z.string(),
    wasChair: z.boolean(),
    judged: z.boolean(),
    streetCredWithSelf: z.number().nullable(),
    streetCredPeersOnly: z.number().nullable(),
    findingsRaised: z.number(),
    /** The new issues that no other model raised. */
    soleIssues: z.number().optional(),
    /** Of all its calls in the run, in US dollars. Absent when that is not known. */
    cost: z.number().optional(),
    bySeverity: z.record(severitySchema, z.number()),
    confirmRate: z.number().nullable(),
    factErrorRate: z.number().nullable(),
    conformance: conformanceSchema,
    /** Its place among the rows of one tally, from 0, so that a later tally of the run can replace them all. */
    row: z.number().optional(),
  })
  .meta({ title: 'council-ledger-row' });
export type CouncilLedgerRow = z.infer<typeof councilLedgerRowSchema>;
