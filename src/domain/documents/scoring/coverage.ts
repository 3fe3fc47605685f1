import * as z from 'zod';

/** What became of one changed or named file in a review. */
export const fileCoverageSchema = z.object({
  /** From the repository's root. A path that ends in a slash stands for a whole directory. */
  path: z.string(),
  /** `excluded` needs no review, as with a lock file. `unreviewed` needed one, so the gate cannot pass. */
  status: z.enum(['reviewed', 'excluded', 'unreviewed']),
  /** A code such as `lock-file` or `too-large`, and null for a reviewed file. Later versions may add codes. */
  reason: z.string().nullable(),
  /** In a review that was split, the parts that show the file. */
  parts: z.array(z.number()).optional(),
});
export type FileCoverage = z.infer<typeof fileCoverageSchema>;

export const coverageSchema = z.array(fileCoverageSchema);
