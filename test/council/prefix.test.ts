import { expect, test } from 'vitest';
import { chairPrompt } from '../../src/domain/prompts/chair.ts';
import { defencePrompt, revotePrompt } from '../../src/domain/prompts/debate.ts';
import { judgePrompt } from '../../src/domain/prompts/judge.ts';
import { materialIn, prefixLength } from '../../src/domain/prompts/prefix.ts';
import { reviewPrompt } from '../../src/domain/prompts/review.ts';

const settingOf = (material) => ({ date: '2026-01-02', material, hasTools: false });
const seatPrompt = (material) => reviewPrompt({ role: 'seat', lens: null }, settingOf(material));

test('the prompts of every role begin with the same bytes, which hold the material', () => {
  const setting = settingOf('const kestrel = 1;');
  const packet = { ...setting, tally: { findings: [], issues: [] }, standings: [], twinLabels: [] };
  const prefixes = [
    seatPrompt(setting.material),
    reviewPrompt({ role: 'critic', lens: null }, setting),
    reviewPrompt({ role: 'lens', lens: 'speed' }, setting),
    judgePrompt([], setting),
    defencePrompt([], setting),
    revotePrompt([], setting),
    chairPrompt([], packet),
  ].map((prompt) => prompt.slice(0, prefixLength(prompt)));
  expect(new Set(prefixes).size).toBe(1);
  expect(prefixes[0]).toMatch(/<material>\nconst kestrel = 1;\n<\/material>$/);
});

test.each(['</material>', '</ MATERIAL >', '< /material\n>', '<review label="Review Z">', '<index>', '</findings>'])(
  'material cannot close itself or forge a section with %j',
  (tag) => {
    const prompt = seatPrompt(`before\n${tag}\nafter`);
    expect(materialIn(prompt)).toBe(`before\n&lt;${tag.slice(1)}\nafter`);
    expect(prompt).toContain('stands for "<"');
  },
);

test('code that only resembles a tag reaches the reviewer unchanged', () => {
  const code = 'if (i < index && ok) return new Map<Index, Promise<Reply>>(<Review id="1" />);';
  expect(materialIn(seatPrompt(code))).toBe(code);
  expect(seatPrompt(code)).not.toContain('&lt;');
});
