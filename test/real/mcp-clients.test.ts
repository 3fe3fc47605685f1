import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { documentIn } from '../mcp/support.ts';
import { FINDING, scriptedCouncil } from '../support/council.ts';
import { CLI } from '../support/sandbox.ts';
import { npmProgram, pythonWith } from './support/programs.ts';

const run = promisify(execFile);

test('the MCP Inspector runs a council, with a new server for each call', async () => {
  const inspector = npmProgram('mcp-inspector', '@modelcontextprotocol/inspector');
  const box = await scriptedCouncil();
  async function call(tool: string, ...args: string[]) {
    const request = ['--method', 'tools/call', '--tool-name', tool, ...args.flatMap((arg) => ['--tool-arg', arg])];
    const options = { cwd: box.project, env: box.env };
    const { stdout } = await run(inspector, ['--cli', process.execPath, CLI, 'mcp', ...request], options);
    return JSON.parse(stdout).content[0].text;
  }
  const { runId } = documentIn(await call('amicus_council_run', 'briefingFile=brief.md', 'models=["a","b","c"]'));
  expect(documentIn(await call('amicus_wait', `taskId=${runId}`))).toMatchObject({ status: 'complete' });
  expect(await call('amicus_read', `taskId=${runId}`)).toContain(FINDING.claim);
});

test('the Python client runs a council', async () => {
  const python = pythonWith('mcp');
  const box = await scriptedCouncil();
  const script = join(import.meta.dirname, 'support', 'mcp_council.py');
  const { stdout } = await run(python, [script, process.execPath, CLI, 'mcp'], { cwd: box.project, env: box.env });
  expect(JSON.parse(stdout)).toEqual({
    tools: expect.arrayContaining(['amicus_council_run', 'amicus_wait', 'amicus_read']),
    status: 'complete',
    read: expect.stringContaining(FINDING.claim),
  });
});
