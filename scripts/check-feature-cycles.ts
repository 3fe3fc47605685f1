// Fails if feature folders import each other in a circle. Biome finds circles of files, and two folders can form one
// without any file being in a circle. Type-only and dynamic imports count.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const FEATURES = fileURLToPath(new URL('../src/features', import.meta.url));
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*'(\.[^']*)'/g;

/** For each feature, the other features that it imports, each with one file that does so. */
type Imports = Map<string, Map<string, string>>;

function readImports(): Imports {
  const imports: Imports = new Map();
  const featureOf = (path: string): string => path.split(sep)[0] ?? '';
  for (const file of readdirSync(FEATURES, { recursive: true, encoding: 'utf8' })) {
    if (!/\.tsx?$/.test(file)) continue;
    const targets = imports.get(featureOf(file)) ?? new Map<string, string>();
    imports.set(featureOf(file), targets);
    for (const [, specifier = ''] of readFileSync(join(FEATURES, file), 'utf8').matchAll(RELATIVE_IMPORT)) {
      const target = featureOf(join(dirname(file), specifier));
      if (target !== '..' && target !== featureOf(file)) targets.set(target, file);
    }
  }
  return imports;
}

/** Each circle is described by the imports that form it. */
function findCircles(imports: Imports): string[][] {
  const circles: string[][] = [];
  const visited = new Set<string>();
  const visit = (feature: string, path: string[], steps: string[]): void => {
    if (path.includes(feature)) circles.push(steps.slice(path.indexOf(feature)));
    if (visited.has(feature)) return;
    visited.add(feature);
    for (const [target, file] of imports.get(feature) ?? []) {
      visit(target, [...path, feature], [...steps, `${file} imports ${target}`]);
    }
  };
  for (const feature of imports.keys()) visit(feature, [], []);
  return circles;
}

for (const circle of findCircles(readImports())) {
  console.error(`Features import each other in a circle:\n  ${circle.join('\n  ')}`);
  process.exitCode = 1;
}
