import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fakeAgent, say } from '../agents/support.ts';
import { realSandbox } from '../support/find-sandbox.ts';
import { sandbox } from '../support/sandbox.ts';

describe.skipIf(!realSandbox || process.platform !== 'linux')('an agent seat in the sandbox', () => {
  /** The agent copies what it can read to the temporary directory, and tries to write, before it starts. */
  async function tryFiles(settings?: object) {
    const box = sandbox();
    box.write('code.js', 'code ');
    const files = [
      'code.js',
      box.write('.env', 'canary-project '),
      box.write(join(box.home, 'notes.txt'), 'canary-home '),
      box.write(join(box.configDir, '.env'), 'OTHER=canary-config '),
      box.write(join(box.home, '.config', 'helper', 'sign-in'), 'sign-in '),
    ];
    const targets = [box.path('new'), join(box.home, 'new'), join(box.home, '.config', 'helper', 'new')];
    const words = (paths: string[]) => paths.map((path) => `'${path}'`).join(' ');
    const { command } = fakeAgent(box, { steps: [say('Done.')] });
    const script = `cat ${words(files)} > '${box.path('../read')}'; touch ${words(targets)}; exec "$0" "$@"`;
    const helper = { ...command, command: 'sh', args: ['-c', script, command.command, ...command.args] };
    box.write(join(box.configDir, 'config.json'), { agents: { helper }, sandbox: settings });
    const { code, stderr } = await box.run(['fanout', '--models', 'acp/helper', '--prompt', 'Hi', '--no-context']);
    expect(code, stderr).toBe(0);
    return { read: box.read('../read'), written: targets.map(existsSync) };
  }

  it('has its copy and its own sign-in, and nothing else of the project or the home', async () => {
    expect(await tryFiles()).toEqual({ read: 'code sign-in ', written: [false, false, true] });
  });

  it('has them all when the user turns that off', async () => {
    expect(await tryFiles({ agents: false })).toMatchObject({
      read: expect.stringContaining('canary-home'),
      written: [true, true, true],
    });
  });
});
