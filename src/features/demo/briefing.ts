import { writeMaterialFile } from '../../domain/material/line-format.ts';
import { writeBriefing } from '../review/briefing.ts';

export const SAMPLE_PATH = 'examples/refunds.js';

/** What `amicus review examples/refunds.js` would send, made without git or the user's keys. */
export function demoBriefing(sample: string): string {
  const lines = sample
    .trimEnd()
    .split(/\r?\n/)
    .map((text, index) => ({ kind: 'kept' as const, text, number: index + 1 }));
  const text = writeMaterialFile({ path: SAMPLE_PATH, change: 'whole file', lines });
  return writeBriefing('files', { shown: [{ path: SAMPLE_PATH, text }], leftOut: [] });
}
