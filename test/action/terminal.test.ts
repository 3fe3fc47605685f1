import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { locatePull } from '../../src/features/pull-request/locate.ts';
import { MATERIAL } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';
import { reviewedPull, TAX, TOKEN } from './support.ts';

const VARIABLES = ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GH_HOST', 'GITHUB_SERVER_URL', 'GITHUB_API_URL'];
const UNSET = Object.fromEntries(VARIABLES.map((name) => [name, '']));

afterEach(() => void vi.unstubAllEnvs());

function cloneOf(project: string, remotes: Record<string, string>) {
  execFileSync('git', ['init', '--quiet', project]);
  for (const [name, url] of Object.entries(remotes)) execFileSync('git', ['-C', project, 'remote', 'add', name, url]);
}

/** A gh that is logged in to one host, and like the real one prefers a token from the environment. */
function pathWithGh(box, host: string) {
  const script = `#!/bin/sh\n[ -n "$GITHUB_TOKEN" ] && echo "$GITHUB_TOKEN" && exit\n[ "$4" = "${host}" ] && echo login\n`;
  const gh = box.write('bin/gh', script);
  chmodSync(gh, 0o755);
  return dirname(gh) + delimiter + process.env.PATH;
}

test('review --pr posts nothing unasked, and --post then publishes without paying again', {
  timeout: 240_000,
}, async () => {
  const { box, github, summaries } = await reviewedPull(undefined, { user: { login: 'maintainer', type: 'User' } });
  cloneOf(box.project, { origin: `${github.url}/acme/shop.git` });
  github.push({ 'total.js': MATERIAL, 'tax.js': TAX });
  const review = (...flags: string[]) =>
    box.run(['review', '--models', 'gpt,gemini', '--fail-on', 'blocker', ...flags], {
      env: { ...UNSET, GITHUB_TOKEN: TOKEN },
    });

  const read = await review('--pr', '7');
  expect(read.code, read.stderr).toBe(3);
  expect(read.stdout).toContain('total.js:2');
  expect(new Set(github.requests.map(({ method, headers }) => `${method} ${headers.authorization}`))).toEqual(
    new Set([`GET Bearer ${TOKEN}`]),
  );

  const paid = box.calls.length;
  const posted = await review('--pr', `${github.url}/acme/shop/pull/7/files#diff-1`, '--post', '--json');
  expect([posted.json().exitCode, box.calls.length, github.threads().length]).toEqual([3, paid, 2]);
  expect(posted.stderr).toContain('Posted to https://github.com/acme/shop/pull/7');

  github.push({ 'tax.js': TAX });
  await review('--pr', '7');
  await review('--pr', '7', '--post');
  expect([github.threads().length, github.resolved.size, summaries().length]).toEqual([2, 1, 1]);

  const { runId } = (await review('--pr', '7', '--json')).json();
  await box.run(['decide', runId, '1', 'deny', '--reason', 'It is a fraction']);
  expect((await review('--pr', '7')).code).toBe(0);
  expect(JSON.stringify(box.calls)).not.toContain(TOKEN);
  expect(box.filesHolding(TOKEN)).toEqual([]);
});

test.each([
  [['--post'], '--post publishes to a pull request'],
  [['--pr', '7', '--staged'], '--staged and --pr each choose'],
  [['--pr', 'seven'], '--pr does not name a pull request'],
  [['--pr', '7'], 'no git remote on GitHub'],
  [['--pr', 'http://127.0.0.1:9/acme/shop/pull/7', '--post'], 'needs a GitHub token'],
])('review %j is refused', async (flags, message) => {
  const { code, stderr } = await sandbox({ env: { ...UNSET, PATH: '' } }).run(['review', ...flags]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

const PUBLIC = { origin: 'git@github.com:acme/shop.git' };
const SERVER = { origin: 'ssh://git@git.acme.example:2222/acme/shop' };
const at = (host: string) => `https://${host}/acme/shop/pull/7`;

test.skipIf(process.platform === 'win32').each([
  ['7', PUBLIC, {}, 'https://api.github.com', 'variable'],
  [
    '#7',
    { origin: 'https://github.com/me/shop', upstream: 'https://me@github.com/acme/shop.git/' },
    {},
    'https://api.github.com',
    'variable',
  ],
  ['github.com/acme/shop/pull/7', {}, {}, 'https://api.github.com', 'variable'],
  ['7', SERVER, {}, 'https://git.acme.example/api/v3', 'variable'],
  ['7', SERVER, { GITHUB_TOKEN: '' }, 'https://git.acme.example/api/v3', 'login'],
  [at('git.acme.example'), PUBLIC, {}, 'https://git.acme.example/api/v3', 'login'],
  [at('acme.ghe.com'), {}, { GH_HOST: 'acme.ghe.com' }, 'https://api.acme.ghe.com', 'variable'],
  [at('github.com.other.example'), PUBLIC, {}, 'https://github.com.other.example/api/v3', undefined],
  [at('github.com@other.example'), PUBLIC, {}, 'https://other.example/api/v3', undefined],
  [at('github.com'), SERVER, {}, 'https://api.github.com', undefined],
  ['7', PUBLIC, { GITHUB_API_URL: 'https://git.acme.example/api/v3' }, 'https://api.github.com', 'variable'],
  ['7', PUBLIC, { GITHUB_API_URL: 'http://127.0.0.1:9' }, 'http://127.0.0.1:9', 'variable'],
  ['7', SERVER, { GITHUB_API_URL: 'https://git.acme.example/api' }, 'https://git.acme.example/api', 'variable'],
  ['http://github.com/acme/shop/pull/7', {}, {}, 'https://api.github.com', 'variable'],
])(
  '%s with remotes %j and %j is read from %s, with the token of the %s',
  async (typed, remotes, env, apiUrl, token) => {
    const box = sandbox();
    cloneOf(box.project, remotes);
    const variables = { ...UNSET, GITHUB_TOKEN: 'variable', PATH: pathWithGh(box, 'git.acme.example'), ...env };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    expect(await locatePull(typed, box.project)).toMatchObject({ apiUrl, token, repository: 'acme/shop', number: 7 });
  },
);
