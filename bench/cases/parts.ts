// What a review costs as the change grows tenfold: from one prompt to many parts, and from a few parts to more.
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ScriptedReply, ScriptedRequest } from '../../src/scripted/script.ts';
import { FINDING, review, usualReply } from '../../test/support/replies.ts';
import { inLab, labModels } from '../support/lab.ts';
import { measure, type Row, spread } from '../support/measure.ts';

const LINES_PER_FILE = 100;
const FILES_PER_DIRECTORY = 8;
const FINDINGS_PER_REVIEW = 4;
const ROUNDS = 3;
const MOST_GROWTH = 11;

const lineOf = (file: number, line: number): string => `const total${file}x${line} = add(price, tax${line});`;

/** Every seat raises the same findings, on the first files that it is shown. */
function reply(request: ScriptedRequest): ScriptedReply {
  if (request.role !== 'seat') return usualReply(request);
  const shown = [...request.prompt.matchAll(/^=== "(.*?(\d+)\.js)"/gm)].slice(0, FINDINGS_PER_REVIEW);
  const findings = shown.map(([, path, file], index) => ({
    ...FINDING,
    id: index + 1,
    location: `${path}:50`,
    quote: lineOf(Number(file), 50),
  }));
  return { text: review(findings, 'I read each file. '.repeat(100)) };
}

function bytesUnder(directory: string): number {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

type Cost = Record<'parts' | 'sourceBytes' | 'tokens' | 'cpuMs' | 'diskBytes', number>;

function reviewOnce(files: number): Promise<Cost> {
  return inLab(reply, async (lab) => {
    const project = dirname(lab.write('.gitignore', ''));
    for (let file = 0; file < files; file++) {
      const directory = join(project, 'src', `feature-${Math.floor(file / FILES_PER_DIRECTORY)}`);
      const lines = Array.from({ length: LINES_PER_FILE }, (_, index) => `${lineOf(file + 1000, index + 1)}\n`);
      mkdirSync(directory, { recursive: true });
      writeFileSync(join(directory, `module-${file + 1000}.js`), lines.join(''));
    }
    const sourceBytes = bytesUnder(project);
    const { cpuMs, stdout } = await measure(
      lab.amicus('review', 'src', '--models', labModels(3), '--max-cost', '1', '--json'),
    );
    const { parts, usage } = JSON.parse(stdout);
    const diskBytes = bytesUnder(project) + bytesUnder(lab.home) - sourceBytes;
    return {
      parts: parts?.length ?? 1,
      sourceBytes,
      tokens: usage.tokens.input + usage.tokens.output,
      cpuMs,
      diskBytes,
    };
  });
}

async function growth(files: number): Promise<Row[]> {
  const [small, large]: [Cost[], Cost[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    small.push(await reviewOnce(files));
    large.push(await reviewOnce(files * 10));
  }
  const median = (costs: Cost[], key: keyof Cost): number => Math.round(spread(costs.map((cost) => cost[key])).median);
  const size = (costs: Cost[]): string =>
    `${Math.round(median(costs, 'sourceBytes') / 1000)} KB (${median(costs, 'parts')})`;
  return (['tokens', 'cpuMs', 'diskBytes'] as const).map((key) => {
    const ratio = median(large, key) / median(small, key);
    return {
      case: `Review of ${size(large)} against ${size(small)}, with the parts in brackets: ${key}`,
      measured: `${ratio.toFixed(2)}×: ${median(large, key)} against ${median(small, key)}`,
      target: `${MOST_GROWTH}×`,
      met: ratio <= MOST_GROWTH,
    };
  });
}

export default async function parts(): Promise<Row[]> {
  return [...(await growth(24)), ...(await growth(48))];
}
