import type { DecisionVerb } from '../../domain/scoring/scales.ts';
import { decideIssue } from '../../features/scoring/decide-issue.ts';
import { printResult } from '../output.ts';

export async function runDecide(
  [run = '', issue = '', decision = '']: readonly string[],
  { reason, cwd, json }: { reason?: string; cwd?: string; json?: boolean },
): Promise<number> {
  const { verdict, message } = await decideIssue({
    run,
    issue,
    decision: decision as DecisionVerb,
    reason,
    project: cwd,
  });
  printResult(verdict, json, () => message);
  return 0;
}
