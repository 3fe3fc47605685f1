// A branch with known bugs, and scripted seats that report the ones that they are shown.
import { type Override, review, scriptedCouncil } from '../support/council.ts';
import { repository, source } from './repository.ts';

const bug = (quote: string, ...claims: string[]) => ({ quote, claims });

/** Each has its claim in two wordings. `injection` is on the same line as `race`. */
export const BUGS = {
  refund: bug('refund(order, amount);', 'A refund can exceed the charge', 'Nothing stops it from exceeding the charge'),
  leak: bug(
    'const file = open(name);',
    'The handle leaks when parsing throws',
    'If parsing throws, the handle is leaked',
  ),
  race: bug('save(query + input);', 'Two writers can race and lose an update', 'An update is lost if writers race'),
  injection: bug('save(query + input);', 'Unescaped text allows SQL injection', 'SQL injection through unescaped text'),
  zero: bug('return total / count;', 'An empty list divides by zero', 'It is zero for an empty list'),
};
type Bug = keyof typeof BUGS;

export const withBug = (name: string, line: number, which: Bug) => source(name, 60, { [line]: BUGS[which].quote });

export async function branchWith(files: Record<string, string>) {
  const seats = {
    reports: ['refund', 'leak', 'race', 'zero'] as Bug[],
    wording: 0,
    prose: 'I read it all.',
    override: undefined as Override | undefined,
  };
  const box = await scriptedCouncil(
    async (request) => {
      const own = await seats.override?.(request);
      if (own || request.role !== 'seat') return own;
      const shown = seats.reports.filter((name) =>
        request.prompt.split('\n').some((line) => /^\+\d+\|/.test(line) && line.includes(BUGS[name].quote)),
      );
      const findings = shown.map((name, at) => ({
        ...{ id: at + 1, severity: 'major', location: '', rationale: 'It goes wrong.' },
        ...{ claim: BUGS[name].claims[seats.wording], quote: BUGS[name].quote },
      }));
      return { text: review(findings, seats.prose) };
    },
    {
      config: { council: 'pair', councils: { pair: ['a', 'b'] } },
      pricing: { prompt: 0.000001, completion: 0.000001 },
    },
  );
  const repo = repository(
    box,
    Object.fromEntries(['pay', 'io', 'db', 'stats'].map((name) => [`${name}.js`, source(name, 60)])),
  );
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commit(files);
  let runs = 0;
  const outcome = (id: string, firstRequest: number) => {
    const verdict = repo.readJson(`council-${id}`, 'verdict.json');
    const requests = repo.provider.requests.slice(firstRequest);
    const issue = (name: Bug) =>
      verdict.issues.find(({ representative }) =>
        BUGS[name].claims.includes(verdict.findings.find((each) => each.id === representative).claim),
      );
    const states = Object.fromEntries(
      (Object.keys(BUGS) as Bug[]).flatMap((name) => (issue(name) ? [[name, issue(name).state]] : [])),
    );
    const prompt = requests.find(({ role }) => role === 'seat')?.prompt ?? '';
    const sent = [...prompt.matchAll(/^=== "(.*?)"/gm)].map(([, path]) => path);
    return { id, verdict, gate: verdict.gate.status, issue, states, calls: requests.length, prompt, sent };
  };
  async function reviewBranch(flags: string[] = [], env?: Record<string, string>) {
    const [id, firstRequest] = [`r${++runs}`, repo.provider.requests.length];
    const result = await repo.run(['review', '--base', 'main', '--fail-on', 'major', '--run-id', id, ...flags], {
      env,
    });
    if (result.code === 1) throw new Error(result.stderr);
    return { ...result, ...outcome(id, firstRequest) };
  }
  return { ...repo, seats, outcome, review: reviewBranch };
}
