import { expect, test } from 'vitest';
import { commands } from '../../src/cli/commands/index.ts';
import { sandbox } from '../support/sandbox.ts';

const listed = (help: string) => [...help.matchAll(/^ {4}([a-z]+(?: [a-z]+)?) {4,}/gm)].map(([, name]) => name);

test('help lists each command once, under a heading, with the daily ones first', async () => {
  const box = sandbox();
  const { stdout } = await box.run(['--help']);
  expect(listed(stdout).sort()).toEqual(commands.map(({ name }) => name).sort());
  expect(stdout).toMatch(/--help\n\n {2}Every day\n {4}review /);

  const ofPacks = (await box.run(['pack', '--help'])).stdout;
  expect(listed(ofPacks)).toEqual(['pack save', 'pack list', 'pack show', 'pack rm']);
  expect(ofPacks).not.toContain('Every day');
});
