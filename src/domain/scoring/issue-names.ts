import type { Issue } from '../documents/scoring/tally.ts';
import type { Verdict } from '../documents/scoring/verdict.ts';
import { badArgs } from '../errors.ts';
import { shown } from '../json.ts';

/** The issues that a user named, each once: by id, by number, or by one of their findings. */
export function issuesNamed(names: readonly string[], { issues, runId }: Verdict): Issue[] {
  const named = names.map((typed) => {
    const name = typed.trim().toLowerCase();
    const found = issues.find(({ id, findingIds }) =>
      [id, id.replace('issue-', ''), ...findingIds].some((each) => each.toLowerCase() === name),
    );
    if (found) return found;
    const known = issues.length > 0 ? `Its issues are issue-1 to issue-${issues.length}.` : 'It found none.';
    throw badArgs(`${runId} has no issue ${shown(typed)}.`, known);
  });
  return [...new Set(named)];
}
