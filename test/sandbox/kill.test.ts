import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buggyProject, script } from '../proof/support.ts';
import { realSandbox } from '../support/find-sandbox.ts';
import { until } from '../support/sandbox.ts';
import { sleeper } from './support.ts';

describe.skipIf(!realSandbox)('a proof that is stopped', () => {
  it.each(['abort', 'SIGKILL'])('leaves no process after %s, and no copy after the next run', async (how) => {
    const { command, count } = sleeper();
    const detach = `require('node:child_process').spawn('sh', ['-c', 'exec ${command}'], { detached: true });`;
    const box = await buggyProject(() => script(detach));
    const env = { TMPDIR: join(box.root, 'temp') };
    mkdirSync(env.TMPDIR);
    const copies = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith('amicus-copy-'));
    const { child, done } = box.start(box.reviewArgs('--prove'), { env });
    await until(() => count() === 1, 'the script', 200);
    expect(copies()).toHaveLength(2);
    if (how === 'abort') await box.run(['abort', 'r']);
    else child.kill('SIGKILL');
    await done;
    await until(() => count() === 0, 'its end', 200);
    if (how === 'SIGKILL') await box.run(['fanout', '--models', 'a', '--prompt', 'Hi', '--no-context'], { env });
    expect(copies()).toEqual([]);
  });
});
