import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MATERIAL } from '../support/replies.ts';
import { CLI, REPOSITORY } from '../support/sandbox.ts';
import { AGENTS, type AgentRig, agentRig } from './support/agent-rig.ts';
import { CACHE, install } from './support/programs.ts';

const HOSTS = {
  claude: {
    command: (prompt: string) => [
      'claude',
      '-p',
      prompt,
      '--allowedTools',
      'mcp__amicus',
      'mcp__plugin_amicus_amicus',
      'Bash',
    ],
    tool: (name: string, input: object) => ({ name: `mcp__amicus__amicus_${name}`, input }),
    shell: (command: string) => ({ name: 'Bash', input: { command } }),
  },
  codex: {
    command: (prompt: string) => ['codex', 'exec', '--sandbox', 'danger-full-access', prompt],
    tool: (name: string, input: object) => ({ name: `mcp__amicus__amicus_${name}`, input }),
    shell: (cmd: string) => ({ name: 'exec_command', input: { cmd, yield_time_ms: 30_000 } }),
  },
  gemini: {
    command: (prompt: string) => ['gemini', '--yolo', '-p', prompt],
    tool: (name: string, input: object) => ({
      name: `mcp_amicus_amicus_${name}`,
      input: { ...input, wait_for_previous: true },
    }),
    shell: (command: string) => ({ name: 'run_shell_command', input: { command } }),
  },
};

const CANARY = 'heron-canary-4417';
const START = { prompt: 'Over MCP', model: 'lab/sidecar', noUi: true, agent: 'Plan' };
const idIn = (result = '') => /(?:taskId|runId)\W+(\w+)/.exec(result)?.[1];
const sidecarPrompts = (rig: AgentRig) =>
  rig.requests.flatMap(({ model, prompt }) => (model === 'sidecar' ? prompt : []));

/** A rig whose hosts make these calls in turn, when they are told to "Act". Each may use the results so far. */
async function hostRig(calls: ((results: string[]) => { name: string; input: object })[]) {
  const last = { results: [] as string[] };
  const rig = await agentRig((results, { prompt }) => {
    if (!prompt.includes('Act now')) return { text: 'Noted.' };
    last.results = results;
    const call = calls[results.length];
    return call ? { text: 'I will ask amicus.', toolCalls: [call(results)] } : { text: 'Done.' };
  });
  return { ...rig, last };
}

function approveInCodex(rig: AgentRig, ...tools: string[]) {
  const config = join(rig.home, '.codex', 'config.toml');
  const approvals = tools.map((tool) => `\n[mcp_servers.amicus.tools.amicus_${tool}]\napproval_mode = "approve"\n`);
  // Codex does not wait for a server that is not required, and a scripted model is quicker than the server's start.
  const entry = rig.read(config).replace('[mcp_servers.amicus]\n', '$&required = true\n');
  rig.write(config, entry + approvals.join(''));
}

describe.runIf(process.platform === 'linux')('real hosts', () => {
  it.each(AGENTS)('%s runs a review after init, and forks its own conversation and no other', async (agent) => {
    const { command, tool, shell } = HOSTS[agent];
    const rig = await hostRig([
      () => tool('start', START),
      (results) => tool('wait', { taskId: idIn(results[0]) }),
      () => shell(`node '${CLI}' start --no-ui --agent Plan --model lab/sidecar --prompt 'From the shell'`),
      () => tool('review', { models: ['lab/one', 'lab/two'], chair: 'lab/chair' }),
      (results) => tool('wait', { taskId: idIn(results[3]) }),
      (results) => tool('read', { taskId: idIn(results[3]) }),
      () => tool('review', { maxCots: 1 }),
    ]);
    rig.write('.gitignore', '.env\n');
    rig.write('.env', `DB_PASS=${CANARY}\n`);
    rig.write('total.js', MATERIAL);
    rig.write('notes.txt', 'An attached file.');
    for (const other of AGENTS) await rig.run(HOSTS[other].command(`An earlier talk with ${other}`));
    expect((await rig.amicus(['init', `--${agent}`])).code).toBe(0);
    if (agent === 'codex') approveInCodex(rig, 'start', 'review');

    const { code, stderr } = await rig.run(command(`Act now, ${agent}, on @notes.txt`));
    expect(code, stderr).toBe(0);
    const prompts = sidecarPrompts(rig);
    expect(prompts, rig.last.results.join('\n')).toHaveLength(2);
    for (const prompt of prompts) {
      expect(prompt).toContain(`Act now, ${agent}`);
      expect(prompt).not.toMatch(/An earlier talk|An attached file|<environment_context>|<session_context>/);
    }
    expect(prompts[1]).toContain('I will ask amicus.');
    expect(rig.last.results[5]).toContain('The sum starts undefined');
    expect(rig.last.results[6]).toContain('maxCots');
    expect(rig.sent().includes(CANARY)).toBe(false);
  });

  it.each(['codex', 'gemini'] as const)("%s passes a gateway's key on with its address", async (agent) => {
    const { command, tool } = HOSTS[agent];
    const rig = await hostRig([
      () => tool('start', { ...START, model: 'deepseek/deepseek-v4-pro' }),
      (results) => tool('wait', { taskId: idIn(results[0]) }),
    ]);
    await rig.amicus(['init', `--${agent}`]);
    if (agent === 'codex') approveInCodex(rig, 'start');
    await rig.run(command('Act now'), { DEEPSEEK_API_KEY: 'dummy-gateway-key', DEEPSEEK_BASE_URL: rig.baseURL });
    const keys = rig.requests.flatMap(({ format, headers }) => (format === 'chat' ? headers.authorization : []));
    expect(keys, rig.last.results.join('\n')).toEqual(['Bearer dummy-gateway-key']);
  });

  it('codex exec runs the tools that only read, and cancels a launch until it is approved, as init says', async () => {
    const { tool } = HOSTS.codex;
    const rig = await hostRig([() => tool('guide', {}), () => tool('start', START)]);
    expect((await rig.amicus(['init', '--codex'])).stdout).toContain('approval_mode = "approve"');
    approveInCodex(rig);
    await rig.run(['codex', 'exec', 'Act now']);
    expect(rig.last.results).toEqual([
      expect.stringContaining('council'),
      expect.stringMatching(/cancel|approv|reject/i),
    ]);
    expect(sidecarPrompts(rig)).toEqual([]);
  });

  it('Claude Code runs the plugin from a fresh clone', async () => {
    const tool = (name: string, input: object) => ({ name: `mcp__plugin_amicus_amicus__amicus_${name}`, input });
    const rig = await hostRig([
      // Claude Code does not wait for a server that is still building.
      () =>
        HOSTS.claude.shell(
          `until find '${rig.root}' -path '*/dist/cli.js' -not -path '*/node_modules/*' | grep -q .; do sleep 2; done`,
        ),
      () => ({ name: 'WaitForMcpServers', input: {} }),
      () => tool('start', START),
      (results) => tool('wait', { taskId: idIn(results[2]) }),
    ]);
    const clone = join(rig.root, 'clone');
    const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
      cwd: REPOSITORY,
    });
    for (const file of `${files}`.split('\0').filter(Boolean)) cpSync(join(REPOSITORY, file), join(clone, file));
    // Installing the packages needs the network, which Claude Code does not get here, so it finds them in npm's cache.
    const cache = join(CACHE, 'npm-cache');
    const [warm, lockFile] = [join(CACHE, 'plugin-packages'), 'package-lock.json'];
    if (!existsSync(join(warm, lockFile)) || rig.read(warm, lockFile) !== rig.read(clone, lockFile)) {
      for (const name of ['package.json', lockFile]) cpSync(join(clone, name), join(warm, name));
      install('npm', ['ci', '--ignore-scripts', '--prefix', warm, '--cache', cache]);
    }
    const registry = install('npm', ['config', 'get', 'registry']).trim();
    const env = { npm_config_cache: cache, npm_config_offline: 'true', npm_config_registry: registry };

    for (const args of [
      ['marketplace', 'add', clone],
      ['install', 'amicus@amicus'],
    ]) {
      expect(await rig.run(['claude', 'plugin', ...args], env)).toMatchObject({ code: 0 });
    }
    const { stderr } = await rig.run(HOSTS.claude.command('Act now'), { ...env, MCP_TIMEOUT: '200000' });
    expect(sidecarPrompts(rig), stderr + rig.last.results).toEqual([expect.stringContaining('Act now')]);
    expect(rig.last.results[2]).toContain('(as asked)');
  });
});
