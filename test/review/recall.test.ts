import { describe, expect, it } from 'vitest';
import { anchorAt, findAnchor, fingerprintOf } from '../../src/domain/memory/anchor.ts';
import { resolvedBy } from '../../src/domain/memory/questions.ts';
import { samenessOf } from '../../src/domain/memory/same-issue.ts';

/** A line that starts with "-" is removed, and the others are numbered from 1. */
function lines(...texts: string[]) {
  let number = 0;
  return texts.map((text) =>
    text.startsWith('-') ? { kind: 'removed', text: text.slice(1) } : { kind: 'added', text, number: ++number },
  );
}

describe("an issue's code", () => {
  const before = lines('start();', 'pay(user,', '  amount);', 'end();');
  const anchor = anchorAt('a.js', before, 2, '+2| pay(user,\n+3|   amount);');

  it.each([
    ['moved', ['// one', '// two', 'pay(user,', '  amount);'], 3],
    ['indented and spaced anew', ['\tpay( user,', '\t\tamount );'], 1],
    ['edited on its second line', ['pay(user,', '  checked);'], undefined],
    ['removed', ['-pay(user,', '-  amount);', 'end();'], undefined],
  ])('when %s', (_, texts, line) => expect(findAnchor(anchor, lines(...texts))).toBe(line));

  it('is the removed line, when that is what was quoted', () => {
    const removal = anchorAt('a.js', lines('start();', '-checkOwner(user);', 'pay(user);'), 2, 'checkOwner(user);');
    expect(findAnchor(removal, lines('new();', 'start();', '-checkOwner(user);', 'pay(user);'))).toBe(3);
    expect(findAnchor(removal, lines('start();', 'checkOwner(user);', 'pay(user);'))).toBeUndefined();
  });

  it('is one copy of a repeated line, and not the other', () => {
    const twice = (second: string) => ['function a() {', 'return total / count;', '}', 'function b() {', second, '}'];
    const second = anchorAt('a.js', lines(...twice('return total / count;')), 5, 'total / count');
    expect(findAnchor(second, lines('', '', '', ...twice('return total / count;')), 5)).toBe(8);
    expect(findAnchor(second, lines(...twice('return count && total / count;')), 5)).toBeUndefined();
  });

  it('gives one fingerprint to any wording, and another to a second issue there', () => {
    const first = fingerprintOf(anchor, 'One wording', new Set());
    expect(fingerprintOf(anchorAt('a.js', lines('', 'pay(user,'), 2, 'pay(user'), 'Another', new Set())).toBe(first);
    expect(fingerprintOf(anchor, 'One wording', new Set([first]))).not.toBe(first);
  });
});

it.each([
  ['Missing await on the call', { claims: ['The call is missing an await'] }, true],
  ['Missing await', { claims: ['Missing null check'] }, false],
  ['saveUser can throw', { claims: ['saveUser stores the password as plain text'] }, false],
  ['Missing await on the call', { path: 'b.js' }, false],
  ['Missing await on the call', { line: 90 }, false],
])('"%s" and %j are one issue: %s', (claim, later, isSame) => {
  const earlier = { path: 'a.js', line: 5, quote: 'saveUser(user)', claims: [claim] };
  expect(samenessOf(earlier, { ...earlier, ...later }) > 0).toBe(isSame);
});

it.each([
  [{ a: 'RESOLVED ID: guarded', b: '- **RESOLVED** `ID`', c: '' }, true],
  [{ a: 'RESOLVED ID', b: 'Not RESOLVED ID', c: '' }, false],
  [{ a: 'RESOLVED ID\nRESOLVED ID' }, false],
  [{ a: 'RESOLVED ID', b: 'RESOLVED ID', c: '', d: '' }, false],
])('the answers %j resolve an issue: %s', (answers, isResolved) => {
  const id = '0123456789abcdef';
  const reviews = Object.entries(answers).map(([model, prose]) => ({ model, prose: prose.replaceAll('ID', id) }));
  expect(resolvedBy(reviews).has(id)).toBe(isResolved);
});
