import { spelledOut } from '../../domain/text/plain.ts';
import { applyFixes, type FixOptions } from '../../features/fix/apply-fixes.ts';
import { describeFixes } from '../../features/fix/describe-fixes.ts';
import { print, printJson, printNotice } from '../output.ts';

export async function fix(options: FixOptions, json?: boolean): Promise<number> {
  const result = await applyFixes(options);
  if (json) printJson(result);
  else if (options.dryRun) {
    // Piped, the patch must be exact. On a terminal, a model's text must not hide anything.
    if (result.patch) print(process.stdout.isTTY ? spelledOut(result.patch) : result.patch);
    printNotice(describeFixes(result));
  } else print(describeFixes(result));
  return result.exitCode;
}
