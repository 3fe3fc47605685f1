import { expect, test } from 'vitest';
import { MATERIAL, scriptedCouncil, usualReply } from '../support/council.ts';
import { expectSoundFiles } from './support.ts';

test('a council on Claude marks what will be read again, and shows what that saved', async () => {
  const box = await scriptedCouncil((request) => {
    const kind = { seat: 'cacheWrite', judge: 'cacheRead', chair: 'input' }[request.role];
    return { ...usualReply(request), usage: { input: 0, output: 50, [kind]: 10_000 } };
  });
  const pricing = { prompt: 1e-5, completion: 1e-5, cacheRead: 1e-6 };
  const lab = { baseURL: box.provider.baseURL, flavor: 'litellm', pricing };
  box.write(`${box.configDir}/config.json`, JSON.stringify({ providers: { lab } }));
  box.write('brief.md', MATERIAL.padEnd(40_000, 'filler '));
  const flags = ['--models', 'lab/claude-a,lab/claude-b', '--chair', 'lab/claude-c'];
  const markedRoles = () =>
    box.provider.requests
      .splice(0)
      .flatMap(({ body, role }) => (/cache_control/.test(JSON.stringify(body)) ? role : []));

  // Each seat pays $0.025 more for its write, and $0.09 less for its read.
  expect((await box.council(...flags, '--dry-run')).stdout).toContain('~$0.1300 saved by prompt caches');
  expect((await box.council(...flags)).stdout).toContain('Cache saved ~$0.1300');
  expect(markedRoles()).toEqual(['seat', 'seat', 'judge', 'judge']);
  expect(box.runFile('run.json').usage.cost.cacheSaved).toBeCloseTo(0.13, 9);
  expect((await box.run(['spend'])).stdout).toContain('Cache: saved ~$0.1300; 40% of input tokens were cache reads');
  expectSoundFiles(box);

  const quick = await box.run(['council', 'run', '--prompt-file', 'brief.md', '--quick', ...flags]);
  expect([quick.code, markedRoles()]).toEqual([0, []]);
});
