import { readFileSync } from 'node:fs';
import type { WaveDocument } from '../../src/domain/documents/runs/wave.ts';
import { inLab, labModels } from '../support/lab.ts';
import { CLI, describeSummary, inTurns, measure, type Row, type Sample, spread } from '../support/measure.ts';

const CHUNKS = 1000;
const TEXT = 'word '.repeat(CHUNKS);

/** Loaded before the CLI, in the main thread alone. */
const STALL_PROBE = `
const delays = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 5 });
delays.enable();
process.on('exit', () => require('node:fs').writeFileSync('stall', String(delays.max / 1e6)));`;

export default function manyLegs(): Promise<Row[]> {
  return inLab(
    () => ({ text: TEXT, chunks: CHUNKS }),
    async (lab) => {
      const [probe, stallFile] = [lab.write('probe.cjs', STALL_PROBE), lab.write('stall', '')];
      const stallsMs: number[] = [];
      const fanout = (legs: number) => async (): Promise<Sample> => {
        const args = ['fanout', '--models', labModels(legs), '--prompt', 'Talk.', '--json'];
        const env = { AMICUS_FANOUT_MAX_LEGS: '1000' };
        const sample = await measure(lab.program([process.execPath, '--require', probe, CLI, ...args], env));
        const wave: WaveDocument = JSON.parse(sample.stdout);
        const whole = wave.legs.filter(({ summary }) => summary?.trim() === TEXT.trim()).length;
        if (whole !== legs) throw new Error(`${legs - whole} of ${legs} answers were not whole`);
        if (legs === 1000) stallsMs.push(Number(readFileSync(stallFile, 'utf8')));
        lab.provider.requests.length = 0;
        return sample;
      };
      const { few, many } = await inTurns({ few: fanout(100), many: fanout(1000) }, 3);
      const cpu = many.cpuMs.median / few.cpuMs.median;
      const stall = spread(stallsMs);
      return [
        {
          case: '1,000 legs of 1,000 chunks, every answer whole',
          ...{ measured: describeSummary(many), target: '1024 MiB', met: many.peakMiB.most < 1024 },
        },
        { case: 'Its CPU, against 100 legs', measured: `${cpu.toFixed(1)}×`, target: '11×', met: cpu <= 11 },
        {
          case: "The main thread's longest stall",
          measured: `${stall.median.toFixed(0)} ms (${stall.least.toFixed(0)}–${stall.most.toFixed(0)})`,
          ...{ target: '100 ms, as an aim', isAim: true, met: stall.median < 100 },
        },
      ];
    },
  );
}
