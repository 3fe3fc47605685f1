import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MATERIAL, scriptedCouncil } from '../support/council.ts';
import { closedPort } from '../support/ports.ts';
import { expectValid } from '../support/schemas.ts';
import { PRICING } from './support.ts';

test.each([
  ['--prompt hello', 'BAD_ARGS', /inline/],
  ['--models a', 'BAD_ARGS', /2 to 26/],
  [`--models ${Array(27).fill('a')}`, 'BAD_ARGS', /2 to 26/],
  ['--models a,b --council budget', 'BAD_ARGS', /--council/],
  ['--chair a', 'BAD_ARGS', /bench/],
  ['--critic d', 'BAD_ARGS', /bench/],
  ['--critic a --lenses x,y,z', 'BAD_ARGS', /lenses/],
  ['--lenses x,y', 'BAD_ARGS', /lenses/],
  ['--timeout 0', 'BAD_ARGS', /above zero/],
  ['--max-cost -1', 'BAD_ARGS', /above zero/],
  ['--max-cost lots', 'BAD_ARGS', /--max-cost/],
  ['--tools shell', 'BAD_ARGS', /no tool/],
  ['--debat', 'BAD_ARGS', /--debate/],
  ['--out-dir taken', 'BAD_ARGS', /another run/],
  ['--models a,a,b --critic a', 'COUNCIL_SEATS_INVALID', /critic/],
  ['--claude-review brief.md', 'COUNCIL_CLAUDE_REVIEW_INVALID', /NO_FENCED_BLOCK/],
  ['--models a,gemini', 'MISSING_KEY', /amicus key/],
  ['--chair gemini', 'MISSING_KEY', /amicus key/],
  ['--models a,gemni', 'BAD_MODEL', /gemini/],
])('%s is refused before any call', async (flags, code, words) => {
  const box = await scriptedCouncil();
  box.write('taken/run.json', {});
  const result = await box.council('--json', ...flags.split(' '));
  const { error } = result.json();
  expectValid('error', result.json());
  expect([result.code, error.code, `${error.message} ${error.hint}`]).toEqual([1, code, expect.stringMatching(words)]);
  expect([box.provider.requests, existsSync(box.path('council-r'))]).toEqual([[], false]);
});

test.each([
  ['empty', ' \n', /empty/],
  ['binary', Buffer.from([0x89, 0x50, 0, 0, 0, 1, 0, 0xff]), /binary/],
  ['over 10 MB', 'word '.repeat(2_200_000), /10 MB/],
])('a briefing that is %s is refused with the cause and a next step, in a small heap', async (_, content, words) => {
  const box = await scriptedCouncil(undefined, { env: { NODE_OPTIONS: '--max-old-space-size=256' } });
  box.write('brief.md', content);
  const { code, stdout, stderr } = await box.council();
  expect([code, stdout, box.provider.requests]).toEqual([1, '', []]);
  expect(stderr).toMatch(words);
  expect(stderr).toMatch(/^.*\n {2}→ .*\n$/);
});

test.each(['absent.md', '.'])('the unreadable briefing %s is named', async (path) => {
  const box = await scriptedCouncil();
  const { code, stderr } = await box.run(['council', 'run', '--models', 'a,b', '--prompt-file', path]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/(does not exist|is a directory).*\n {2}→ /)]);
});

test('a briefing from PowerShell, and an untidy list of models, give the clean result', async () => {
  const box = await scriptedCouncil();
  box.write('brief.md', Buffer.from(`\ufeff${MATERIAL.replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect((await box.council('--models', ' a, b ,', '--json')).json()).toMatchObject({ exitCode: 0, bench: ['a', 'b'] });
  expect(box.provider.requests[0].prompt).toContain(MATERIAL.trim());
});

test('a server that is down is named before anything is written', async () => {
  const box = await scriptedCouncil();
  await box.provider.close();
  const { code, stderr } = await box.council();
  expect([code, existsSync(box.path('council-r'))]).toEqual([1, false]);
  expect(stderr).toContain(box.provider.baseURL);
});

test('--dry-run gives the seats and an estimate, and makes no call', async () => {
  const box = await scriptedCouncil(undefined, { pricing: PRICING });
  const estimate = (await box.council('--dry-run', '--json', '--chair', 'boss')).json();
  expectValid('council-estimate', estimate);
  expect(estimate).toMatchObject({ calls: 7, chair: { model: 'lab/boss' }, cost: { amount: expect.closeTo(0.35, 1) } });
  expect([box.provider.requests, existsSync(box.path('council-r'))]).toEqual([[], false]);
});

test('a very dear model is refused, unless the guard is lifted', async () => {
  const box = await scriptedCouncil(undefined, { pricing: { prompt: 1e-5, completion: 1e-4 } });
  expect((await box.council('--json')).json().error.code).toBe('BUDGET_EXCEEDED');
  expect(box.provider.requests).toEqual([]);
  expect((await box.council('--no-cost-gate')).code).toBe(0);
});

test('an agent that is not installed is named before the other seats are paid for', async () => {
  const box = await scriptedCouncil(undefined, { env: { PATH: '' } });
  const { code, stderr } = await box.council('--models', 'a,b,acp/gemini');
  expect([code, stderr, box.provider.requests]).toEqual([1, expect.stringContaining('@google/gemini-cli'), []]);
});

test('a configured chair that would take the material of a local bench off the machine is announced', async () => {
  const env = {
    DEEPSEEK_API_KEY: 'scripted-provider-key',
    DEEPSEEK_BASE_URL: `http://127.0.0.1:${await closedPort()}`,
  };
  const box = await scriptedCouncil(undefined, { config: { chair: 'deepseek' }, env });
  const estimate = (...flags: string[]) => box.council('--dry-run', '--no-validate-model', ...flags);
  expect((await estimate()).stdout).toMatch(/The bench is local, but the chair in config.json, deepseek/);
  for (const chair of ['boss', 'deepseek']) expect((await estimate('--chair', chair)).stdout).not.toContain('is local');
});

test('a refused seating names the member that was dropped', async () => {
  const box = await scriptedCouncil(undefined, { config: { councils: { mine: ['a', 'b', 'grok'] } } });
  const { stderr } = await box.council('--council', 'mine', '--critic', 'grok');
  expect(stderr).toMatch(/not on the bench\. grok is left out: /);
});
