import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

const ALL = ['--claude', '--desktop', '--codex', '--cursor'];
const args = [CLI, 'mcp'];

/** With no PATH, so that a real `claude` on this machine stays out of it. */
function hostBox() {
  const box = sandbox({ env: { PATH: '' } });
  const inHome = (...segments: string[]) => join(box.home, ...segments);
  const init = async (...flags: string[]) => {
    const result = await box.run(['init', '--json', ...flags]);
    expectValid('init', result.json());
    return { code: result.code, steps: result.json().steps as any[] };
  };
  const files = () =>
    Object.fromEntries(
      readdirSync(box.home, { recursive: true, encoding: 'utf8' })
        .filter((file) => statSync(inHome(file)).isFile())
        .map((file) => [file, readFileSync(inHome(file), 'latin1')]),
    );
  return { ...box, inHome, init, files };
}

test('registers this install with every host, and a second run changes nothing', async () => {
  const box = hostBox();
  const { code, steps } = await box.init(...ALL);
  expect(code).toBe(0);
  for (const { step, host, path, status } of steps) {
    expect(status).toBe('added');
    if (step === 'skills') expect(readdirSync(path).sort()).toEqual(['second-opinion', 'sidecar']);
    else {
      const servers = host === 'codex' ? parseToml(box.read(path)).mcp_servers : box.readJson(path).mcpServers;
      expect(servers.amicus.args).toEqual(args);
      expect(existsSync(servers.amicus.command)).toBe(true);
    }
  }
  expect(steps).toHaveLength(7);
  const written = box.files();
  expect(new Set((await box.init(...ALL)).steps.map(({ status }) => status))).toEqual(new Set(['unchanged']));
  expect(box.files()).toEqual(written);
});

test('with no host named it takes Claude Code and Claude Desktop, and a dry run writes nothing', async () => {
  const box = hostBox();
  const { stdout } = await box.run(['init', '--dry-run']);
  expect(stdout).toContain('Claude Code: server would be added');
  expect(stdout).toContain('Claude Desktop: server would be added');
  expect(stdout).toContain(JSON.stringify(args));
  expect(stdout).not.toMatch(/Codex|Cursor/);
  expect(readdirSync(box.home)).toEqual([]);
});

test("--remove gives back the user's files byte for byte", async () => {
  const box = hostBox();
  box.write(box.inHome('.claude.json'), '{\n  "numStartups": 12345678901234567890,\n  "theme": "dark"\n}');
  box.write(
    box.inHome('.cursor', 'mcp.json'),
    '{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"é": {}, // too\r\n\t}\r\n}\r\n',
  );
  box.write(box.inHome('.codex', 'config.toml'), '# mine\nmodel = "gpt"\n');
  box.write(box.inHome('.claude', 'skills', 'second-opinion', 'MODEL-NOTES.md'), 'Never use grok.');
  box.write(box.inHome('.claude', 'skills', 'sidecar', 'SKILL.md'), 'About Kubernetes sidecars.');
  const before = box.files();
  const hosts = ['--claude', '--codex', '--cursor'];
  expect((await box.init(...hosts)).code).toBe(0);
  expect(box.read(box.inHome('.claude', 'skills', 'second-opinion', 'MODEL-NOTES.md'))).toBe('Never use grok.');
  expect(box.read(box.inHome('.claude', 'skills', 'sidecar', 'SKILL.md'))).toContain('amicus_start');
  expect((await box.init(...hosts, '--remove')).code).toBe(0);
  expect(box.files()).toEqual(before);
});

test('an entry from another install, saved as UTF-16, keeps its env, which is not printed', async () => {
  const box = hostBox();
  const older = { mcpServers: { amicus: { command: 'npx', args: ['amicus'], env: { OPENAI_API_KEY: 'sk-secret' } } } };
  const path = box.write(box.inHome('.claude.json'), Buffer.from(`\ufeff${JSON.stringify(older)}`, 'utf16le'));
  const { steps } = await box.init('--claude');
  expect(steps[0].status).toBe('updated');
  expect(JSON.stringify(steps)).not.toContain('sk-secret');
  expect(box.readJson(path).mcpServers.amicus).toMatchObject({ args, env: { OPENAI_API_KEY: 'sk-secret' } });
});

test('a config that cannot be parsed is named and left alone, and the other hosts go on', async () => {
  const box = hostBox();
  const path = box.write(box.inHome('.claude.json'), '{\n"mcpServers": {');
  const { code, steps } = await box.init('--claude', '--cursor');
  expect(code).toBe(1);
  expect(steps.map(({ status }) => status)).toEqual(['failed', 'added', 'added']);
  expect(steps[0].message).toContain(`${path} was left as it is, because it is not valid JSON at line 2`);
  expect(box.read(path)).toBe('{\n"mcpServers": {');
});

test.runIf(process.platform !== 'win32')('a config that is a link stays one, and keeps its mode', async () => {
  const box = hostBox();
  const target = box.write('dotfiles/claude.json', '{}');
  chmodSync(target, 0o640);
  symlinkSync(target, box.inHome('.claude.json'));
  await box.init('--claude');
  expect(lstatSync(box.inHome('.claude.json')).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o640);
  expect(box.readJson(target).mcpServers.amicus.args).toEqual(args);
});

test.runIf(process.platform !== 'win32')("Claude Code's own command is tried first, and checked", async () => {
  const box = hostBox();
  chmodSync(box.write('bin/claude', '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/called"\n'), 0o755);
  await box.run(['init', '--claude'], { env: { PATH: box.path('bin') } });
  const called = box.read(box.inHome('called')).trim().split('\n');
  expect(called).toEqual(['mcp', 'add-json', 'amicus', expect.stringContaining('"mcp"'), '--scope', 'user']);
  // That stand-in wrote nothing, so amicus did.
  expect(box.readJson(box.inHome('.claude.json')).mcpServers.amicus.args).toEqual(args);
});

test('Codex and Gemini CLI are given each key with its address, and Codex users are told of approvals', async () => {
  const box = hostBox();
  const settings = box.write(box.inHome('.gemini', 'settings.json'), '{\n  // Mine\n  "theme": "dark"\n}\n');
  const { steps } = await box.init('--codex', '--gemini');
  expect(steps.map(({ host, step }) => `${host} ${step}`)).toEqual([
    'codex server',
    'codex skills',
    'gemini server',
    'gemini skills',
  ]);
  expect(steps[0].hint).toContain('approval_mode');
  const gemini = parseJsonc(box.read(settings)).mcpServers.amicus;
  expect(gemini).toMatchObject({
    args,
    env: { OPENAI_API_KEY: '$OPENAI_API_KEY', OPENAI_BASE_URL: '$OPENAI_BASE_URL' },
  });
  for (const names of [steps[0].fields.env_vars, Object.keys(gemini.env)]) {
    const vendors = names.flatMap((name) => /^([A-Z]+)_.*API_KEY$/.exec(name)?.[1]?.replace('GEMINI', 'GOOGLE') ?? []);
    expect(vendors).toContain('OPENROUTER');
    expect(names).toEqual(expect.arrayContaining(vendors.map((vendor) => `${vendor}_BASE_URL`)));
  }
  await box.init('--gemini', '--remove');
  expect(box.read(settings)).toBe('{\n  // Mine\n  "theme": "dark"\n}\n');
});

test('a Codex entry that forwards a key alone gains its address, and no other key', async () => {
  const box = hostBox();
  const [{ path }] = (await box.init('--codex')).steps;
  box.write(path, box.read(path).replace(/env_vars = .*/, 'env_vars = ["OPENAI_API_KEY", "MINE"]'));
  expect((await box.init('--codex')).steps[0].status).toBe('updated');
  expect(parseToml(box.read(path)).mcp_servers.amicus.env_vars).toEqual(['OPENAI_API_KEY', 'MINE', 'OPENAI_BASE_URL']);
  expect((await box.init('--codex')).steps[0].status).toBe('unchanged');
});
