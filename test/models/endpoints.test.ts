import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { presetBaseURL } from '../../src/features/models/providers/presets.ts';
import { createRouter } from '../../src/features/models/routing/router.ts';
import { type Override, scriptedCouncil } from '../support/council.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { modelsBox } from './support.ts';

/** A council whose provider, lab, also has these settings. */
async function gateway(settings: (box: Sandbox) => object, override?: Override, env?: Record<string, string>) {
  const box = await scriptedCouncil(override, { env });
  const configPath = join(box.configDir, 'config.json');
  const config = box.readJson(configPath);
  Object.assign(config.providers.lab, settings(box));
  box.write(configPath, config);
  return box;
}

/** A command that prints token-number-1, then token-number-2, and so on. */
function countingCommand(box: Sandbox) {
  const script = `const fs = require('node:fs'), file = __filename + '.count';
    fs.appendFileSync(file, '.'); console.log(['token', 'number', fs.statSync(file).size].join('-'));`;
  return `"${process.execPath}" "${box.write(join(box.root, 'token.cjs'), script)}"`;
}

function writtenBy(box: Sandbox, ...ownFiles: string[]) {
  return readdirSync(box.root, { recursive: true, encoding: 'utf8' })
    .map((file) => join(box.root, file))
    .filter((path) => statSync(path).isFile() && !['config.json', ...ownFiles].some((name) => path.endsWith(name)))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
}

test('header values and tokens reach the provider, and no prompt, output or file', async () => {
  const secrets = /written-in-config|from-the-environment|token-number/;
  const box = await gateway(
    (box) => ({
      headers: { 'X-Team': 'written-in-config', 'x-key': 'Key $GATEWAY_KEY' },
      tokenCommand: countingCommand(box),
    }),
    ({ model, role, headers, toolResults }) => {
      if (model === 'c') return { status: 400, body: { error: { message: JSON.stringify(headers) } } };
      const reads = role === 'seat' && toolResults.length === 0;
      return reads ? { toolCalls: [{ name: 'read', input: { path: 'notes.txt' } }] } : undefined;
    },
    { GATEWAY_KEY: 'from-the-environment', LOG_LEVEL: 'info' },
  );
  box.write('notes.txt', 'kestrel written-in-config from-the-environment token-number-1\n');
  const { code, stdout, stderr } = await box.run(['review', 'notes.txt', '--models', 'a,b,c', '--tools', 'read']);
  expect(code, stderr).toBe(2);
  for (const { headers, body } of box.provider.requests) {
    expect(headers).toMatchObject({
      'x-team': 'written-in-config',
      'x-key': 'Key from-the-environment',
      authorization: 'Bearer token-number-1',
    });
    expect(JSON.stringify(body)).not.toMatch(secrets);
  }
  expect(box.provider.requests.flatMap(({ toolResults }) => toolResults)[0]).toContain('kestrel [masked]');
  expect(stderr).toContain('"x-team":"[key]"');
  expect(stdout + stderr + writtenBy(box, 'notes.txt')).not.toMatch(secrets);
});

test('a token that has expired is replaced once for all the legs', async () => {
  const box = await gateway(
    (box) => ({ tokenCommand: countingCommand(box) }),
    ({ headers }) => (headers.authorization === 'Bearer token-number-2' ? undefined : { status: 401 }),
  );
  expect((await box.council()).code).toBe(0);
  expect(box.read(box.root, 'token.cjs.count')).toBe('..');
});

test.each([
  [{ headers: { 'x-team': '$TEAM_NAME' } }, 'needs the variable TEAM_NAME'],
  [{ tokenCommand: 'echo Sign in first>&2 && exit 3' }, 'failed (3): Sign in first'],
  [{ tokenCommand: 'echo two words' }, 'printed more than a token'],
  [{ headers: { 'x team': 'a' } }, 'no HTTP header can have'],
  [{ prices: { a: { prompt: 1e-6 } } }, '"providers.lab.prices.a.completion" must be'],
])('%j is refused before any call', async (settings, cause) => {
  const box = await gateway(() => settings);
  expect(await box.council()).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(box.provider.requests).toEqual([]);
});

test('query parameters go with the listing and the call, and each model has its price', async () => {
  const urls: unknown[] = [];
  const server = createServer((request, response) => {
    urls.push(request.url);
    const usage = { prompt_tokens: 1000, completion_tokens: 100 };
    const completion = { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }], usage };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(request.method === 'GET' ? { data: [{ id: 'a' }, { id: 'b' }] } : completion));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const lab = {
    baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    query: { 'api-version': '2024-10-21', code: '$CODE' },
    prices: { a: { prompt: 1e-6, completion: 1e-5 } },
    header: {},
  };
  const box = sandbox({ config: { providers: { lab }, maxcost: 1 }, env: { CODE: 'a&b' } });
  const wave = (await box.run(['fanout', '--prompt', 'Hi', '--models', 'lab/a,lab/b', '--json'])).json();
  const query = '?api-version=2024-10-21&code=a%26b';
  expect(new Set(urls)).toEqual(new Set([`/v1/models${query}`, `/v1/chat/completions${query}`]));
  expect(wave.legs.map(({ usage }: any) => usage.cost.amount)).toEqual([0.002, null]);
  const notices = wave.notices.join('\n');
  expect(notices).toMatch(/"providers.lab.header".*Did you mean "headers"/);
  expect(notices).toMatch(/"maxcost".*Did you mean "maxCost"/);
  expect(notices).toContain('lab/b has no known price');
});

test('a built-in provider takes headers and a limit on calls at once', async () => {
  const anthropic = { concurrency: 2, headers: { 'x-team': 'billing' } };
  const box = await modelsBox({ keys: ['anthropic'], config: { providers: { anthropic } } });
  expect(await box.legs(['sonnet'])).toMatchObject([{ status: 'complete' }]);
  expect(box.calls[0]?.headers['x-team']).toBe('billing');
  expect((await box.json('provider', 'list')).providers).toEqual([]);
});

test('a stored endpoint with a key and no price stays free, with a notice under a ceiling', async () => {
  const lab = { baseURL: 'https://gateway.example/v1', headers: { 'x-key': 'k' }, concurrency: 3 };
  const routers = [undefined, 1].map((maxCost) =>
    createRouter({ config: { providers: { lab } }, validate: false, maxCost }),
  );
  for (const router of routers)
    expect(await router.route('lab/a')).toMatchObject({ price: { output: 0 }, concurrency: 3 });
  expect(routers.map(({ notices }) => notices)).toEqual([[], [expect.stringContaining('count as free')]]);
});

test('a remote endpoint that is added with a key and no price is unpriced', async () => {
  const box = sandbox();
  // The variable is not set, so nothing is sent to the address.
  const add = async (...flags: string[]) =>
    (
      await box.run([
        'provider',
        'add',
        'lab',
        '--url',
        'https://gateway.example/v1',
        '--bearer-env',
        'UNSET_KEY',
        '--json',
        ...flags,
      ])
    ).json();
  expect(await add()).toMatchObject({ priceSource: 'unknown', notices: [expect.stringContaining('--pricing-in')] });
  expect(await add('--pricing-in', '0', '--pricing-out', '0')).toMatchObject({ priceSource: 'config', notices: [] });
});

test.each([
  ['azure', { AZURE_OPENAI_ENDPOINT: 'https://acme.openai.azure.com/' }, 'https://acme.openai.azure.com/openai/v1'],
  ['bedrock', { AWS_REGION: 'eu-west-1' }, 'https://bedrock-runtime.eu-west-1.amazonaws.com/openai/v1'],
  [
    'vertex',
    { GOOGLE_CLOUD_PROJECT: 'p', GOOGLE_CLOUD_LOCATION: '' },
    'https://aiplatform.googleapis.com/v1/projects/p/locations/global/endpoints/openapi',
  ],
  [
    'vertex',
    { GOOGLE_CLOUD_PROJECT: 'p', GOOGLE_CLOUD_LOCATION: 'europe-west4' },
    'https://europe-west4-aiplatform.googleapis.com/v1/projects/p/locations/europe-west4/endpoints/openapi',
  ],
] as const)('the preset %s builds its address from %j', (preset, variables, address) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(presetBaseURL(preset)).toBe(address);
});

test("a preset takes its vendor's key variable, and a deployment need not be listed", async () => {
  const box = await scriptedCouncil(undefined, { env: { AZURE_OPENAI_API_KEY: 'azure-key' } });
  const add = (...args: string[]) => box.run(['provider', 'add', ...args, '--url', box.provider.baseURL, '--json']);
  expect((await add('work', '--preset', 'azure')).json()).toMatchObject({ apiKeyEnv: 'AZURE_OPENAI_API_KEY' });
  expect((await add('azure')).json()).toMatchObject({ flavor: 'generic', apiKeyEnv: null });
  const { legs } = (await box.run(['fanout', '--prompt', 'Hi', '--models', 'work/gpt-5.6-terra', '--json'])).json();
  expect(legs[0].usage.cost.amount).toBeGreaterThan(0);
  expect(box.provider.requests[0]?.headers).toMatchObject({ 'api-key': 'azure-key' });
});
