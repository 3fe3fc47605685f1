import { describe, expect, it } from 'vitest';
import { createEvidenceChecker } from '../../src/domain/evidence/check.ts';
import { createSuggestionPlacer } from '../../src/domain/evidence/suggested-edit.ts';
import { readReview } from '../../src/domain/replies/review.ts';
import { FINDING, review } from '../support/replies.ts';

const MATERIAL = `=== "pay.py" (changed) ===
1| def pay(order):
-|     total = order.net
+2|     total = order.gross  # cents
3|     if total >= limit:
4|         return decline(order)
5|     return decline(order)
@@ def refund
9|     token = "[masked]" + suffix
`;

function placed(quote: string, suggestion: string, location = 'pay.py') {
  const evidence = createEvidenceChecker(MATERIAL)(quote, location);
  expect(evidence.status).toBe('verified');
  return createSuggestionPlacer(MATERIAL, [])({ quote, suggestion, location }, evidence);
}

describe('a suggestion', () => {
  it('becomes an edit of whole lines, with their neighbours', () => {
    expect(placed('total >= limit', 'total > limit')).toEqual({
      path: 'pay.py',
      line: 3,
      old: '    if total >= limit:',
      new: '    if total > limit:',
      above: '    total = order.gross  # cents',
      below: '        return decline(order)',
    });
  });

  it.each([
    ['other spacing', 'if total>=limit :', 'if total > limit:', '    if total > limit:'],
    ['line numbers', '3|     if total >= limit:', '3|     if total > limit:', '    if total > limit:'],
    ['new indentation', 'if total >= limit:', '  if total >= limit:', '  if total >= limit:'],
    ['flush lines', 'total = order.gross', 'check(order)\ntotal = 1', '    check(order)\n    total = 1  # cents'],
    [
      'indented lines',
      'total = order.gross',
      'check(order)\n    total = 1',
      '    check(order)\n    total = 1  # cents',
    ],
    ['two lines', 'if total >= limit:\n    return decline(order)', 'if a:\n    b()', '    if a:\n        b()'],
    ['a replacement pattern', 'order.gross', "'$&'", "    total = '$&'  # cents"],
  ])('is placed despite %s', (_, quote, suggestion, expected) => {
    expect(placed(quote, suggestion)?.new).toBe(expected);
  });

  it.each([
    ['a removed line', 'total = order.net', 'total = 0'],
    ['a quote with a gap', 'def pay(order): ... if total >= limit:', 'pass'],
    ['a quote that repeats', 'return decline(order)', 'return accept(order)'],
    ['a masked line', '+ suffix', '+ prefix'],
    ['no change', 'total >= limit', 'total >= limit'],
  ])('is not placed for %s', (_, quote, suggestion) => {
    expect(placed(quote, suggestion)).toBeUndefined();
  });

  it('goes by the stated line when the quote repeats', () => {
    expect(placed('return decline(order)', 'return accept(order)', 'pay.py:5')?.line).toBe(5);
  });

  it.each([
    ['  let sum = 0;', '  let sum = 0;'],
    ['```js\nlet sum = 0;\n```', 'let sum = 0;'],
    [['let sum = 0;', '', 'check();'], 'let sum = 0;\n\ncheck();'],
    ['Start the sum at zero.', undefined],
    ['N/A', undefined],
    ['', undefined],
    [{ advice: 'x' }, undefined],
  ])('is read from %j', (suggestion, expected) => {
    const reading = readReview(review([{ ...FINDING, suggestion }]));
    expect([reading.ok, reading.sound.findings[0]?.suggestion]).toEqual([true, expected]);
  });
});
