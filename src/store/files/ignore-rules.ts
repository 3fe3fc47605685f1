import ignore, { type Ignore } from 'ignore';

/** The rules of one .gitignore, and the length of its directory's path in the project. */
export interface IgnoreFile {
  prefixLength: number;
  rules: Ignore;
}

/** `directory` is from the project, and empty for the project itself. */
export function ignoreFile(directory: string, text: string): IgnoreFile {
  return { prefixLength: directory ? directory.length + 1 : 0, rules: ignore({ allowRelativePaths: true }).add(text) };
}

/** `ignoreFiles` run from the project down, and the deepest that speaks of the path decides. */
export function isIgnored(path: string, ignoreFiles: readonly IgnoreFile[]): boolean {
  for (const { prefixLength, rules } of ignoreFiles.toReversed()) {
    const { ignored, unignored } = rules.test(path.slice(prefixLength));
    if (ignored || unignored) return ignored;
  }
  return false;
}
