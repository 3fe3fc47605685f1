import { setTimeout as sleep } from 'node:timers/promises';
import type { Script } from '../../src/scripted/script.ts';
import { MATERIAL, usualReply } from '../../test/support/replies.ts';
import { inLab, labModels } from '../support/lab.ts';
import { inTurns, type Row } from '../support/measure.ts';

const SEATS = 10;
const LIMIT = 2;
const CALL_MS = 1000;
/** Reviews and judges go two at a time, and then the chair. */
const IDEAL_MS = (2 * Math.ceil(SEATS / LIMIT) + 1) * CALL_MS;
const MOST_RATIO = 1.3;

/** amicus is not told the limit, and has to learn it. */
export default function admission(): Promise<Row[]> {
  let open = 0;
  const reply: Script = async (request) => {
    if (open >= LIMIT) return { status: 429, headers: { 'retry-after': '1' } };
    open += 1;
    await sleep(CALL_MS);
    open -= 1;
    return usualReply(request);
  };
  return inLab(reply, async (lab) => {
    const bench = ['--models', labModels(SEATS), '--chair', 'lab/chair'];
    const council = lab.amicus('council', 'run', '--prompt-file', lab.write('brief.md', MATERIAL), ...bench);
    const { wallMs } = (await inTurns({ council: () => lab.counted(council) }, 3)).council;
    const refusals = lab.provider.requests.length - (2 * SEATS + 1);
    const ratio = wallMs.median / IDEAL_MS;
    const times = `${wallMs.median.toFixed(0)} ms (${wallMs.least.toFixed(0)}–${wallMs.most.toFixed(0)})`;
    return [
      {
        case: `Council, ${SEATS} seats behind a limit of ${LIMIT}, against the ideal time`,
        measured: `${ratio.toFixed(2)}×: ${times}; against ${IDEAL_MS} ms; ${refusals} refusals in the last run`,
        target: `${MOST_RATIO}×`,
        met: ratio <= MOST_RATIO,
      },
    ];
  });
}
