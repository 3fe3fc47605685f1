import * as z from 'zod';
import { usageSchema } from '../spend/usage.ts';

export const machineNameSchema = z.enum([
  'leg',
  'wave',
  'stage',
  'retry-unit',
  'council',
  'repair',
  'chair',
  'proof',
  'admission',
  'parts',
  'part',
]);
export type MachineName = z.infer<typeof machineNameSchema>;

/** One line of events.jsonl: one transition of one actor. The list of event names is open. */
export const runEventSchema = z
  .object({
    schemaVersion: z.literal(1),
    type: z.literal('event'),
    event: z.string(),
    ts: z.string(),
    /** The wave of a leg or wave line; otherwise the run. */
    id: z.string(),
    seq: z.number(),
    machine: machineNameSchema,
    actor: z.string(),
    /** States are dotted paths, such as `calling.listening`. */
    from: z.string().nullable(),
    to: z.string(),
    legId: z.string().optional(),
    legIds: z.array(z.string()).optional(),
    model: z.string().optional(),
    modelInput: z.string().optional(),
    models: z.array(z.string()).optional(),
    role: z.string().optional(),
    seat: z.string().optional(),
    provider: z.string().optional(),
    /** How many calls the provider is given at once. */
    limit: z.number().optional(),
    fromModel: z.string().optional(),
    toModel: z.string().optional(),
    reason: z.string().optional(),
    attempt: z.number().optional(),
    delayMs: z.number().optional(),
    status: z.string().optional(),
    durationMs: z.number().nullable().optional(),
    usage: usageSchema.nullable().optional(),
    counts: z.record(z.string(), z.number()).optional(),
    exitCode: z.number().optional(),
    retryOf: z.string().optional(),
    bench: z.array(z.string()).optional(),
    chair: z.string().nullable().optional(),
    issue: z.string().optional(),
    stage: z.string().optional(),
    /** On the lines of a part, and of its stages. */
    part: z.number().optional(),
    waveId: z.string().nullable().optional(),
  })
  .meta({ title: 'event' });
export type RunEvent = z.infer<typeof runEventSchema>;
