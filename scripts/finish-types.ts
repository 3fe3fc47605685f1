// Finishes the declarations that tsc wrote, for those who install the package.
import { cpSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { helpOf } from '../src/domain/options/options.ts';
import { OPTIONS } from '../src/domain/options/table.ts';
import { LIBRARY_ENTRIES } from './bundle.ts';

const types = fileURLToPath(new URL('../dist/types', import.meta.url));

// Each option's help becomes its doc comment, which editors show.
const table = join(types, 'domain/options/table.d.ts');
const documented = readFileSync(table, 'utf8').replace(
  /^ {4}readonly (\w+): \{/gm,
  (line, name: keyof typeof OPTIONS) => `    /** ${helpOf(OPTIONS[name])}. */\n${line}`,
);
writeFileSync(table, documented);

// tsc declares every module that the library runs. Only those that its exports' types reach are worth installing.
const reached = new Set(
  Object.values(LIBRARY_ENTRIES).map((source) => join(types, source.replace(/^src\/(.*)\.ts$/, '$1.d.ts'))),
);
for (const file of reached) {
  for (const [, module] of readFileSync(file, 'utf8').matchAll(/(?:from |import\(?\s?)['"](\.[^'"]*)\.tsx?['"]/g)) {
    reached.add(join(dirname(file), `${module}.d.ts`));
  }
}

// The exported types are inferred from zod schemas. Its declarations are copied in, so that nobody has to install it.
const zod = fileURLToPath(new URL('../node_modules/zod', import.meta.url));
const zodFiles = new Set([join(zod, 'index.d.ts')]);
for (const file of zodFiles) {
  for (const [, module] of readFileSync(file, 'utf8').matchAll(/(?:from |import\(?\s?)"(\.[^"]*)\.js"/g)) {
    zodFiles.add(join(dirname(file), `${module}.d.ts`));
  }
}
for (const file of reached) {
  const toCopy = relative(dirname(file), join(types, 'zod')).replaceAll('\\', '/');
  const pointAtCopy = (_: string, lead: string, inner = ''): string => `${lead}'./${toCopy}${inner}/index.js'`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(from |import\()['"]zod(\/[\w/]+)?['"]/g, pointAtCopy));
}

const paths = readdirSync(types, { recursive: true, encoding: 'utf8' }).map((path) => join(types, path));
// Longest first, so that a directory comes after what it holds.
for (const path of paths.sort((a, b) => b.length - a.length)) {
  if (statSync(path).isDirectory()) {
    if (readdirSync(path).length === 0) rmdirSync(path);
  } else if (!reached.has(path)) rmSync(path);
}
for (const file of zodFiles) cpSync(file, join(types, 'zod', relative(zod, file)));
