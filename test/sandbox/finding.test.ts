import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { sandboxCheck } from '../../src/features/doctor/sandbox-check.ts';
import { findSandbox } from '../../src/features/sandbox/find-sandbox.ts';
import { sandbox } from '../support/sandbox.ts';

function machine(config?: object) {
  const box = sandbox({ config });
  mkdirSync(box.path('bin'));
  vi.stubEnv('HOME', box.home);
  vi.stubEnv('PATH', `${box.path('bin')}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const program = (name: string, script: string) =>
    chmodSync(box.write(join('bin', name), `#!/bin/sh\n${script}\n`), 0o755);
  return { ...box, program };
}

const doctor = () => sandboxCheck.examine({} as any);

describe.skipIf(process.platform !== 'linux')('looking for a sandbox', () => {
  it('says what to install when there is none', async () => {
    machine();
    expect(await doctor()).toMatchObject({ status: 'warn', hint: expect.stringContaining('apt install bubblewrap') });
  });

  it('gives the reason of one that is installed and cannot start', async () => {
    machine().program('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
    expect(await doctor()).toMatchObject({
      status: 'warn',
      message: expect.stringContaining('uid map: Permission denied'),
      hint: expect.stringContaining('user namespaces'),
    });
  });

  it("starts the user's container with no network, and with the copy in the project's place", async () => {
    const box = machine({ sandbox: { container: ['engine', 'run', '--memory=1g', 'an-image'] } });
    // A stand-in, which records its arguments and runs the command in the mounted copy.
    box.program(
      'engine',
      `printf '%s\\n' "$@" > '${box.path('../arguments')}'; export PATH=/usr/bin:/bin; cd ./*/
      while [ "$1" != an-image ]; do shift; done; shift; exec "$@"`,
    );
    box.write('node_modules/left/index.js', '');
    vi.stubEnv('DATABASE_URL', 'canary-variable');
    const search: any = await findSandbox();
    expect(search).toMatchObject({ found: true, name: 'engine' });
    const code = { directory: box.path('bin') };
    const request = { root: box.project, code, files: [], edits: [], insertions: [], command: 'ls; exit 4' };
    const limits = { timeoutMs: 60_000, outputBytes: 1000 };
    const result = await search.sandbox.run({ ...request, limits }, new AbortController().signal);
    expect(result).toEqual({ kind: 'exited', exitCode: 4, output: 'engine\nnode_modules\n' });
    const words = box.read('../arguments').split('\n');
    expect(words.slice(0, 5)).toEqual(['run', '--memory=1g', '--rm', '--interactive', '--network=none']);
    expect(words.filter((word) => word.startsWith('--volume=') && word.includes(box.project))).toEqual([
      expect.stringMatching(/^--volume=.*amicus-copy-.*\/bin:.*\/my projé$/),
      `--volume=${box.path('node_modules')}:${box.path('node_modules/.installed/node_modules')}:ro`,
    ]);
    expect(words.join()).not.toContain('canary-');
    expect(readdirSync(box.path('node_modules'))).toEqual(['left']);
  });
});
