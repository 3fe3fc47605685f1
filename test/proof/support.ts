// A repository with one real bug, a scripted bench that finds it, and scripted provers.
import { repository } from '../review/repository.ts';
import { fenced, judgement, type Override, review, scriptedCouncil } from '../support/council.ts';

const SOUND = 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n';
export const BUGGY =
  'exports.total = (prices) => {\n  let sum;\n  for (const price of prices) sum += price;\n  return sum;\n};\n';
export const FIX = [{ path: 'total.js', old: 'let sum;', new: 'let sum = 0;' }];

export const script = (code: string, fix: object[] = FIX) => ({
  files: [{ path: 'test/proof.js', content: code }],
  command: 'node test/proof.js',
  fix,
});
export const REAL_TEST = "require('node:assert').equal(require('../total.js').total([1, 2]), 3);\n";

export const finding = (claim: string, severity = 'major', quote = 'let sum;') => ({
  ...{ severity, claim, quote, location: 'total.js', rationale: 'See the code.' },
});
export const NAN = finding('The sum starts undefined, so the total is NaN');

interface Setting {
  /** Seat a raises these, and b raises nothing. */
  findings?: object[];
  vote?(findingId: string): string;
  override?: Override;
  pricing?: { prompt: number; completion: number };
}

/** The bug is uncommitted, and the run is "r". `prover` gives the block for a prompt. */
export async function buggyProject(prover: (prompt: string) => object | string, setting: Setting = {}) {
  const { findings = [NAN], vote, override, pricing } = setting;
  const council = await scriptedCouncil(
    async (request) => {
      const { role, model, prompt } = request;
      const overridden = await override?.(request);
      if (overridden) return overridden;
      if (role === 'seat')
        return { text: review(model === 'a' ? findings.map((each, at) => ({ ...each, id: at + 1 })) : []) };
      if (role === 'judge') return { text: judgement(prompt, vote) };
      if (role !== 'prover') return undefined;
      const block = prover(prompt);
      return { text: typeof block === 'string' ? block : fenced(block) };
    },
    { pricing },
  );
  const box = repository(council, { 'total.js': SOUND, 'package.json': '{"scripts":{"test":"node --test"}}' });
  box.write('total.js', BUGGY);
  const reviewArgs = (...flags: string[]) => ['review', '--models', 'a,b', '--run-id', 'r', ...flags];
  return {
    ...box,
    reviewArgs,
    review: (...flags: string[]) => box.run(reviewArgs(...flags)),
    provers: () => box.provider.requests.filter(({ role }) => role === 'prover'),
    issues: () => box.runFile('verdict.json').issues,
  };
}
