import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { repository } from '../review/repository.ts';
import { MATERIAL, scriptedCouncil } from '../support/council.ts';
import { closedPort } from '../support/ports.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { condaProgram, goProgram } from './support/programs.ts';

/** A real Gitea on loopback, with one user, `team`. */
async function startGitea(box: Sandbox) {
  const gitea = condaProgram('gitea', 'gitea');
  const port = await closedPort();
  const address = `http://127.0.0.1:${port}`;
  const home = join(box.root, 'gitea');
  const config = box.write(
    join(home, 'app.ini'),
    `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${address}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[repository]
ENABLE_PUSH_CREATE_USER = true
[cron.update_checker]
ENABLED = false
`,
  );
  const options = { env: { PATH: process.env.PATH, HOME: home, GITEA_WORK_DIR: home } };
  const admin = (words: string) =>
    execFileSync(gitea, ['--config', config, ...words.split(' ')], { ...options, encoding: 'utf8' });
  admin('migrate');
  admin(
    'admin user create --username team --email team@example.invalid --random-password --must-change-password=false',
  );
  const token = admin('admin user generate-access-token --username team --scopes all --raw').trim().slice(-40);
  const server = spawn(gitea, ['--config', config, 'web'], { ...options, stdio: 'ignore' });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await exited;
  });
  const api = async (path: string, body?: object) => {
    const headers = { authorization: `token ${token}`, 'content-type': 'application/json' };
    const method = body ? 'POST' : 'GET';
    const response = await fetch(`${address}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  };
  await vi.waitFor(() => api('/version'), { timeout: 120_000, interval: 500 });
  return { address, token, api };
}

it("the real reviewdog posts a review's issue at its line in a real Gitea, once", async () => {
  const reviewdog = goProgram('reviewdog', 'github.com/reviewdog/reviewdog/cmd/reviewdog@v0.20.3');
  const box = repository(await scriptedCouncil(), { 'sum.js': '' });
  const { address, token, api } = await startGitea(box);
  box.git('switch', '--create', 'sum');
  box.commit({ 'sum.js': MATERIAL });
  box.git('push', `${address.replace('//', `//team:${token}@`)}/team/shop.git`, 'main', 'sum');
  const pulls = '/repos/team/shop/pulls';
  await vi.waitFor(() => api(pulls, { title: 'Sum', base: 'main', head: 'sum' }), { timeout: 60_000, interval: 500 });

  await box.run(['review', '--base', 'main', '--models', 'a,b', '--chair', 'boss', '--out-dir', 'amicus-run']);
  const { stdout: input } = await box.run(['council', 'report', 'amicus-run/verdict.json', '--rdjson']);
  const env = {
    ...box.env,
    ...{ REVIEWDOG_GITEA_API_TOKEN: token, GITEA_ADDRESS: address, CI_REPO_OWNER: 'team', CI_REPO_NAME: 'shop' },
    ...{ CI_PULL_REQUEST: '1', CI_COMMIT: box.git('rev-parse', 'HEAD').trim() },
  };
  const flags = ['-f=rdjson', '-filter-mode=nofilter', '-reporter=gitea-pr-review'];
  for (const _ of [1, 2]) execFileSync(reviewdog, flags, { cwd: box.project, env, input });

  const reviews = await api(`${pulls}/1/reviews`);
  const comments = await Promise.all(reviews.map(({ id }) => api(`${pulls}/1/reviews/${id}/comments`)));
  expect(comments.flat()).toMatchObject([
    { path: 'sum.js', position: 2, body: expect.stringContaining('The sum starts undefined') },
  ]);
});
