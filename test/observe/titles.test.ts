import { expect, test } from 'vitest';
import { briefingTitle } from '../../src/domain/run-title.ts';
import { repository } from '../review/repository.ts';
import { scriptedCouncil } from '../support/council.ts';

test('a review is titled by its branch, commit, focus and files, wherever it is shown', async () => {
  const repo = repository(await scriptedCouncil(), { 'README.md': 'A shop.\n' });
  repo.git('switch', '--quiet', '--create', 'fix/refunds');
  repo.commit(Object.fromEntries([...'abcde'].map((name) => [`${name}.js`, `${name}();\n`])));
  await repo.run([
    'review',
    '--base',
    'main',
    '--focus',
    '<b>money</b>\n\u001b[31mnow',
    '--models',
    'a,b',
    '--run-id',
    'r',
  ]);
  const commit = repo.git('rev-parse', '--short', 'HEAD').trim();
  const title = `fix/refunds @ ${commit} against main · <b>money</b> now · a.js, b.js, c.js and 2 more`;
  expect([repo.runFile('run.json').title, repo.runFile('verdict.json').title]).toEqual([title, title]);
  expect((await repo.run(['list'])).stdout).toContain(title);
  expect((await repo.run(['list', '--search', commit, '--json'])).json()).toMatchObject([{ id: 'r', title }]);
  expect(repo.runFile('report.html')).toContain(title.replaceAll('<', '&lt;'));
  expect(repo.runFile('report.md')).toContain('fix/refunds');

  repo.write('council-r/run.json', { ...repo.runFile('run.json'), title: undefined });
  expect((await repo.run(['list'])).stdout).toMatch(/money.* · a\.js, b\.js, c\.js and 2 more/);
});

test('any other run is titled by the first line of its briefing', () => {
  expect(briefingTitle('\n# The plan \r\nfor the launch')).toBe('The plan');
  expect(briefingTitle('x'.repeat(5000))).toHaveLength(160);
});
