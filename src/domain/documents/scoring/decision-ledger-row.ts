import * as z from 'zod';
import { decisionKindSchema } from './decisions.ts';

/** One decision on an issue. A later row with the same `runId` and `issue` replaces it. */
export const decisionLedgerRowSchema = z
  .object({
    schemaVersion: z.literal(2),
    /** The run that found the issue. */
    runId: z.string(),
    /** Its fingerprint, or its id where it has none. */
    issue: z.string(),
    /** Null when the decision was cleared. */
    decision: decisionKindSchema.nullable(),
    /** The aliases of the seats that raised it. */
    models: z.array(z.string()),
  })
  .meta({ title: 'decision-ledger-row' });
export type DecisionLedgerRow = z.infer<typeof decisionLedgerRowSchema>;
