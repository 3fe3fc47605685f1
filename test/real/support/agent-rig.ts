// The real Claude Code, Codex and Gemini CLI, each with a scripted model behind it and no other network.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { ScriptedReply, ScriptedRequest } from '../../../src/scripted/provider.ts';
import { provide } from '../../providers/support.ts';
import { usualReply } from '../../support/replies.ts';
import { CLI, sandbox } from '../../support/sandbox.ts';
import { installAgents } from './agent-programs.ts';

export const AGENTS = ['claude', 'codex', 'gemini'] as const;
export type Agent = (typeof AGENTS)[number];

/** What the agent's model does, given the results of its tool calls so far. */
export type Model = (results: string[], request: ScriptedRequest) => ScriptedReply;

const ISOLATED = fileURLToPath(new URL('isolated.mjs', import.meta.url));

/** Codex needs whole items, and calls every tool from a script that it passes to `exec`. */
function forCodex({ text, toolCalls = [] }: ScriptedReply, step: number): ScriptedReply {
  const items = [
    ...(text ? [{ type: 'message', role: 'assistant', id: `m${step}`, content: [{ type: 'output_text', text }] }] : []),
    ...toolCalls.map(({ name, input }, index) => ({
      type: 'custom_tool_call',
      call_id: `c${step}-${index}`,
      name: 'exec',
      input: `text(await tools.${name}(${JSON.stringify(input)}))`,
    })),
  ];
  const events = [
    { type: 'response.created', response: { id: 'r' } },
    ...items.flatMap((item) => [
      { type: 'response.output_item.added', item: 'content' in item ? { ...item, content: [] } : item },
      ...('content' in item ? [{ type: 'response.output_text.delta', item_id: item.id, delta: text }] : []),
      { type: 'response.output_item.done', item },
    ]),
    {
      type: 'response.completed',
      response: { id: 'r', usage: { input_tokens: 9, output_tokens: 9, total_tokens: 18 } },
    },
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body };
}

function resultsIn({ format, body, toolResults }: ScriptedRequest & { body: any }): string[] {
  if (format === 'anthropic') return toolResults;
  const results =
    format === 'google'
      ? body.contents.flatMap(({ parts }: any) => parts.flatMap((part: any) => part.functionResponse?.response ?? []))
      : body.input.filter(({ type }: any) => type === 'custom_tool_call_output').map(({ output }: any) => output);
  return results.map((result: unknown) => JSON.stringify(result));
}

/** A git project and a scratch home, in which each agent is set up for `model`. The models of `lab` behave well. */
export async function agentRig(model: Model) {
  const programs = installAgents();
  let step = 0;
  const provider = await provide((request) => {
    if (request.format === 'chat' || request.format === 'openrouter') return usualReply(request);
    const reply = model(resultsIn(request), request);
    const toolCalls = reply.toolCalls?.map((call) => ({ ...call, id: `call_${++step}` }));
    return request.format === 'responses' ? forCodex(reply, ++step) : { ...reply, toolCalls };
  });
  const { origin, port } = new URL(provider.baseURL);
  const box = sandbox({
    config: { providers: { lab: { type: 'openai-compatible', baseURL: provider.baseURL, flavor: 'generic' } } },
  });

  const sent: Buffer[] = [];
  const socket = join(box.root, 'net');
  const bridge = createServer((client) => {
    pipeline(
      client.on('data', (bytes) => sent.push(bytes)),
      connect(Number(port), '127.0.0.1'),
      client,
      () => {},
    );
  });
  await once(bridge.listen(socket), 'listening');
  onTestFinished(() => void bridge.close());

  const temp = join(box.root, 'tmp');
  mkdirSync(temp);
  const env = {
    PATH: [...programs, '/usr/bin', '/bin', '/usr/sbin'].join(delimiter),
    HOME: box.home,
    TMPDIR: temp,
    LANG: 'C.UTF-8',
    BROWSER: 'none',
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: 'dummy-anthropic-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    ENABLE_TOOL_SEARCH: 'false',
    STAND_IN_KEY: 'dummy-codex-key',
    GOOGLE_GEMINI_BASE_URL: origin,
    GEMINI_API_KEY: 'dummy-gemini-key',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  };
  const codexConfig = (more = '') =>
    box.write(
      join(box.home, '.codex', 'config.toml'),
      `model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
model_providers.stand-in = { name = "stand-in", base_url = "${provider.baseURL}", wire_api = "responses", env_key = "STAND_IN_KEY" }
${more}`,
    );
  const geminiSettings = (more = {}) =>
    box.write(join(box.home, '.gemini', 'settings.json'), {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: 'gemini-2.5-pro' },
      ...more,
    });
  codexConfig();
  geminiSettings();

  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: box.project,
      env,
      encoding: 'utf8',
    });
  git('init', '--quiet');

  function run(command: string[], moreEnv = {}) {
    const namespace = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-root-user'];
    const args = [...namespace, process.execPath, ISOLATED, socket, port, ...command];
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd: box.project, env: { ...env, ...moreEnv }, timeout: 240_000 };
      execFile('unshare', args, options, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      ).stdin?.end();
    });
  }

  return {
    ...box,
    temp,
    git,
    run,
    codexConfig,
    geminiSettings,
    baseURL: provider.baseURL,
    requests: provider.requests,
    amicus: (args: string[], moreEnv = {}) => run([process.execPath, CLI, ...args], moreEnv),
    /** Every byte that any program has sent. */
    sent: () => Buffer.concat(sent).toString(),
    /** The files under a directory that hold `text`. */
    filesWith: (directory: string, text: string) =>
      readdirSync(directory, { recursive: true, withFileTypes: true })
        .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []))
        .filter((path) => readFileSync(path).includes(text)),
  };
}

export type AgentRig = Awaited<ReturnType<typeof agentRig>>;
