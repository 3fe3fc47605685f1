// Prompts and the context windows that they must fit.
import { expect, test } from 'vitest';
import { chairPrompt } from '../../src/domain/prompts/chair.ts';
import { bytesOf, fitPrompt } from '../../src/domain/prompts/fit.ts';
import { judgePrompt } from '../../src/domain/prompts/judge.ts';
import { fitToWindow } from '../../src/domain/prompts/reviews.ts';
import { startScriptedProvider } from '../../src/scripted/provider.ts';
import { FINDING, review, scriptedCouncil } from '../support/council.ts';
import { channelsOf } from './support.ts';

const TOO_LONG = { status: 413 };
const words = (count: number) => 'naïve 漢字 word '.repeat(count);

function council(seats: number, material = words(500)) {
  const votes = Array.from({ length: seats - 1 }, (_, n) => ({
    verdict: n % 2 ? 'agree' : 'dispute',
    reason: words(15),
  }));
  const reviews = [...'ABCDEFGHIJKLMNOPQRST'.slice(0, seats)].map((letter) => ({
    label: `Review ${letter}`,
    prose: words(200),
    findings: Array.from({ length: 30 }, (_, n) => ({
      ...{ ...FINDING, id: `${letter}${n + 1}`, rationale: words(20), adjudications: votes },
    })),
  }));
  const findings = reviews.flatMap((one) => one.findings);
  const issues = findings.map(({ id }, n) => ({
    ...{ id: `issue-${n + 1}`, findingIds: [id], tier: 'Contested', severity: 'major' },
    ...{ evidence: { status: 'verified' }, basis: { a: 1, d: 1 } },
  }));
  const packet = { date: '2026-01-01', material, tally: { findings, issues }, standings: [], twinLabels: [] };
  return { reviews, packet, material, chair: (caps?) => chairPrompt(reviews, packet, caps) };
}

test("the chair's prompt grows in step with the findings", () => {
  expect(council(20).chair().length / council(10).chair().length).toBeLessThan(2);
});

test.each([
  [1_000_000, null],
  [128_000, /^the reviews' prose; the findings' rationales[^;]*$/],
  [8192, /prose.*rationales.*issues/],
])("the chair's prompt fits a window of %i, and says what it lost", (contextTokens, told) => {
  const { prompt, shortened } = fitPrompt({ contextTokens }, council(10).chair);
  expect(bytesOf(prompt)).toBeLessThan(contextTokens * 3);
  expect(shortened?.join('; ') ?? null).toEqual(told && expect.stringMatching(told));
  expect(prompt.includes('J30 [major]')).toBe(contextTokens > 8192);
  expect(prompt.includes('issues are left out')).toBe(contextTokens === 8192);
  expect(prompt).toContain('A1 [major]');
});

test('a judge keeps the whole material and every finding, however small its window', () => {
  const { reviews, packet, material } = council(10);
  const { prompt, shorter } = fitToWindow(reviews, { contextTokens: 2000 }, (shown) => judgePrompt(shown, packet));
  expect([prompt.includes(material), prompt.match(/^[A-J]\d+ \[major\]/gm).length]).toEqual([true, 300]);
  expect(shorter()).toBeUndefined();
});

test('a prompt that was too long is shortened for its retry, or not sent again', async () => {
  let narrow = true;
  const box = await scriptedCouncil(({ legId, role, model, prompt }) => {
    if (narrow && model === 'd') return TOO_LONG;
    if (role === 'seat') return { text: review([FINDING], words(600)) };
    return prompt.length > 12_000 && (legId.includes('-s2-1') || role === 'chair') && narrow && /-(s2|ch1)-/.test(legId)
      ? TOO_LONG
      : undefined;
  });
  const run = (await box.council('--models', 'a,b,c,d', '--json')).json();
  const lengthOf = (leg: string) => box.provider.requests.find(({ legId }) => legId === `r-${leg}`).prompt.length;
  expect(box.provider.requests.filter(({ model }) => model === 'd')).toHaveLength(1);
  expect(lengthOf('s2r1-1')).toBeLessThan(lengthOf('s2-1') * 0.6);
  expect(lengthOf('ch2-1')).toBeLessThan(lengthOf('ch1-1') * 0.6);
  expect(channelsOf(run)).toEqual(['dead-leg', 'bundle-shortened', 'stage2-retry', 'bundle-shortened']);
  expect(run.degrades[0].why).toContain('the same prompt would not fit');
  expect(run.degrades[1]).toMatchObject({
    what: expect.stringContaining('Judge a'),
    effect: "Shortened: the reviews' prose",
  });

  narrow = false;
  expect((await box.run(['council', 'resume', 'r'])).code, 'once the window is wider').toBe(0);
});

test('the estimate and the pre-flight warn of a briefing that cannot fit', async () => {
  const models = [
    { id: 'small', max_model_len: 2048 },
    { id: 'large', max_model_len: 200_000 },
  ];
  const server = await startScriptedProvider(() => TOO_LONG, models);
  const box = await scriptedCouncil(undefined, {
    config: { providers: { lab: { type: 'openai-compatible', baseURL: server.baseURL, flavor: 'vllm' } } },
  });
  box.write('brief.md', 'a line of the briefing\n'.repeat(1000));
  const bench = ['--models', 'lab/small,lab/large'];
  const { notices } = (await box.council(...bench, '--dry-run', '--json')).json();
  const { stderr } = await box.council(...bench);
  await server.close();
  const warning = /about [\d,]+ tokens, which does not fit the context window of lab\/small \(2,048 tokens\)/;
  expect(notices.filter((notice) => notice.includes('window'))).toEqual([expect.stringMatching(warning)]);
  expect(stderr).toMatch(warning);
});
