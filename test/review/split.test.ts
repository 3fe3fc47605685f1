import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeMaterialFile } from '../../src/domain/material/line-format.ts';
import { splitFiles } from '../../src/features/review/split.ts';

function fileOf(path: string, texts: (string | null)[]) {
  const lines = texts.map((text, index) =>
    text === null ? { kind: 'gap', text: '' } : { kind: 'added', text, number: index + 1 },
  );
  const material = { path, change: 'changed', lines };
  const text = writeMaterialFile(material);
  return { status: 'reviewed', path, material, text, bytes: Buffer.byteLength(text) + 1, isGuessed: false };
}

const sized = (sizes: Record<string, number>) =>
  Object.entries(sizes).map(([path, bytes]) => fileOf(path, ['x'.repeat(bytes)]));
const pathsOf = (parts) => parts.map((files) => files.map(({ path }) => path).join(' '));

test('a directory that fits stays whole, and a header stays with its source', () => {
  const files = sized({
    'a/1.js': 300,
    'b/1.js': 300,
    'a/2.js': 300,
    'b/2.js': 300,
    'c/a.c': 600,
    'c/b.c': 200,
    'c/b.h': 200,
  });
  expect(pathsOf(splitFiles(files, 1000, true))).toEqual(['a/1.js a/2.js', 'b/1.js b/2.js', 'c/a.c', 'c/b.c c/b.h']);
});

test('a test goes with its source, or after all the source', () => {
  const files = sized({
    'a.md': 400,
    'test/test_pay.py': 400,
    'src/pay.py': 400,
    'src/tax.py': 400,
    'src/tax.spec.py': 400,
  });
  expect(pathsOf(splitFiles(files, 1000, true))).toEqual([
    'test/test_pay.py src/pay.py',
    'src/tax.py src/tax.spec.py',
    'a.md',
  ]);
  expect(pathsOf(splitFiles(files, 1000, false))).toEqual([
    'src/pay.py src/tax.py',
    'src/tax.spec.py test/test_pay.py',
    'a.md',
  ]);
});

test('a huge file is cut between hunks, and a huge hunk between definitions', () => {
  const body = (name: string) => [name, ...Array(4).fill(`  ${'x'.repeat(80)}`)];
  const firstLines = (texts) =>
    splitFiles([fileOf('a.js', texts)], 1000, true).map(
      ([{ material }]) => material.lines.find(({ text }) => text).text,
    );
  expect(firstLines(['f', 'g', 'h'].flatMap((name) => [null, ...body(name)]))).toEqual(['f', 'h']);
  expect(firstLines(['f', 'g', 'h'].flatMap((name) => [...body(name), '']))).toEqual(['f', 'h']);
});

test('no part is over its room, and no line is lost or changed', () => {
  const line = fc.oneof(
    fc.constantFrom(null, ''),
    fc
      .tuple(fc.constantFrom('x', ' y', 'é', '支', '😀', '\0'), fc.nat(1500))
      .map(([text, count]) => text.repeat(count)),
  );
  const path = fc
    .array(fc.constantFrom('a', 'b', 'test'), { maxLength: 3 })
    .chain((directories) =>
      fc.constantFrom('x.js', 'x.test.js', 'y.md', '.env.example').map((name) => [...directories, name].join('/')),
    );
  const textByLine = (files) => {
    const texts: Record<string, string> = {};
    for (const { path, material } of files)
      for (const { number, text } of material.lines)
        if (number) texts[`${path}:${number}`] = [...(texts[`${path}:${number}`] ?? ''), ...text].sort().join('');
    return texts;
  };
  const changes = fc.uniqueArray(fc.tuple(path, fc.array(line, { maxLength: 20 })), {
    selector: ([name]) => name,
    maxLength: 8,
  });
  const property = fc.property(changes, fc.boolean(), (change, pairsTests) => {
    const files = change.map(([name, texts]) => fileOf(name, texts));
    const parts = splitFiles(files, 2000, pairsTests);
    for (const part of parts) expect(part.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(2000);
    expect(textByLine(parts.flat())).toEqual(textByLine(files));
    expect(new Set(parts.flat().map((file) => file.path)).size).toBe(files.length);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
