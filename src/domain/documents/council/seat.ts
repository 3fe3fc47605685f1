import * as z from 'zod';

export const seatSchema = z.object({
  /** The alias; twins are `alias#1`, `alias#2`. */
  id: z.string(),
  alias: z.string(),
  role: z.string(),
  lens: z.string().nullable(),
  position: z.number(),
});
export type Seat = z.infer<typeof seatSchema>;
