import type { IssueView } from './issues.ts';

export interface ProjectLocation {
  /** Relative to the project, with forward slashes. */
  path: string;
  line?: number;
}

/** The checked place of the quote; failing that, a `path:line` that the reviewer gave. */
function claimedLocation({ evidence, place }: IssueView): ProjectLocation | undefined {
  if (evidence.status === 'verified' && evidence.path) return { path: evidence.path, line: evidence.line };
  const [, path, line] = /^([\w@+./-]{1,300}\.[a-z]\w{0,9})(?::(\d{1,9})|$| )/i.exec(place) ?? [];
  return path ? { path, line: Number(line) || undefined } : undefined;
}

/** Undefined for a path that is absolute or climbs out of the project. */
export function projectPath(path: string): string | undefined {
  // Through UTF-8 and back, because half of a surrogate pair cannot be encoded.
  const segments = new TextDecoder().decode(new TextEncoder().encode(path)).split(/[\\/]/);
  return segments[0] === '' || segments.includes('..') ? undefined : segments.join('/');
}

/** Where another tool should show the issue, if it has a place in the project. */
export function locationOf(issue: IssueView): ProjectLocation | undefined {
  const claimed = claimedLocation(issue);
  const path = claimed && projectPath(claimed.path);
  return path ? { path, line: claimed.line } : undefined;
}
