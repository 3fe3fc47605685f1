import * as z from 'zod';
import { noteSchema } from '../note.ts';

const checkSchema = z.object({
  id: z.string(),
  name: z.string(),
  status: z.enum(['ok', 'warn', 'error']),
  message: z.string(),
  hint: z.string().nullable(),
});
export type DoctorCheck = z.infer<typeof checkSchema>;

export const doctorSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('doctor'),
    /** No check is an error. */
    ok: z.boolean(),
    version: z.string(),
    timestamp: z.string(),
    checks: z.array(checkSchema),
    /** A `heal` for each thing that was fixed, and a `degrade` for each that could not be. */
    degrades: z.array(noteSchema).optional(),
  })
  .meta({ title: 'doctor' });
export type Doctor = z.infer<typeof doctorSchema>;
