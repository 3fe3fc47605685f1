import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { renderCodeQuality } from '../../src/features/report/code-quality.ts';
import { renderRdjson } from '../../src/features/report/rdjson.ts';
import { repository } from '../review/repository.ts';
import { MATERIAL, scriptedCouncil } from '../support/council.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { hostileVerdict, sampleInput, verdictOf } from './sample.ts';

it("the GitLab example's review fails the gate, and each format has its issue at the line", async () => {
  const box = repository(await scriptedCouncil(), { 'sum.js': '' });
  const base = box.git('rev-parse', 'HEAD').trim();
  box.commit({ 'sum.js': MATERIAL });
  const { amicus: job } = parse(readFileSync(join(REPOSITORY, 'examples/gitlab/.gitlab-ci.yml'), 'utf8'));
  const command = job.script[1].replace(/"\$\w+"/, base).replace('gemini,gpt,deepseek', 'a,b --chair boss');
  expect((await box.run(command.trim().split(/\s+/).slice(1))).code).toBe(3);

  const [{ fingerprint }] = box.readJson('amicus-run', 'verdict.json').issues;
  const report = async (flag) => (await box.run(['council', 'report', 'amicus-run/verdict.json', flag])).json();
  expect(await report('--gitlab')).toEqual([
    {
      description: 'The sum starts undefined, so the total is NaN — Adding a number to undefined gives NaN.',
      check_name: 'amicus/major',
      fingerprint,
      severity: 'major',
      location: { path: 'sum.js', lines: { begin: 2 } },
    },
  ]);
  expect((await report('--rdjson')).diagnostics).toMatchObject([
    { severity: 'WARNING', location: { path: 'sum.js', range: { start: { line: 2 } } } },
  ]);
  expect((await report('--sarif')).runs[0].results[0].partialFingerprints).toEqual({ 'amicus/v1': fingerprint });
});

it('Code Quality keeps an issue that has no place in the project, and gives each its own fingerprint', () => {
  const input = sampleInput();
  for (const finding of input.findings) finding.evidence.path = '../outside.ts';
  const verdict = verdictOf(input);
  const entries = JSON.parse(renderCodeQuality(verdict));
  const recommended = verdict.issues.filter((issue) => issue.recommended);
  expect(entries.map(({ location }) => location.path)).toEqual(recommended.map(() => '.'));
  expect(new Set(entries.map(({ fingerprint }) => fingerprint)).size).toBe(recommended.length);
});

it("a model's text in a reviewdog comment mentions nobody and runs no quick action", () => {
  const [{ message }] = JSON.parse(renderRdjson(hostileVerdict('/merge\n/approve\n\n@someone <b>'))).diagnostics;
  expect(message).not.toMatch(/^\s*\/|(?<!`)@someone|<b>/m);
  expect(message).toContain('/merge /approve');
});
