import type { FixResult } from '../domain/documents/scoring/fix.ts';
import { badArgs } from '../domain/errors.ts';
import { checkValue } from '../domain/options/check.ts';
import * as fixes from '../features/fix/apply-fixes.ts';
import { refuseUnknown } from './call.ts';

const TYPES = { run: 'string', issues: 'list', addTest: 'boolean', dryRun: 'boolean', project: 'string' } as const;

/**
 * Applies a council's fixes to the working tree, each whole or not at all, and records their issues as applied.
 * A fix that does not fit is no error: `fixes` gives each one's status and reason.
 */
export async function applyFixes(options: fixes.FixOptions): Promise<FixResult> {
  if (typeof options?.run !== 'string') throw badArgs('No run is named.', "Give a council's id or directory as run.");
  refuseUnknown(options, Object.keys(TYPES));
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const checked = given.map(([name, value]) => [
    name,
    checkValue({ type: TYPES[name as keyof typeof TYPES] }, value, name),
  ]);
  return fixes.applyFixes(Object.fromEntries(checked));
}
