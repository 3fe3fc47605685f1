import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startScriptedProvider } from '../../src/scripted/provider.ts';
import { closedPort } from '../support/ports.ts';
import { MATERIAL, usualReply } from '../support/replies.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { pythonWith } from './support/programs.ts';

const KEY = 'sk-litellm-test-0123456789';
const TEAM = 'payments-team';
const MODELS = { 'gpt-5.6-terra': 'openai', 'claude-sonnet-5': 'anthropic', 'house-model': 'openai', boss: 'openai' };

/** LiteLLM checks the key itself. This hook, which it loads, makes it demand a header too. */
const HOOK = `
from fastapi import HTTPException
from litellm.integrations.custom_logger import CustomLogger

class RequireTeam(CustomLogger):
    async def async_pre_call_hook(self, user_api_key_dict, cache, data, call_type):
        if data["proxy_server_request"]["headers"].get("x-team") != "${TEAM}":
            raise HTTPException(status_code=400, detail="x-team is missing")
        return data

hook = RequireTeam()
`;

/** A real LiteLLM proxy on loopback, with scripted models behind it. */
async function startProxy(box: Sandbox, upstream: string) {
  const litellm = join(dirname(pythonWith('litellm', 'litellm[proxy]')), 'litellm');
  const model_list = Object.entries(MODELS).map(([name, vendor]) => ({
    model_name: name,
    litellm_params: {
      model: `${vendor}/${name}`,
      api_base: vendor === 'anthropic' ? new URL(upstream).origin : upstream,
      api_key: 'upstream-key',
    },
  }));
  box.write(join(box.root, 'require_team.py'), HOOK);
  const config = box.write(join(box.root, 'litellm.yaml'), {
    model_list,
    general_settings: { master_key: KEY },
    litellm_settings: { telemetry: false, callbacks: 'require_team.hook' },
  });
  const port = await closedPort();
  // It would otherwise fetch its price map and other lists from the network.
  const offline = [
    'MODEL_COST_MAP',
    'ANTHROPIC_BETA_HEADERS',
    'BLOG_POSTS',
    'AUTOROUTER_PRESETS',
    'POLICY_TEMPLATES',
  ].map((list) => [`LITELLM_LOCAL_${list}`, 'True']);
  const env = { HOME: box.home, PYTHONUNBUFFERED: '1', ...Object.fromEntries(offline) };
  const args = ['--config', config, '--host', '127.0.0.1', '--port', String(port), '--telemetry', 'False'];
  const proxy = spawn(litellm, args, { cwd: box.root, env });
  const exited = once(proxy, 'exit');
  onTestFinished(async () => {
    proxy.kill();
    await exited;
  });
  await new Promise<void>((resolve, reject) => {
    let log = '';
    for (const output of [proxy.stdout, proxy.stderr]) {
      output.on('data', (text) => {
        log += text;
        if (log.includes('Uvicorn running')) resolve();
      });
    }
    exited.then(() => reject(new Error(log)), reject);
  });
  return `http://127.0.0.1:${port}`;
}

it('a real LiteLLM proxy that demands a key and a header serves a council', async () => {
  const upstream = await startScriptedProvider(usualReply);
  onTestFinished(upstream.close);
  const box = sandbox({ env: { TEAM, AMICUS_LEG_RETRIES: '0' } });
  const url = await startProxy(box, upstream.baseURL);
  box.write('brief.md', MATERIAL);
  const add = async (...flags: string[]) =>
    (await box.run(['provider', 'add', 'gw', '--preset', 'litellm', '--url', url, '--json', ...flags])).json();
  const council = (runId: string) =>
    box.run([
      ...['council', 'run', '--prompt-file', 'brief.md', '--run-id', runId, '--json'],
      ...['--models', 'gw/gpt-5.6-terra,gw/claude-sonnet-5,gw/house-model', '--chair', 'gw/boss'],
    ]);

  expect((await add()).models).toEqual([]);
  expect((await council('no-key')).code).toBe(1);
  expect((await add('--bearer', KEY)).models).toHaveLength(4);
  const noHeader = await council('no-header');
  expect(noHeader.stdout + noHeader.stderr).toContain('x-team is missing');
  expect(noHeader.stdout + noHeader.stderr).not.toContain('reply schema');
  expect(upstream.requests).toEqual([]);

  const config = box.readJson(box.configDir, 'config.json');
  config.providers.gw.headers = { 'x-team': '$TEAM' };
  box.write(join(box.configDir, 'config.json'), config);
  const served = await council('served');
  expect(served.code, served.stderr).toBe(0);
  expect(box.readJson('council-served/verdict.json').seatsReviewed).toMatchObject({ reviewed: 3, of: 3 });
  expect(served.json().usage.cost.amount).toBeGreaterThan(0);
  expect(served.stderr).toContain('gw/house-model has no known price');
  expect(upstream.requests.map(({ format }) => format)).toContain('anthropic');
});
