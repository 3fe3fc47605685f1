import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { repository } from '../review/repository.ts';
import { realSandbox } from '../support/find-sandbox.ts';
import { sandbox, until } from '../support/sandbox.ts';
import { sleeper } from './support.ts';

function project(files: Record<string, string> = {}) {
  const box = repository(sandbox(), {
    'index.js': 'module.exports = "reviewed";\n',
    '.gitignore': 'node_modules\n',
    ...files,
  });
  const temp = join(box.root, 'temp');
  mkdirSync(temp);
  vi.stubEnv('HOME', box.home);
  vi.stubEnv('TMPDIR', temp);
  onTestFinished(() => void vi.unstubAllEnvs());
  const run = (command: string, more: object = {}, signal = new AbortController().signal) => {
    const limits = { timeoutMs: 60_000, outputBytes: 4000 };
    const request = { root: box.project, code: { revision: 'HEAD' }, files: [], edits: [], insertions: [], limits };
    return realSandbox?.run({ ...request, command, ...more }, signal) as Promise<any>;
  };
  return { ...box, run, copies: () => readdirSync(temp) };
}

describe.skipIf(!realSandbox)('a command in the sandbox', () => {
  it('cannot reach a server on loopback', async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(`${++requests}`));
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const result = await project().run(
      `node -e "fetch('${url}').then(() => console.log('reached'), () => console.log('refused'))"`,
    );
    expect(result).toEqual({ kind: 'exited', exitCode: 0, output: 'refused\n' });
    expect(await (await fetch(url)).text()).toBe('1');
  });

  it('reads no canary in .env, the home, the environment or behind a link, and writes only to its copy', async () => {
    const box = project({ '.env': 'canary-env', 'api/package.json': '{}' });
    const canaries = [
      box.path('.env'),
      box.write('node_modules/.npmrc', 'canary-npm'),
      box.write(join(box.home, 'notes.txt'), 'canary-home'),
      box.write(join(box.configDir, '.env'), 'canary-config'),
      box.write('../beside.txt', 'canary-beside'),
    ];
    box.write('node_modules/left/index.js', 'installed');
    symlinkSync(box.home, box.path('api/node_modules'));
    vi.stubEnv('DATABASE_URL', 'canary-variable');
    vi.stubEnv('PATH', `${process.env.PATH}:${box.home}`);
    const targets = [
      box.path('index.js'),
      box.path('node_modules/left/index.js'),
      join(box.home, 'new'),
      join(box.root, 'new'),
    ];
    const { output } = await box.run(
      `cat index.js .env api/node_modules/notes.txt ~/notes.txt ${canaries.map((path) => `'${path}'`).join(' ')}
      grep -r canary- .; env; for file in ${targets.map((path) => `'${path}'`).join(' ')}; do echo changed > "$file"; done`,
      { limits: { timeoutMs: 60_000, outputBytes: 100_000 } },
    );
    expect(output).toContain('reviewed');
    expect(output).not.toMatch(/canary-\w/);
    expect([box.read('index.js'), box.read('node_modules/left/index.js')]).toEqual([
      'module.exports = "reviewed";\n',
      'installed',
    ]);
    expect(targets.slice(2).filter(existsSync)).toEqual([]);
    expect(box.copies()).toEqual([]);
  });

  it('uses installed packages, while workspace links lead to the copy', async () => {
    const box = project({ 'packages/own/index.js': 'module.exports = "old";' });
    box.write('node_modules/left/index.js', 'module.exports = require("@scope/right");');
    box.write('node_modules/@scope/right/index.js', 'module.exports = "installed";');
    symlinkSync('../packages/own', box.path('node_modules/own'));
    symlinkSync(box.path('packages/own'), box.path('node_modules/@scope/own'));
    const files = [{ path: 'try.js', content: 'console.log(require("left"), require("own"), require("@scope/own"))' }];
    const edits = [{ path: 'packages/own/index.js', old: 'old', new: 'fixed' }];
    const result = await box.run('mkdir node_modules/.cache && node try.js', { files, edits });
    expect(result).toEqual({ kind: 'exited', exitCode: 0, output: 'installed fixed fixed\n' });
    expect(await box.run('true', { files: [{ path: 'node_modules/own/index.js', content: '' }] })).toMatchObject({
      kind: 'not-run',
    });
  });

  it('is ended at its time limit or by an abort, with what it started', async () => {
    const box = project();
    const { command, count } = sleeper();
    const script = `node -e "require('child_process').spawn('sh', ['-c', 'exec ${command}'], { detached: true }).unref()" & ${command}`;
    const abort = new AbortController();
    const running = box.run(script, {}, abort.signal);
    await until(() => count() === 2, 'both processes', 200);
    abort.abort();
    await expect(running).rejects.toThrow();
    await until(() => count() === 0, 'their end', 200);
    expect(await box.run(command, { limits: { timeoutMs: 500, outputBytes: 100 } })).toMatchObject({
      kind: 'timed-out',
    });
    expect(await box.run(`${command} & exit 3`)).toMatchObject({ kind: 'exited', exitCode: 3 });
    await until(() => count() === 0, 'their end', 200);
    expect(box.copies()).toEqual([]);
  });

  it('keeps the start and the end of a long output, and tells a missing tool from a failure', async () => {
    const box = project();
    const { output } = await box.run('echo first; seq 200000; echo last >&2');
    expect(output).toMatch(/^first\n.*bytes left out.*last\n$/s);
    expect(output.length).toBeLessThanOrEqual(4000);
    expect(await box.run('no-such-runner')).toMatchObject({ kind: 'missing-tool' });
  });

  it('gets all of a directory, ignored files too', async () => {
    const box = project({ '.gitignore': '*.log\n' });
    box.write('kept.log', 'kept');
    expect((await box.run('cat kept.log', { code: { directory: box.project } })).output).toBe('kept');
  });
});
