import * as z from 'zod';
import type { CouncilPlan } from '../../council/plan.ts';
import type { Message } from '../../leg/message.ts';
import type { CallRecord, LegResult } from '../../leg/result.ts';
import type { SandboxResult } from '../../proof/sandbox.ts';
import type { Decided } from '../../scoring/carry-decisions.ts';
import { spendRowSchema } from '../spend/spend-row.ts';
import type { CouncilRun } from './council-run.ts';

/** The runtime's own records are published as plain objects: only a resume reads what is inside them. */
function opaque<Value>(): z.ZodType<Value> {
  return z.looseObject({}) as unknown as z.ZodType<Value>;
}

const callFields = {
  legId: z.string(),
  /** What the call counts for against the ceiling, in US dollars. */
  charge: z.number(),
  record: opaque<CallRecord>(),
  row: spendRowSchema,
};

/** One line of journal.jsonl. A fanout's or a session's has only `reserved` and `settled`. */
export const journalEntrySchema = z
  .discriminatedUnion('kind', [
    /** The first line, and again at each resume. */
    z.object({
      kind: z.literal('plan'),
      format: z.number(),
      nonce: z.string(),
      plan: opaque<CouncilPlan>(),
      /** The run had ended, and its lost calls are now made again. */
      reopens: z.boolean().optional(),
      /** The run had ended, and only proofs are now added to it. */
      addsProofs: z.boolean().optional(),
      /** The time since the run's last event. */
      pause: z.object({ from: z.string(), to: z.string() }).optional(),
      /** The user's decisions on the verdict that the run had. */
      decided: opaque<Decided>().optional(),
    }),
    z.object({
      kind: z.literal('wave'),
      waveId: z.string(),
      phase: z.number(),
      part: z.number().optional(),
      deadReason: z.string().optional(),
    }),
    /** Written before a call, and says how it is settled if the process dies first. */
    z.object({ kind: z.literal('reserved'), ...callFields }),
    z.object({
      kind: z.literal('settled'),
      ...callFields,
      reply: opaque<Message>().optional(),
      truncated: z.boolean().optional(),
    }),
    z.object({ kind: z.literal('tool'), legId: z.string(), message: opaque<Message>() }),
    z.object({ kind: z.literal('result'), legId: z.string(), result: opaque<LegResult>() }),
    /** One run of the command that the prover of that wave gave. */
    z.object({
      kind: z.literal('command'),
      waveId: z.string(),
      index: z.number(),
      endedAtMs: z.number(),
      result: opaque<SandboxResult>(),
    }),
    /** Written before the council ledger's rows. */
    z.object({ kind: z.literal('ledger') }),
    /** The run.json of a run that has ended, so that the file can be rebuilt. */
    z.object({ kind: z.literal('ended'), run: opaque<CouncilRun>() }),
  ])
  .meta({ title: 'council-journal-entry' });
export type JournalEntry = z.infer<typeof journalEntrySchema>;
export type Entry<Kind extends JournalEntry['kind']> = Extract<JournalEntry, { kind: Kind }>;
