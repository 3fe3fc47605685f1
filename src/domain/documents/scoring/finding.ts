import * as z from 'zod';
import { OVERALL_VERDICTS, SEVERITIES, TIERS } from '../../scoring/scales.ts';

export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

export const tierSchema = z.enum(TIERS);
export type Tier = z.infer<typeof tierSchema>;

export const overallVerdictSchema = z.enum(OVERALL_VERDICTS);
export type OverallVerdict = z.infer<typeof overallVerdictSchema>;

/** Whether a finding's quote is really in the material, and where. */
export const evidenceSchema = z.object({
  status: z.enum(['verified', 'not-found', 'none']),
  path: z.string().optional(),
  line: z.number().optional(),
  /** In a PDF, which has no line numbers. */
  page: z.number().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** How many peers agree, dispute and are neutral. */
export const basisSchema = z.object({ a: z.number(), d: z.number(), n: z.number() });
export type Basis = z.infer<typeof basisSchema>;

/** A finding as a reviewer writes it. */
export const reviewFindingSchema = z.object({
  id: z.number(),
  severity: severitySchema,
  claim: z.string(),
  location: z.string(),
  rationale: z.string(),
  quote: z.string().optional(),
  /** The text that should replace the quote. */
  suggestion: z.string().optional(),
});
export type ReviewFinding = z.infer<typeof reviewFindingSchema>;

/** A suggestion as an edit of whole lines of the reviewed code. `old` and `new` have no final line end. */
const suggestedEditSchema = z.object({
  path: z.string(),
  /** The first line of `old`. */
  line: z.number(),
  old: z.string(),
  new: z.string(),
  /** The lines next to `old`, by which it is recognised once it has moved. */
  above: z.string().optional(),
  below: z.string().optional(),
});
export type SuggestedEdit = z.infer<typeof suggestedEditSchema>;

/** A finding once it belongs to a run. */
export const raisedFindingSchema = z.object({
  id: z.string(),
  /** An alias; `raiserSeat` tells twins apart. */
  raiser: z.string().default(''),
  raiserSeat: z.string().optional(),
  /** In a review that was split, the part in which it was raised. */
  part: z.number().optional(),
  severity: severitySchema,
  claim: z.string().optional(),
  location: z.string().optional(),
  rationale: z.string().optional(),
  quote: z.string().optional(),
  evidence: evidenceSchema.optional(),
  suggestion: z.string().optional(),
  /** Computed from `suggestion`, when the quote has one certain place in the code. */
  suggestedEdit: suggestedEditSchema.optional(),
  debate: z
    .object({ action: z.enum(['defended', 'amended', 'withdrawn', 'no-response']), previousTier: tierSchema })
    .optional(),
});
export type RaisedFinding = z.infer<typeof raisedFindingSchema>;

export const voteSchema = z.object({
  /** An alias; `seat` tells twins apart. */
  judge: z.string().default(''),
  seat: z.string().optional(),
  /** Only `agree`, `dispute` and `neutral` count. */
  verdict: z.string().trim().toLowerCase(),
  reason: z.string().optional(),
  /** Another finding about the same defect. */
  sameAs: z.string().optional(),
});
export type Vote = z.infer<typeof voteSchema>;
