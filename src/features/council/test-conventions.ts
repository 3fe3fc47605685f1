// How a project is tested, as far as its file names and manifests tell.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fieldsOf } from '../../domain/json.ts';
import type { TestConventions } from '../../domain/proof/settings.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';

const MAX_MANIFESTS = 12;
const MAX_TEST_FILES = 200;
const MAX_SCRIPT_CHARS = 200;
const MANIFEST =
  /^(?:package\.json|(?:vitest|jest)\.config\.\w+|pyproject\.toml|pytest\.ini|tox\.ini|setup\.cfg|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json|Makefile)$/;
const TEST_FILE =
  /[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_[^/]+$|Tests?\.\w+$|(?:^|\/)(?:tests?|__tests__|spec)\/[^/]+$/;

function testScriptOf(file: string): string {
  try {
    const { test } = fieldsOf(fieldsOf(JSON.parse(readFileSync(file, 'utf8'))).scripts);
    return typeof test === 'string' ? `, whose test script is: ${shorten(oneLine(test), MAX_SCRIPT_CHARS)}` : '';
  } catch {
    return '';
  }
}

function filesIn(copy: string, directory = ''): string[] {
  return readdirSync(join(copy, directory), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(directory, entry.name);
    return entry.isDirectory() ? filesIn(copy, path) : entry.isFile() ? path : [];
  });
}

/** What lies nearest to the reviewed `paths` comes first. */
export function testConventions(copy: string, paths: readonly string[]): TestConventions {
  const above = (path: string): string[] => (path === '.' ? [] : [path, ...above(posix.dirname(path))]);
  const reviewed = new Set(paths.flatMap(above));
  const nearness = (path: string): number => above(path).filter((each) => reviewed.has(each)).length;
  const files = filesIn(copy);
  const isAboveReview = (path: string): boolean => !path.includes('/') || reviewed.has(posix.dirname(path));
  const manifests = files.filter((path) => MANIFEST.test(posix.basename(path)) && isAboveReview(path));
  const tests = files.filter((path) => TEST_FILE.test(path)).map((path) => ({ path, nearness: nearness(path) }));
  return {
    manifests: manifests
      .slice(0, MAX_MANIFESTS)
      .map((path) => `There is ${path}${path.endsWith('package.json') ? testScriptOf(join(copy, path)) : ''}`),
    testFiles: tests
      .sort((a, b) => b.nearness - a.nearness)
      .slice(0, MAX_TEST_FILES)
      .map(({ path }) => path),
  };
}
