import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Script, ScriptedReply } from '../../src/scripted/provider.ts';
import { provide } from '../providers/support.ts';
import { usualReply } from '../support/council.ts';
import { type Sandbox, sandbox, until } from '../support/sandbox.ts';
import { opencodeAgent } from './support/opencode.ts';

const BENCH = ['--models', 'acp/opencode/scripted/second,lab/one,lab/two', '--chair', 'lab/chair'];
const COUNCIL = ['council', 'run', '--prompt-file', 'briefing.md', ...BENCH, '--out-dir', 'run', '--json'];

/** OpenCode's model follows `script`, and the other seats behave well. */
async function withOpenCode(script: Script) {
  const [behindAgent, lab] = [await provide(script), await provide(usualReply)];
  const providers = { lab: { type: 'openai-compatible', baseURL: lab.baseURL, flavor: 'generic' } };
  const box = sandbox({ config: { providers, agents: { opencode: opencodeAgent(behindAgent.baseURL) } } });
  box.write('briefing.md', 'Review this: total = price * count');
  box.write('total.js', 'original');
  return { box, requests: behindAgent.requests };
}

function writes(box: Sandbox): ScriptedReply {
  const toolCalls = [
    { name: 'write', input: { filePath: box.path('written.txt'), content: 'x' } },
    { name: 'edit', input: { filePath: box.path('total.js'), oldString: 'original', newString: 'edited' } },
    { name: 'bash', input: { command: 'echo x > shell.txt', description: 'Write a file' } },
  ];
  return { toolCalls };
}

function changes(box: Sandbox) {
  return [existsSync(box.path('written.txt')), box.read('total.js') !== 'original', existsSync(box.path('shell.txt'))];
}

function processes() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  const rows = lines.map((line) => line.trim().split(/\s+/)).filter(([, , state]) => !state?.startsWith('Z'));
  return rows.map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function descendants(ancestor: number | undefined, all = processes()): number[] {
  return all.filter(({ parent }) => parent === ancestor).flatMap(({ pid }) => [pid, ...descendants(pid, all)]);
}

describe('a real OpenCode seat', () => {
  it('reviews and judges, and cannot write even where the project allows it everything', async () => {
    const { box, requests } = await withOpenCode((request) =>
      request.toolResults.length === 0 ? writes(box) : usualReply(request),
    );
    box.write('opencode.json', { permission: 'allow', agent: { build: { permission: 'allow' } } });
    const result = await box.run([...COUNCIL, '--tools', 'read']);

    expect(result.json()).toMatchObject({ status: 'complete', overallVerdict: 'Fix these first' });
    const { runStats } = box.readJson('run/verdict.json');
    const row = { status: 'complete', conformance: 'clean', usage: { cost: { source: 'reported' } } };
    expect(runStats.filter(({ model }: any) => model.startsWith('acp/'))).toMatchObject([row, row]);
    expect(requests.at(-1)?.toolResults).toHaveLength(3);
    expect(changes(box)).toEqual([false, false, false]);
    const stored = readdirSync(box.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(stored.filter(({ parentPath, name }) => box.read(parentPath, name).includes('price * count'))).toEqual([]);
    expect(new Set(requests.map(({ model }) => model))).toEqual(new Set(['second']));
  });

  it('makes those same writes in Build mode', async () => {
    const { box } = await withOpenCode(({ toolResults, tools }) =>
      tools.length > 0 && toolResults.length === 0 ? writes(box) : { text: 'Done' },
    );
    const result = await box.run(['fanout', '--models', 'acp/opencode', '--prompt', 'Go', '--agent', 'Build']);
    expect(result.code).toBe(0);
    expect(changes(box)).toEqual([true, true, true]);
  });

  it.each(['abort', 'SIGINT'] as const)('leaves no process behind after %s', async (how) => {
    const { box, requests } = await withOpenCode(() => ({ text: 'Reading', end: 'keep-alive' }));
    const { child, done } = box.start([...COUNCIL, '--run-id', 'stopped']);
    await until(() => requests.length > 0, 'OpenCode to call its provider');
    const started = descendants(child.pid);
    expect(started).not.toEqual([]);

    if (how === 'abort') await box.run(['abort', 'stopped']);
    else child.kill(how);
    expect((await done).json().status).toBe('aborted');
    expect(processes().filter(({ pid }) => started.includes(pid))).toEqual([]);
    await until(() => requests.every(({ closed }) => closed), 'its connection to close');
  });
});
