// srt is the sandbox for macOS, and takes the same settings on Linux.
import { existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createSandbox } from '../../src/store/sandbox/sandbox.ts';
import { sandboxRuntime } from '../../src/store/sandbox/sandbox-runtime.ts';
import { repository } from '../review/repository.ts';
import { sandbox } from '../support/sandbox.ts';
import { npmProgram } from './support/programs.ts';

it('srt lends the packages, and keeps a script from the network, the secrets and the project', async () => {
  const srt = createSandbox(sandboxRuntime(npmProgram('srt', '@anthropic-ai/sandbox-runtime@0.0.78')));
  const box = repository(sandbox(), {
    '.gitignore': 'node_modules\n.env\n',
    'own/index.js': 'module.exports = "old";',
  });
  vi.stubEnv('HOME', box.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const canaries = [box.write('.env', 'canary-env'), box.write(join(box.home, 'notes.txt'), 'canary-home')];
  box.write('node_modules/left/index.js', 'module.exports = "installed";');
  symlinkSync('../own', box.path('node_modules/own'));
  const server = createServer((_, response) => response.end());
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());

  const content = `console.log(require('left'), require('own'));
    fetch('http://127.0.0.1:${(server.address() as AddressInfo).port}/').then(() => console.log('reached'), () => console.log('refused'));`;
  const request = {
    ...{ root: box.project, code: { revision: 'HEAD' }, files: [{ path: 'try.js', content }], insertions: [] },
    edits: [{ path: 'own/index.js', old: 'old', new: 'fixed' }],
    command: `node try.js; cat '${canaries.join("' '")}'; touch '${box.path('new')}' node_modules/left/new; exit 3`,
    limits: { timeoutMs: 120_000, outputBytes: 4000 },
  };
  const result = await srt.run(request, new AbortController().signal);
  expect(result).toMatchObject({
    kind: 'exited',
    exitCode: 3,
    output: expect.stringMatching(/^installed fixed\nrefused\n/),
  });
  expect(result.output).not.toContain('canary-');
  expect(['new', 'node_modules/left/new'].map((path) => existsSync(box.path(path)))).toEqual([false, false]);
  const slow = { ...request, command: 'sleep 300', limits: { timeoutMs: 5000, outputBytes: 100 } };
  expect(await srt.run(slow, new AbortController().signal)).toMatchObject({ kind: 'timed-out' });
});
