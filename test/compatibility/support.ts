// Each set in fixtures/stored is what one version left on disk after scripted runs, as a map of path to text.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../support/sandbox.ts';

/** Writes a set into the box. `values` fill further placeholders, in its paths and its texts. */
export function restore(version: string, box, values: Record<string, string> = {}) {
  const all = { ...values, root: box.root.replaceAll('\\', '/'), provider: box.provider.baseURL };
  const fill = (text: string) => text.replace(/<(\w+)>/g, (whole, name) => all[name] ?? whole);
  const files = JSON.parse(readFileSync(join(REPOSITORY, 'test', 'fixtures', 'stored', `${version}.json`), 'utf8'));
  for (const [path, text] of Object.entries<string>(files)) box.write(join(box.root, fill(path)), fill(text));
  return { ...box, json: async (...args: string[]) => (await box.run([...args, '--json'])).json() };
}
