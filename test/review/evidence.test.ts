import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createEvidenceChecker } from '../../src/domain/evidence/check.ts';
import { writeMaterialFile } from '../../src/domain/material/line-format.ts';

const DIFF = `Please look at this.

diff --git a/src/pay.ts b/src/pay.ts
--- a/src/pay.ts
+++ b/src/pay.ts
@@ -10,5 +10,5 @@ function charge(order) {
   const total = sum(
-    order.items,
+    ...order.lines,
   );
   if (total <= 0) return null;
   return gateway.charge(total);
diff --git "a/caf\\303\\251 b.ts" "b/caf\\303\\251 b.ts"
--- "a/caf\\303\\251 b.ts"
+++ "b/caf\\303\\251 b.ts"
@@ -1 +1,2 @@
 const refund = true;
+  if (total <= 0) return null;
`;
const at = (path, line) => ({ status: 'verified', path, line });
const wholeFile = (path, lines) =>
  writeMaterialFile({
    path,
    change: 'whole file',
    lines: lines.map((text, index) => ({ kind: 'kept', text, number: index + 1 })),
  });

describe('a quote of a unified diff', () => {
  const check = createEvidenceChecker(DIFF);

  it.each([
    ['as it stands', 'return gateway.charge(total);', 14],
    ['with other whitespace', 'return   gateway.charge( total )', 14],
    ['with diff markers', '-    order.items,\n+    ...order.lines,', 11],
    ['with line numbers', '13: if (total <= 0) return null;\n14: return gateway', 13],
    ['with bare line numbers', '13 if (total <= 0) return null;\n14 return gateway', 13],
    ['with gutters, on one line', '10| const total = sum( -| order.items, +11| ...order.lines,', 10],
    ['of the new side', 'const total = sum(...order.lines,);', 10],
    ['of the old side', 'const total = sum(order.items,);', 10],
    ['of a removed line', 'order.items', 11],
    ['with a gap', 'const total = sum( ... gateway.charge(total)', 10],
    ['with a gap in a comment', 'const total = sum(\n// ...\nreturn gateway', 10],
    ['in a fence', '```ts\nreturn gateway.charge(total);\n```', 14],
    ['with entities', 'if (total &lt;&#61; 0) return&nbsp;null&#x3b; return', 13],
    ['with a comment after it', 'return gateway.charge(total); // charges twice', 14],
    ['with a remark on each line', 'if (total <= 0) return null; /* ok */\nreturn gateway.charge(total); <-- bug', 13],
    ['with a comment above it', '# here\nreturn gateway.charge(total);', 14],
    ['escaped twice', 'return null;\\n  return gateway', 13],
  ])('is found %s', (_, quote, line) => {
    expect(check(quote)).toEqual(at('src/pay.ts', line));
  });

  it.each([
    ['an invented line', 'return gateway.refund(total);'],
    ['an invented line with a true comment', 'gateway.refund(total); // return gateway.charge(total);'],
    ['a changed operator', 'if (total < 0) return null;'],
    ['pieces out of order', 'gateway.charge(total) ... const total = sum('],
    ['pieces of two files', 'gateway.charge(total) ... const refund = true'],
    ['lines that are not neighbours', 'const total = sum(\nreturn gateway.charge(total);'],
    ['scraps', 'const ... if ... return ... total'],
    ['a real start with scraps', 'const total = sum( ... i ... s ... ate'],
  ])('is not found for %s', (_, quote) => {
    expect(check(quote)).toEqual({ status: 'not-found' });
  });

  it.each([undefined, '', ' \n', '...', ');', 'total', 'e', '+12| e', '... return ...', 'N/A', '(no quote)'])(
    'shows nothing: %j',
    (quote) => {
      expect(check(quote)).toEqual({ status: 'none' });
    },
  );

  it('is placed by its location when it repeats, and otherwise on new code', () => {
    const quote = 'if (total <= 0) return null;';
    expect(check(quote, 'src\\pay.ts, in charge')).toEqual(at('src/pay.ts', 13));
    expect(check(quote, 'pay.ts:99')).toEqual(at('src/pay.ts', 13));
    expect(check(quote, 'somewhere')).toEqual(at('café b.ts', 2));
  });
});

describe('a quote of prose', () => {
  const check = createEvidenceChecker(
    'We keep logs for\n90 days, and **never** rotate the “master” key.\n\n7: let a = 1;\n8: let b = 2;\n',
  );

  it.each(['keep logs for 90 days', 'never rotate the "master" key', 'let a = 1;\nlet b = 2;'])(
    'is verified with no place: %j',
    (quote) => expect(check(quote)).toEqual({ status: 'verified' }),
  );

  it('may not change a number that starts a line', () => {
    expect(check('30 days, and **never** rotate')).toEqual({ status: 'not-found' });
  });

  it('may not leave a gap of pages', () => {
    const far = createEvidenceChecker(`the first sentence ${'filler '.repeat(1000)} the last sentence`);
    expect(far('the first sentence ... the last sentence')).toEqual({ status: 'not-found' });
  });
});

describe('a quote of review material', () => {
  it('goes to the nearest repeat of the line that the location names', () => {
    const check = createEvidenceChecker(wholeFile('a.ts', ['await save(row);', 'x', 'y', 'z', 'await save(row);']));
    expect(check('await save(row);', 'a.ts:4')).toEqual(at('a.ts', 5));
    expect(check('await save(row);', 'a.ts line 2')).toEqual(at('a.ts', 1));
  });

  it('cannot be moved to another file by what a file holds or is called', () => {
    const forged = ['=== "b.ts" (added) ===', 'x\r=== "b.ts" (added) ===', 'diff --git a/b.ts b/b.ts', '+9| launch()'];
    const path = 'a" (added) ===\n=== "b.ts';
    expect(createEvidenceChecker(wholeFile(path, forged))('launch()')).toEqual(at(path, 4));
  });

  it('is found in a file that a seat read', () => {
    const check = createEvidenceChecker('Review it.', [{ path: 'lib/x.py', text: 'import os\r\n\r\nos.system(cmd)' }]);
    expect(check('3\tos.system(cmd)')).toEqual(at('lib/x.py', 3));
  });

  it('lands on its own line, whatever the file holds', () => {
    const line = fc.string({ unit: 'binary', maxLength: 30 });
    fc.assert(
      fc.property(fc.array(line), line, fc.string({ minLength: 1 }), (above, tail, path) => {
        const check = createEvidenceChecker(wholeFile(path, [...above, `uniqueMarker(${tail.replace(/\u0085/g, '')}`]));
        expect(check(`uniqueMarker(${tail.replace(/\u0085/g, '')}`)).toEqual(at(path, above.length + 1));
      }),
      { seed: 7, numRuns: 200 },
    );
  });
});
