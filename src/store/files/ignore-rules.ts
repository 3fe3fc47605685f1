import ignore, { type Ignore } from 'ignore';

const OPTIONS = { allowRelativePaths: true };

/** The rules of one .gitignore, and the length of its directory's path in the project. */
export interface IgnoreFile {
  prefixLength: number;
  rules: Ignore;
}

/** `directory` is from the project, and empty for the project itself. */
export function ignoreFile(directory: string, text: string): IgnoreFile {
  return { prefixLength: directory ? directory.length + 1 : 0, rules: ignore(OPTIONS).add(text) };
}

/** The library ignores all that lies in an ignored directory, even one that a deeper .gitignore has taken back. */
function withParentsTakenBack(rules: Ignore, path: string): Ignore {
  const parents = path.replace(/\/$/, '').split('/').slice(0, -1);
  if (parents.length === 0 || !rules.ignores(`${parents.join('/')}/`)) return rules;
  const takingBack = parents.map((_, depth) => `!/${'*/'.repeat(depth + 1)}`);
  return ignore(OPTIONS).add(rules).add(takingBack);
}

/**
 * `ignoreFiles` run from the project down, and the deepest that speaks of the path decides. Its parents are for the
 * caller to check.
 */
export function isIgnored(path: string, ignoreFiles: readonly IgnoreFile[]): boolean {
  for (const { prefixLength, rules } of ignoreFiles.toReversed()) {
    const own = path.slice(prefixLength);
    const { ignored, unignored } = withParentsTakenBack(rules, own).test(own);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules that reach the directory at `segments`. No rule inside an ignored directory takes anything back. */
export function rulesAbove(
  segments: readonly string[],
  ignoreFilesIn: (directory: string) => IgnoreFile[],
): IgnoreFile[] | 'ignored' {
  const above: IgnoreFile[] = [];
  for (const depth of segments.keys()) {
    above.push(...ignoreFilesIn(segments.slice(0, depth).join('/')));
    if (isIgnored(`${segments.slice(0, depth + 1).join('/')}/`, above)) return 'ignored';
  }
  return above;
}
