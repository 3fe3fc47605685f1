// A second review should cost what changed, and not what the branch holds.
import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { review, usualReply } from '../../test/support/replies.ts';
import { inLab, labModels } from '../support/lab.ts';
import type { Row } from '../support/measure.ts';

const FILES = 40;
const LINES = 60;
const MOST_SHARE = 0.1;

function code(file: number, limit = 'limit'): string {
  const line = (at: number): string =>
    `const value${at} = compute${file}(${at}, settings.${at === 30 ? limit : 'limit'});\n`;
  return Array.from({ length: LINES }, (_, at) => line(at)).join('');
}

/** Three issues in files that are not edited, so that the second review has them to carry and to ask about. */
const FINDINGS = [1, 2, 3].map((file) => ({
  id: file,
  severity: 'major',
  claim: ['The limit is read before it is loaded', 'A negative step is accepted', 'The result is never used'][file - 1],
  location: `file${file}.js`,
  rationale: 'It gives a wrong value.',
  quote: `compute${file}(10, settings.limit)`,
}));

export default function memory(): Promise<Row[]> {
  return inLab(
    (request) =>
      request.role === 'seat'
        ? { text: review(FINDINGS.filter(({ location }) => request.prompt.includes(`=== "${location}"`))) }
        : usualReply(request),
    async (lab) => {
      const paths = Array.from({ length: FILES }, (_, file) => lab.write(`file${file}.js`, code(file)));
      execFileSync('git', ['init', '--quiet'], { cwd: dirname(paths[0] ?? '') });
      const sent = async (): Promise<{ calls: number; chars: number }> => {
        const { calls } = await lab.counted(lab.amicus('review', '--models', labModels(3)));
        return { calls, chars: lab.provider.requests.reduce((sum, { prompt }) => sum + prompt.length, 0) };
      };
      const first = await sent();
      lab.write('file0.js', code(0, 'ceiling'));
      const [second, third] = [await sent(), await sent()];
      const share = second.chars / first.chars;
      return [
        {
          case: `A second review, after one file of ${FILES} is edited`,
          measured: `${(share * 100).toFixed(1)}% of the first's prompts (${second.chars} of ${first.chars} characters)`,
          target: `${MOST_SHARE * 100}%`,
          met: second.calls > 0 && share <= MOST_SHARE,
        },
        {
          case: 'A review of an unchanged tree',
          measured: `${third.calls} calls`,
          target: '0',
          met: third.calls === 0,
        },
      ];
    },
  );
}
