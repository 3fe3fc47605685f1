// Runs before each test file. Code under test, in this process or a child, finds an empty home, no key and no
// proxy, and every provider at a loopback port that refuses connections.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { closedPort } from './ports.ts';

const OUTSIDE_SETTINGS =
  /^(AMICUS_|CLAUDE|CODEX_|GEMINI_CLI|CURSOR_AGENT|OPENCODE|GITHUB_|XDG_|FORCE_COLOR|LOG_LEVEL|DISPLAY|WAYLAND_)|_API_KEY$|_PROXY$/i;

for (const name of Object.keys(process.env)) {
  if (OUTSIDE_SETTINGS.test(name)) delete process.env[name];
}

const root = realpathSync(mkdtempSync(join(tmpdir(), 'amicus-test-')));
const home = mkdtempSync(join(root, 'home-'));
Object.assign(process.env, { TEST_SCRATCH_ROOT: root, HOME: home, USERPROFILE: home, APPDATA: home, BROWSER: 'none' });

const nowhere = `http://127.0.0.1:${await closedPort()}/v1`;
for (const provider of [
  'OPENROUTER',
  'OPENAI',
  'ANTHROPIC',
  'GOOGLE',
  'DEEPSEEK',
  'OLLAMA',
  'LMSTUDIO',
  'VLLM',
  'LLAMACPP',
]) {
  process.env[`${provider}_BASE_URL`] = nowhere;
}

afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
