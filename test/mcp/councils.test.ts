import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scriptedCouncil } from '../support/council.ts';
import { connect } from './support.ts';

test('a quick council over MCP calls the seats alone', async () => {
  const box = await scriptedCouncil();
  const mcp = await connect(box);
  const options = { briefingFile: 'brief.md', models: ['a', 'b'], quick: true, failOn: 'major' };
  const { runId } = await mcp.json('council_run', options);
  expect(await mcp.wait(runId)).toMatchObject({ status: 'complete', exitCode: 3 });
  expect(box.provider.requests.map(({ role }) => role)).toEqual(['seat', 'seat']);
});

test.each([
  ['council_run', { briefingFile: 'brief.md', outDir: 'out' }, 'out'],
  ['fanout', { prompt: 'Hello' }, '.claude'],
])('when the directory of a %s is deleted, amicus_read has the paid answers', async (tool, options, directory) => {
  let release = () => {};
  const deleted = new Promise<void>((done) => (release = done));
  const box = await scriptedCouncil(async ({ model }) => deleted.then(() => ({ text: `Paid words of ${model}` })));
  const mcp = await connect(box);
  const { runId, waveId, taskId = runId ?? waveId } = await mcp.json(tool, { ...options, models: ['a', 'b'] });
  await expect.poll(() => box.provider.requests.length, { timeout: 60_000 }).toBe(2);
  renameSync(box.path(directory), box.path('..', 'deleted'));
  release();
  expect(await mcp.wait(taskId)).toMatchObject({ status: 'error', hint: expect.stringContaining('amicus_read') });
  expect(await mcp.text('read', { taskId })).toMatch(/Paid words of a.*Paid words of b/s);
});
