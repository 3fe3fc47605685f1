// tsc declares every module that the library runs. Only those that its exports' types reach are worth installing.
import { readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const types = fileURLToPath(new URL('../dist/types', import.meta.url));

const reached = new Set([join(types, 'index.d.ts')]);
for (const file of reached) {
  for (const [, module] of readFileSync(file, 'utf8').matchAll(/(?:from |import\(?\s?)['"](\.[^'"]*)\.tsx?['"]/g)) {
    reached.add(join(dirname(file), `${module}.d.ts`));
  }
}

const paths = readdirSync(types, { recursive: true, encoding: 'utf8' }).map((path) => join(types, path));
// Longest first, so that a directory comes after what it holds.
for (const path of paths.sort((a, b) => b.length - a.length)) {
  if (statSync(path).isDirectory()) {
    if (readdirSync(path).length === 0) rmdirSync(path);
  } else if (!reached.has(path)) rmSync(path);
}
