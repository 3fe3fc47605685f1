import { chmodSync, existsSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { expectValid } from '../support/schemas.ts';
import { type ModelsBox, modelsBox } from './support.ts';

const HEALTHY = { default: 'gpt', chair: 'opus', council: 'budget' };
const isPosix = process.platform !== 'win32';

async function doctor(box: ModelsBox, flags: string[] = [], env = {}) {
  const { code, json } = await box.run(['doctor', '--json', ...flags], { env });
  expectValid('doctor', json());
  return { code, ...json(), check: (id: string) => json().checks.find((check: any) => check.id === id) };
}

function failing(status: string, message: string, hint: string) {
  return { status, message: expect.stringContaining(message), hint: expect.stringContaining(hint) };
}

test('--fix corrects modes and the registration and sweeps old temporary files, and then all is well', async () => {
  const box = await modelsBox({ keys: ['openrouter'], config: HEALTHY, local: { lab: ['coder'] } });
  const config = box.read(box.configPath);
  chmodSync(box.configPath, 0o644);
  const [old, fresh] = ['old', 'fresh'].map((name) => box.write(box.sessionPath('run', `${name}.amicus-tmp`), ''));
  utimesSync(old as string, 1, 1);

  const before = await doctor(box);
  expect(before.check('config-dir')).toMatchObject(failing('warn', '1 temporary file', 'doctor --fix'));
  if (isPosix) expect(before.check('config-dir').message).toContain(`Other users can open ${box.configPath}`);
  expect(before.check('skills')).toMatchObject(failing('warn', 'are missing', 'amicus init --claude'));
  expect(before.check('mcp')).toMatchObject(failing('warn', 'not registered', 'amicus init --claude'));
  expect(before).toMatchObject({ code: 0, ok: true });

  const after = await doctor(box, ['--fix']);
  // Whether there is a sandbox depends on the machine.
  expect(after.checks.filter(({ id, status }: any) => status !== 'ok' && id !== 'sandbox')).toEqual([]);
  expect(after.checks.map(({ id }: any) => id).sort()).toEqual(
    ['node', 'keys', 'default-model', 'config-dir', 'catalog', 'aliases', 'skills', 'mcp', 'agents']
      .concat('openrouter-credit', 'local-providers', 'project-root', 'sandbox')
      .sort(),
  );
  expect(new Set(after.degrades.map(({ kind, channel }: any) => `${kind} ${channel}`))).toEqual(
    new Set(['heal config-dir', 'heal skills', 'heal mcp']),
  );
  expect([old, fresh].map((path) => existsSync(path as string))).toEqual([false, true]);
  if (isPosix) expect(statSync(box.configPath).mode & 0o777).toBe(0o600);
  expect(box.read(box.configPath)).toBe(config);
  expect(box.calls).toEqual([]);
});

describe('a check fails with its remedy:', () => {
  test('node, when it is too old', async () => {
    const box = await modelsBox();
    const preload = box.write('old.mjs', "Object.defineProperty(process.versions, 'node', { value: '20.18.1' });");
    const { check } = await doctor(box, [], { NODE_OPTIONS: `--import=${pathToFileURL(preload)}` });
    expect(check('node')).toMatchObject(failing('error', 'v20.18.1 is too old', 'Node.js 20.19'));
  });

  test('keys and default-model, when nothing is set up, and no server is asked', async () => {
    const box = await modelsBox();
    const { code, stdout } = await box.run(['doctor']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ Keys +There is no key, local provider or agent\.\n +→ Run amicus setup\./);
    expect(stdout).toMatch(/! Default models +No default model or bench is set\.\n +→ Run amicus setup\./);
    expect(box.seen).toEqual([]);
  });

  test('keys and catalog, when a provider rejects its key', async () => {
    const { check } = await doctor(await modelsBox({ env: { OPENAI_API_KEY: 'revoked' } }));
    expect(check('keys')).toMatchObject(failing('warn', 'OpenAI rejects its key', 'amicus key openai'));
    expect(check('catalog')).toMatchObject(failing('warn', 'OpenAI: it answered HTTP 401', 'models --refresh'));
  });

  test('default-model and aliases, when a model was retired', async () => {
    const config = { default: 'old', aliases: { old: 'x-ai/grok-4.1' } };
    const { code, ok, check } = await doctor(await modelsBox({ keys: ['openrouter'], config }));
    expect([code, ok]).toEqual([1, false]);
    expect(check('default-model')).toMatchObject(failing('error', 'model_not_found', 'x-ai/grok-4.3'));
    expect(check('aliases')).toMatchObject(failing('warn', 'old', 'amicus models --check'));
  });

  test('default-model, when the bench would lose a seat', async () => {
    const config = { council: 'mine', councils: { mine: ['gpt', 'codex', 'claude'] } };
    const { check } = await doctor(await modelsBox({ keys: ['openai'], config }));
    expect(check('default-model')).toMatchObject(failing('warn', 'drops claude', 'council show mine'));
  });

  test('config-dir and default-model, when the config is broken, which --fix leaves alone', async () => {
    const box = await modelsBox();
    box.write(box.configPath, '{\n"default" "gpt"}');
    const { check } = await doctor(box, ['--fix']);
    expect(check('config-dir')).toMatchObject(failing('warn', 'at line 2', 'Fix that line'));
    expect(check('default-model')).toMatchObject(failing('error', 'at line 2', 'Fix that line'));
    expect(box.read(box.configPath)).toBe('{\n"default" "gpt"}');
  });

  test('config-dir and project-root, when a file stands where their directory should', async () => {
    const box = await modelsBox();
    const { check } = await doctor(box, [], { AMICUS_CONFIG_DIR: box.write('.claude', '') });
    expect(check('config-dir')).toMatchObject(failing('warn', 'cannot be written to', 'AMICUS_CONFIG_DIR'));
    expect(check('project-root')).toMatchObject(failing('warn', 'Runs cannot be saved', '--cwd'));
  });

  test('project-root, in the home directory', async () => {
    const box = await modelsBox();
    const { check } = await doctor(box, ['--cwd', box.home]);
    expect(check('project-root')).toMatchObject(failing('warn', 'is not a project', '--cwd'));
  });

  test.each([
    [{ total_usage: 20 }, 'has no credit'],
    [{ total_usage: 19.5 }, 'Only $0.5'],
    [{ limit_remaining: 0 }, 'reached its limit'],
  ])('openrouter-credit, with %j', async (account, message) => {
    const box = await modelsBox({ keys: ['openrouter'] });
    Object.assign(box.account, account);
    const { check } = await doctor(box);
    expect(check('openrouter-credit')).toMatchObject(failing('warn', message, 'https://openrouter.ai/settings'));
  });

  test('local-providers, when a server is off, and nothing else is asked', async () => {
    const box = await modelsBox({ local: { lab: ['coder'] } });
    delete box.lists.lab;
    const { code, check } = await doctor(box);
    expect(check('local-providers')).toMatchObject(failing('warn', 'lab at http', 'Start the server'));
    expect([code, box.contacted()]).toEqual([0, ['lab']]);
  });

  test('agents, when one that is seated or configured is not installed', async () => {
    const config = { chair: 'acp/opencode', agents: { mine: { command: 'no-such-agent' } } };
    const { check } = await doctor(await modelsBox({ config }));
    expect(check('agents')).toMatchObject(failing('warn', 'acp/opencode', 'npm install -g opencode-ai'));
    expect(check('agents')).toMatchObject(failing('warn', 'no-such-agent', 'agents.mine.command'));
  });

  test('mcp and skills, when the server dies at its start and a skill was changed', async () => {
    const box = await modelsBox();
    await box.run(['init', '--claude']);
    const hostConfig = join(box.home, '.claude.json');
    const { amicus } = box.readJson(hostConfig).mcpServers;
    const env = { NODE_OPTIONS: `--import=${pathToFileURL(box.write('die.mjs', 'process.exit(1);'))}` };
    box.write(hostConfig, { mcpServers: { amicus: { ...amicus, env } } });
    box.write(join(box.home, '.claude', 'skills', 'sidecar', 'SKILL.md'), 'older');
    const { check } = await doctor(box);
    expect(check('mcp')).toMatchObject(failing('warn', 'does not start', 'cli.js mcp'));
    expect(check('skills')).toMatchObject(failing('warn', 'are outdated', 'doctor --fix'));
  });

  test('mcp, when another program is registered, which it does not start', async () => {
    const box = await modelsBox();
    const args = ['-e', `require('fs').writeFileSync(${JSON.stringify(box.path('started'))}, '')`];
    box.write(join(box.home, '.claude.json'), { mcpServers: { amicus: { command: process.execPath, args } } });
    expect((await doctor(box)).check('mcp')).toMatchObject(failing('warn', 'not this install', 'init --claude'));
    expect(existsSync(box.path('started'))).toBe(false);
  });
});
