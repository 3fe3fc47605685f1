import { afterEach, describe, expect, it, vi } from 'vitest';
import { BUILTIN_AGENTS } from '../../src/domain/agents.ts';
import { textOf } from '../../src/domain/leg/message.ts';
import type { AgentCommand } from '../../src/domain/route.ts';
import { callModel } from '../../src/workers/providers/call-model.ts';
import { type CallOptions, KEY, requestTo } from '../providers/support.ts';
import { isRunning } from '../sidecar/support.ts';
import { sandbox, until } from '../support/sandbox.ts';
import { fakeAgent, say } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

async function seat(
  script: object,
  { abortWhen, route, command, ...options }: CallOptions & { command?: AgentCommand } = {},
) {
  const box = sandbox();
  const agent = fakeAgent(box, script);
  const agentRoute = { gateway: 'agent', provider: 'fake', model: 'acp/fake', wireModel: '', ...route } as const;
  const request = requestTo('local', '', { project: box.project, route: agentRoute, ...options });
  const controller = new AbortController();
  const outcome = await callModel(
    request,
    { agent: command ?? agent.command },
    { signal: controller.signal, onOutput: (delta) => abortWhen?.(delta) && controller.abort() },
  );
  return { ...outcome, text: textOf(outcome.parts), agent, project: box.project };
}

const ask = (kind: string, path?: string) => ({
  ask: { toolCallId: kind + path, kind, title: `${kind} it`, locations: path ? [{ path }] : [] },
});
const used = (kind: string) => ({
  update: { sessionUpdate: 'tool_call', toolCallId: kind, kind, title: `${kind} it`, status: 'completed' },
});
const select = (category: string, values: string[]) => ({
  id: category,
  name: category,
  category,
  type: 'select',
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});

describe('an agent seat', () => {
  it('answers, with the cost and the tokens that it reports', async () => {
    const thought = { update: { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Hmm' } } };
    const cost = {
      update: { sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount: 0.25, currency: 'USD' } },
    };
    const usage = { totalTokens: 130, inputTokens: 100, outputTokens: 30, thoughtTokens: 10 };
    const result = await seat({
      steps: [thought, say('Looking.'), used('read'), say('Fine'), say('.'), cost],
      ending: { usage },
    });
    expect(result).toMatchObject({ text: 'Looking.\n\nFine.', failure: null, reportedCost: 0.25, notices: [] });
    expect(result.tokens).toMatchObject({ input: 100, output: 20, reasoning: 10 });
    expect(result.agent.paramsOf('session/new')[0].cwd).toBe(result.project);
    expect(result.agent.paramsOf('session/prompt')[0].prompt[0].text).toBe('Be brief.\n\nReview this.');
  });

  it('has an unknown cost when it reports none', async () => {
    expect(await seat({ steps: [say('ok')] })).toMatchObject({ reportedCost: null, tokens: null, billable: true });
  });

  it.each(['Plan', 'Chat'] as const)('may only read inside the project in %s mode', async (mode) => {
    const denied = [
      ask('edit', 'a.ts'),
      ask('execute'),
      ask('other'),
      ask('read', '../x'),
      ask('read', '.env'),
      ask('read', '.claude/amicus_sessions/w-2/summary.md'),
      { ask: { ...ask('read').ask, rawInput: { file_path: '.env' } } },
    ];
    const { agent, notices } = await seat({ steps: [ask('read', 'a.ts'), ...denied, say('ok')] }, { mode });
    expect(agent.answers()).toEqual(['allow_once', ...denied.map(() => 'reject_once')]);
    expect(notices[0]).toContain('acp/fake was denied "edit it"');
    expect(JSON.parse(agent.env().OPENCODE_PERMISSION)).toMatchObject({ edit: 'deny', bash: 'deny' });
    expect(agent.env().INITIAL_AGENT_MODE).toBe('read-only');
  });

  it('may write and run commands in Build mode', async () => {
    const { agent, failure } = await seat(
      { steps: [ask('edit'), used('edit'), ask('execute'), say('ok')] },
      { mode: 'Build' },
    );
    expect([failure, ...agent.answers()]).toEqual([null, 'allow_once', 'allow_once']);
    expect(agent.env()).not.toHaveProperty('OPENCODE_PERMISSION');
  });

  it('is stopped when it writes without asking', async () => {
    const { failure, agent } = await seat({ steps: [used('edit'), { hang: true }] });
    expect(failure?.message).toContain('changed a file without asking');
    expect(agent.pids().filter(isRunning)).toEqual([]);
  });

  it('is taken out of a mode that approves everything', async () => {
    const modes = { currentModeId: 'yolo', availableModes: ['yolo', 'default'].map((id) => ({ id, name: id })) };
    const { agent } = await seat({ session: { modes }, steps: [say('ok')] });
    expect(agent.paramsOf('session/set_mode')).toEqual([{ sessionId: 'one', modeId: 'default' }]);
  });

  it('is given the model and the thinking level', async () => {
    const configOptions = [select('model', ['a', 'b']), select('thought_level', ['low', 'high'])];
    const { agent } = await seat(
      { session: { configOptions }, steps: [say('ok')] },
      { route: { wireModel: 'b' }, thinking: 'high' },
    );
    expect(agent.paramsOf('session/set_config_option').map(({ value }) => value)).toEqual(['b', 'high']);
  });

  it('is sent no prompt when it cannot take the model', async () => {
    const errors = { 'session/set_model': { code: -32601, message: 'Method not found' } };
    const { failure, billable, agent } = await seat({ errors }, { route: { wireModel: 'b' } });
    expect(failure?.message).toContain('could not switch to the model "b"');
    expect([billable, agent.paramsOf('session/prompt')]).toEqual([false, []]);
  });

  it("gets no key but its own vendor's", async () => {
    for (const name of ['OPENAI_API_KEY', 'OPENROUTER_API_KEY', 'GEMINI_API_KEY']) vi.stubEnv(name, KEY);
    const keysOf = async (provider: string) =>
      Object.keys((await seat({}, { route: { provider } })).agent.env()).filter((name) => name.endsWith('_API_KEY'));
    expect(await keysOf('fake')).toEqual([]);
    expect(await keysOf('codex')).toEqual(['OPENAI_API_KEY']);
  });

  it('leaves no process behind on abort', async () => {
    const steps = [{ spawn: {} }, { spawn: { detached: true } }, say('One'), { hang: true }];
    const result = await seat({ steps }, { abortWhen: () => true });
    expect(result).toMatchObject({ failure: { class: 'cut' }, text: 'One' });
    expect(result.agent.pids()).toHaveLength(3);
    await until(() => !result.agent.pids().some(isRunning), 'the processes to end');
  });

  it('leaves no process behind when it has answered', async () => {
    const { agent, failure } = await seat({ steps: [{ spawn: {} }, say('ok')] });
    expect(failure).toBeNull();
    await until(() => !agent.pids().some(isRunning), 'the processes to end');
  });

  it('reports a crash with its last words, and no key', async () => {
    vi.stubEnv('OPENAI_API_KEY', KEY);
    const { failure } = await seat({ steps: [say('Half'), { crash: `Quota gone for ${KEY}` }] });
    expect(failure?.message).toMatch(/^fake exited with code 3 before it answered: Quota gone for /);
    expect(failure?.message).not.toContain(KEY);
  });

  it('says when it is not signed in', async () => {
    const result = await seat({ errors: { 'session/new': { code: -32000, message: 'Authentication required' } } });
    expect(result).toMatchObject({
      failure: { class: 'auth', remedy: expect.stringContaining('sign in') },
      billable: false,
    });
  });

  it('says how to install an agent that is missing', async () => {
    const command = { ...BUILTIN_AGENTS.gemini, env: { PATH: sandbox().home } } as AgentCommand;
    const { failure } = await seat({}, { command, route: { provider: 'gemini' } });
    expect(failure).toMatchObject({
      message: expect.stringContaining('"gemini" was not found'),
      remedy: expect.stringContaining('npm install'),
    });
  });

  it.each([
    ['refusal', { failure: { class: 'refusal' } }],
    ['max_tokens', { failure: null, truncated: true }],
    ['cancelled', { failure: { class: 'other' } }],
  ])('maps the stop reason %s', async (stopReason, expected) => {
    expect(await seat({ steps: [say('Some')], ending: { stopReason } })).toMatchObject(expected);
  });
});
