import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readDiffFiles } from '../../src/domain/material/diff.ts';
import { decodeBytes, decodeText } from '../../src/domain/text/decode.ts';
import { widenContext } from '../../src/features/review/widen-context.ts';
import { sandbox } from '../support/sandbox.ts';

const BEFORE = Array.from({ length: 90 }, (_, at) => (at % 7 ? `  step(${at});` : `function part${at}() {`));
const AFTER = BEFORE.flatMap(
  (line, at) => ({ 2: [], 19: [line, '  more();'], 36: ['  other();'], 60: [], 89: [] })[at] ?? line,
);

test.each([
  ['LF', (lines: string[]) => `${lines.join('\n')}\n`],
  ['CRLF and a byte order mark', (lines: string[]) => `\ufeff${lines.join('\r\n')}\r\n`],
  ['no final line end', (lines: string[]) => lines.join('\n')],
])('a diff of a file with %s is widened to what git shows with eight lines of context', async (_, save) => {
  const box = sandbox();
  box.write('a.js', save(BEFORE));
  box.write('b.js', save(AFTER));
  const diff = (context: number) => {
    const { stdout } = spawnSync('git', ['diff', '--no-index', `-U${context}`, 'a.js', 'b.js'], { cwd: box.project });
    return [...readDiffFiles(decodeBytes(stdout), Infinity)];
  };
  const widen = async (text: string) => {
    const files = (async function* () {
      yield* diff(3);
    })();
    return (await widenContext(files, async () => decodeText(Buffer.from(text)) ?? undefined).next()).value.lines;
  };
  expect(await widen(save(AFTER))).toEqual(diff(8)[0].lines);
  expect(await widen(save(BEFORE))).toEqual(diff(3)[0].lines);
});
