// Ten times the job should cost no more than ten times as much. Quadratic work would show as about a hundred.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJudgement } from '../../src/domain/replies/judgement.ts';
import { readReview } from '../../src/domain/replies/review.ts';
import { readVerdictLine } from '../../src/domain/replies/verdict-line.ts';
import { callerContext } from '../../src/features/sidecar/context.ts';
import { getSpend } from '../../src/features/spend/spend.ts';
import { FINDING, MATERIAL, review, usualReply } from '../../test/support/replies.ts';
import { inLab, type Lab, labModels } from '../support/lab.ts';
import { inTurns, type Program, type Row, scratchDir, spread } from '../support/measure.ts';

const HOSTILE_PIECES = [
  '```json\n',
  '```json\n{',
  '```',
  '{',
  '{"a":',
  '[',
  '"',
  '\\',
  ',',
  ' ',
  '\n',
  '<think>',
  'VERDICT:',
  '{}\n',
];
const SMALL_CHARS = 100_000;
/** The worst of seventy ratios has much noise in it, so the bar lies between linear (10) and quadratic (100). */
const MOST_RATIO = 30;
/** Below this, a time is mostly noise. */
const LEAST_MS = 2;

async function millisecondsOf(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    const startedMs = performance.now();
    await work();
    times.push(performance.now() - startedMs);
  }
  return Math.max(LEAST_MS, spread(times).least);
}

async function parserRow(): Promise<Row> {
  const directory = scratchDir();
  process.env.AMICUS_CONFIG_DIR = directory;
  const parsers: Record<string, (text: string) => unknown> = {
    review: readReview,
    judgement: (text) => readJudgement(text, { labels: ['Review A'], findingIds: ['A1'] }),
    'verdict line': readVerdictLine,
    transcript: () => callerContext({ sessionDir: directory, sessionId: 'spend-ledger' }, directory, []),
    ledger: () => getSpend({}),
  };
  let worst = { ratio: 0, name: '' };
  for (const [name, parse] of Object.entries(parsers)) {
    for (const piece of HOSTILE_PIECES) {
      const timeAt = async (chars: number): Promise<number> => {
        const text = piece.repeat(chars / piece.length);
        writeFileSync(join(directory, 'spend-ledger.jsonl'), text);
        // Each size parses as much in all, so that both bear the same share of garbage collection.
        const repeats = (10 * SMALL_CHARS) / chars;
        const totalMs = await millisecondsOf(async () => {
          for (let done = 0; done < repeats; done++) await parse(text);
        });
        return totalMs / repeats;
      };
      const ratio = (await timeAt(10 * SMALL_CHARS)) / (await timeAt(SMALL_CHARS));
      if (ratio > worst.ratio) worst = { ratio, name };
    }
  }
  delete process.env.AMICUS_CONFIG_DIR;
  const measured = `${worst.ratio.toFixed(1)}× at worst (${worst.name})`;
  return {
    case: 'Five parsers on 1 MB of hostile text, against 100 KB',
    measured,
    target: `${MOST_RATIO}×`,
    met: worst.ratio <= MOST_RATIO,
  };
}

function council(lab: Lab, { lines = 500, replies = 'm', seats = 3 }): Program {
  const code = Array.from({ length: lines }, (_, line) => `const value${line} = compute(${line}, settings.limit);\n`);
  const briefing = lab.write(`brief-${lines}.md`, code.join('') + MATERIAL);
  return lab.amicus(
    'council',
    'run',
    '--prompt-file',
    briefing,
    '--models',
    labModels(seats).replaceAll('/m', `/${replies}`),
  );
}

function longReview(findings: number): string {
  const found = Array.from({ length: findings }, (_, at) => ({
    ...FINDING,
    id: at + 1,
    claim: `Step${at} drops value${at}`,
  }));
  return review(found, 'I read it all. '.repeat(40 * findings));
}

export default async function growth(): Promise<Row[]> {
  const rows = await inLab(
    (request) =>
      request.role === 'seat' ? { text: longReview(request.model.startsWith('long') ? 80 : 8) } : usualReply(request),
    async (lab) => {
      const { usual, ...tenfold } = await inTurns(
        {
          usual: council(lab, {}),
          'ten times the briefing (5,000 lines)': council(lab, { lines: 5000 }),
          'ten times the reviews (80 findings each)': council(lab, { replies: 'long' }),
          'the largest bench (26 seats, against 3)': council(lab, { seats: 26 }),
        },
        3,
      );
      return Object.entries(tenfold).map(([name, { cpuMs, peakMiB }]): Row => {
        const [cpu, memory] = [cpuMs.median / usual.cpuMs.median, peakMiB.median / usual.peakMiB.median];
        const measured = `CPU ${cpu.toFixed(1)}×, memory ${memory.toFixed(1)}×`;
        return { case: `A council with ${name}`, measured, target: '10×', met: Math.max(cpu, memory) <= 10 };
      });
    },
  );
  return [...rows, await parserRow()];
}
