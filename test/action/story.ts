import { expect } from 'vitest';
import { MATERIAL } from '../support/replies.ts';
import { RATE_BUG, reviewedPull, SUM_BUG, TAX } from './support.ts';

/** Two bugs; a fix for one; an unrelated commit; a denial of the other; a force-push. `state` is the stand-in's. */
export async function playStory(state: object = {}) {
  const { github, check, onComment, summaries } = await reviewedPull(undefined, {
    base: { 'AGENTS.md': 'Money is in cents.\n', 'notes.txt': 'one\n' },
    ...state,
  });
  const section = (name: string) => new RegExp(`### ${name} \\(\\d+\\)\n\n([^#]|#\\S)*`).exec(summaries()[0])?.[0];

  github.push({ 'total.js': MATERIAL, 'tax.js': TAX });
  const opened = await check();
  expect(opened.code, opened.log).toBe(3);
  expect(opened.log).not.toContain('::warning');
  const [sum, tax] = ['total.js', 'tax.js'].map((path) => github.threads().find((thread) => thread.path === path));
  expect([sum.line, tax.line]).toEqual([2, 2]);
  expect(sum.body).toContain('```suggestion\n  let sum = 0;\n```');
  expect(section('New')).toContain(`[thread](${tax.html_url})`);

  const fixed = { 'total.js': MATERIAL.replace('let sum;', 'let sum = 0;'), 'tax.js': TAX };
  github.push(fixed);
  const afterFix = await check();
  expect(afterFix.code, afterFix.log).toBe(3);
  expect(afterFix.prompts[0]).toContain('=== "total.js"');
  expect(afterFix.prompts.join()).not.toContain('=== "tax.js"');
  expect([...github.resolved]).toEqual([sum.id]);
  expect([section('Fixed'), section('Open')]).toEqual(
    [SUM_BUG, RATE_BUG].map(({ claim }) => expect.stringContaining(claim)),
  );

  github.push({ ...fixed, 'notes.txt': 'one\ntwo\n' });
  const unrelated = await check();
  expect(unrelated.code, unrelated.log).toBe(3);
  expect(unrelated.prompts[0].match(/^=== ".*"/gm)).toEqual(['=== "notes.txt"']);

  const denial = await onComment(github.reply(tax, 'maintainer', '/amicus deny The rate is a fraction here.'));
  expect([denial.code, github.reruns], denial.log).toEqual([0, [3]]);
  const denied = await check({}, {}, 3);
  expect([denied.code, denied.prompts, github.runs[2].conclusion], denied.log).toEqual([0, [], 'success']);
  expect(section('Dismissed')).toContain('maintainer: The rate is a fraction here.');

  // Rebased and reworded, so that the denied line moves and its file is reviewed again.
  github.base['notes.txt'] = 'zero\none\n';
  github.push({ ...fixed, 'tax.js': `// Adds tax.\n\n${TAX}` });
  const forced = await check();
  expect([forced.code, forced.outputs.outcome], forced.log).toEqual([0, 'passed']);
  expect(forced.prompts[0]).toContain('=== "tax.js"');

  expect([github.threads().length, github.reviews.length, summaries().length]).toEqual([2, 1, 1]);
  expect(github.resolved).toEqual(new Set([sum.id, tax.id]));
  expect(section('Fixed')).toContain(SUM_BUG.claim);
  return github;
}
