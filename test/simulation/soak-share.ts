// One process's share of the soak. It reports to soak.ts, which bundles and starts it.
import fc from 'fast-check';
import { scenarios, scenariosInParts } from './scenario.ts';
import { simulate } from './simulate.ts';

const [first, end, stride] = process.argv.slice(2).map(Number);

for (let seed = first; seed < end; seed += stride) {
  const [scenario] = fc.sample(seed % 10 === 9 ? scenariosInParts : scenarios, { seed, numRuns: 1 });
  const failure = await simulate(scenario).then(
    () => '',
    (error) => `Seed ${seed}: ${JSON.stringify(scenario)}\n${error.message}\n`,
  );
  const { user, system } = process.cpuUsage();
  process.send({ failure, cpuSeconds: (user + system) / 1e6 });
}
