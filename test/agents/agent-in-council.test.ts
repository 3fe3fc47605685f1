import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scriptedCouncil } from '../support/council.ts';
import { fakeAgent } from './support.ts';

const EDIT = { sessionUpdate: 'tool_call', toolCallId: 'e', kind: 'edit', title: 'edit it', status: 'completed' };

async function councilWithAgent(script: object) {
  const box = await scriptedCouncil();
  const agent = fakeAgent(box, script);
  const config = { ...box.readJson(box.configDir, 'config.json'), agents: { fake: agent.command } };
  box.write(join(box.configDir, 'config.json'), JSON.stringify(config));
  return { box, agent };
}

test('a seat that wrote is not retried, and no resume is offered or made for it', async () => {
  const { box, agent } = await councilWithAgent({ steps: [{ update: EDIT }, { hang: true }] });
  const { code, stdout, stderr } = await box.council('--models', 'a,b,acp/fake', '--chair', 'boss');
  expect([code, stderr]).toEqual([2, expect.stringContaining('is not run again')]);
  expect(stdout + stderr).not.toContain('council resume');
  expect((await box.run(['council', 'resume', 'r'])).stderr).toContain('no call is made');
  expect(agent.pids()).toHaveLength(1);
});

test.each([[[]], [['--tools', 'read']]])('on a commit, a seat sees no later work (%j)', async (flags) => {
  const { box, agent } = await councilWithAgent({ steps: [{ look: true }] });
  const git = (...words: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words], { cwd: box.project });
  git('init', '-q');
  git('add', 'brief.md');
  git('commit', '-qm', 'Start');
  box.write('later.js', 'later();');
  await box.run(['review', '--commit', 'HEAD', '--models', 'a,b,acp/fake', '--chair', 'boss', ...flags]);
  expect(agent.seen()[0]).toEqual(['brief.md']);
});
