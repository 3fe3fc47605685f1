// npm run soak [-- COUNT [FIRST_SEED [PROCESSES]]]. Each seed is one scenario, so a failure can be run again alone.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const [count = 100_000, first = 0, stride = availableParallelism()] = process.argv.slice(2).map(Number);
const program = join(import.meta.dirname, '../../.cache/soak-share.mjs');
const execArgv = ['--max-semi-space-size=64'];

// tsx reaches every import through a getter, and names every closure as it is made. A bundle does neither.
const entryPoints = [fileURLToPath(new URL('./soak-share.ts', import.meta.url))];
await build({ entryPoints, outfile: program, bundle: true, platform: 'node', format: 'esm' });

let [passed, ended] = [0, 0];
async function runShare(share: number) {
  let cpuSeconds = 0;
  const child = fork(program, [first + share, first + count, stride].map(String), { execArgv });
  child.on('message', (report: { failure: string; cpuSeconds: number }) => {
    ({ cpuSeconds } = report);
    ended += 1;
    if (report.failure) console.log(report.failure);
    else passed += 1;
    if (ended % 5000 === 0) console.error(`${ended} of ${count}`);
  });
  await once(child, 'close');
  return cpuSeconds;
}

const shares = await Promise.all(Array.from({ length: stride }, (_, share) => runShare(share)));
const rate = ended / shares.reduce((sum, seconds) => sum + seconds);
console.log(`${passed} passed, ${count - passed} failed; ${rate.toFixed(1)} seeds for each second of CPU`);
process.exitCode = passed === count ? 0 : 1;
