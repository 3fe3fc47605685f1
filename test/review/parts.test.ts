import { describe, expect, it, onTestFinished } from 'vitest';
import { startScriptedProvider } from '../../src/scripted/provider.ts';
import { channelsOf, expectSoundFiles, PRICING } from '../council/support.ts';
import { connect } from '../mcp/support.ts';
import { FINDING, judgement, type Override, review, scriptedCouncil, usualReply } from '../support/council.ts';
import { until } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { repository, source } from './repository.ts';

const REVIEW = ['review', '--models', 'a,b,c', '--run-id', 'r', '--fail-on', 'major', '--json'];
const RESUME = ['council', 'resume', 'r', '--json'];
const BUG = 'eval(request.body);';

/** Each seat reports the planted bug if it is shown it, and otherwise nothing. */
const findsTheBug: Override = ({ role, prompt }) => {
  const bug = { ...FINDING, claim: 'Input is evaluated as code', location: 'the handler', quote: BUG };
  return role === 'seat' ? { text: review(prompt.includes(BUG) ? [bug] : []) } : undefined;
};

/** Each file takes most of a part. */
async function change(parts: number, override?: Override, options?: object) {
  const box = await scriptedCouncil(async (request) => (await override?.(request)) ?? findsTheBug(request), options);
  const repo = repository(box, { 'README.md': 'A shop.\n' });
  for (let part = 1; part <= parts; part++) repo.write(`src/m${part}.js`, source(`m${part}`, 3500));
  const statuses = () => repo.runFile('verdict.json').parts.map(({ status, reason }) => reason ?? status);
  return { ...repo, statuses };
}

const resumeHintIn = (stderr: string) => [
  ...(/paid for: amicus (council resume r.*)$/m.exec(stderr)?.[1].split(' ') ?? []),
  '--json',
];

describe('a change that is too large for one prompt', () => {
  it('reaches every seat whole, and a bug in the last part fails the gate at its line', async () => {
    const repo = await change(3);
    repo.write('src/m3.js', source('m3', 3500, { 3400: BUG }));
    const run = await repo.run([...REVIEW, '--focus', 'rounding']);
    expect(run.code).toBe(3);
    expect(run.stderr).toContain('split into 3 parts');
    const reviews = repo.provider.requests.filter(({ role }) => role === 'seat');
    for (const part of [1, 2, 3]) {
      const readers = reviews.filter(({ prompt }) => prompt.includes(`+3500| m${part}Step(3500);`));
      expect(readers.map(({ model }) => model).sort()).toEqual(['a', 'b', 'c']);
      expect(readers[0].prompt).toMatch(new RegExp(`Focus on: rounding[^]*part ${part} of 3.*They also show: "src/m`));
    }
    const verdict = repo.runFile('verdict.json');
    expect(verdict.issues).toMatchObject([{ recommended: true, evidence: { path: 'src/m3.js', line: 3400 } }]);
    expect(verdict.coverage).toEqual(
      [1, 2, 3].map((n) => ({ path: `src/m${n}.js`, status: 'reviewed', reason: null, parts: [n] })),
    );
    const [chair, ...otherChairs] = repo.provider.requests.filter(({ role }) => role === 'chair');
    expect(otherChairs).toEqual([]);
    expect(chair.prompt).toContain(`+3400| ${BUG}`);
    expect(chair.prompt.length).toBeLessThan(10_000);
    expect(repo.runFile('review-b.part3.md')).toContain(BUG);
    expect(run.json().stages.map(({ name, status }) => `${name} ${status}`)).toEqual(
      ['stage1', 'stage2', 'join', 'tally', 'chair', 'verdict'].map((name) => `${name} complete`),
    );
    expect(repo.runFile('report.md')).toContain('in 3 parts');
    expect((await repo.run(['watch', 'r'])).stdout).toContain('[part-terminal] r part 3 reviewed');
    expect((await repo.run(['status', 'r'])).stdout).toContain('3/3 parts');
    expectSoundFiles(repo);
  });

  it('gives each finding an id of its own, merges one that two parts raise, and debates within a part', async () => {
    const repo = await change(0, ({ role, prompt, legId }) => {
      const shared = { ...FINDING, claim: 'The table of steps is never closed', location: 'big.js', quote: undefined };
      const own = { ...FINDING, id: 2, claim: 'Input is evaluated as code', location: 'big.js:6900', quote: BUG };
      if (role === 'seat')
        return { text: review(prompt.includes(BUG) && legId.endsWith('-1') ? [shared, own] : [shared]) };
      return role === 'judge' ? { text: judgement(prompt, (id) => (id === 'A2' ? 'dispute' : 'agree')) } : undefined;
    });
    repo.write('big.js', source('big', 7000, { 6900: BUG }));
    const run = await repo.run([...REVIEW, '--debate']);
    const { findings, issues, coverage } = repo.runFile('verdict.json');
    expect(coverage).toMatchObject([{ status: 'reviewed', parts: [1, 2] }]);
    expect(issues.map(({ findingIds }) => findingIds.join())).toEqual(['A1,A2,B1,B2,C1,C2', 'A3']);
    expect(findings.find(({ id }) => id === 'A3')).toMatchObject({
      part: 2,
      tier: 'Confirmed',
      debate: { action: 'defended' },
    });
    expect(run.json().debate).toMatchObject({ outcome: 'ran', defended: 1, verdictChanges: 1 });
    expect(
      repo
        .legsCalled()
        .filter((leg) => /-(d\d|rv)/.test(leg))
        .sort(),
    ).toEqual(['part2-d1-1', 'part2-rv-1', 'part2-rv-2']);
  });

  it('runs four parts unasked, source first, and a resume reviews the rest', async () => {
    const repo = await change(4);
    repo.writeAll({ 'docs/guide.md': source('guide', 3500), 'src/m1.test.js': source('check', 1500) });
    // The repository's own limits can only lower what is spent.
    repo.write('.amicus/config.json', { review: { maxCost: 900, maxBytes: 9_000_000 } });
    repo.git('add', '.amicus');
    repo.git('commit', '--quiet', '--message', 'Add rules');
    const estimate = (await repo.run([...REVIEW, '--dry-run'])).json();
    expectValid('council-estimate', estimate);
    expect(estimate.calls).toBe(25);
    expect(estimate.parts.at(-1)).toMatchObject({ number: 5, files: ['docs/guide.md'], allowed: false });

    const first = await repo.run(REVIEW);
    expect([first.code, first.json().gate.status]).toEqual([2, 'inconclusive']);
    expect(first.json().gate.reasons.join()).toContain('docs/guide.md');
    expect(repo.statuses()).toEqual([...Array(4).fill('reviewed'), 'part-limit']);
    expect(repo.legsCalled()).toHaveLength(25);
    const resumed = await repo.run(RESUME);
    expect([resumed.code, resumed.json().gate.status]).toEqual([0, 'pass']);
    expect(
      repo
        .legsCalled()
        .slice(25)
        .filter((leg) => !leg.startsWith('part5-')),
    ).toEqual(['ch1-1']);
  });

  it('does not take a ceiling for a limit on models that have no price', async () => {
    const provider = await startScriptedProvider(usualReply);
    onTestFinished(() => provider.close());
    const lab = { type: 'openai-compatible', baseURL: provider.baseURL, unpriced: true };
    const repo = await change(5, undefined, { config: { providers: { lab } } });
    const estimate = async (...flags: string[]) => (await repo.run([...REVIEW, '--dry-run', ...flags])).json();
    const underCeiling = await estimate('--max-cost', '1');
    expect(underCeiling.calls).toBe(25);
    expect(underCeiling.notices.join()).toMatch(/no price is known. Pass --max-bytes/);
    expect((await estimate('--max-cost', '1', '--max-bytes', '1000000')).calls).toBe(31);
  });

  it('reviews what a ceiling pays for, and the hint finishes it', async () => {
    const usage = { input: 20_000, output: 4000 };
    const repo = await change(
      5,
      async (request) => {
        const reply = await findsTheBug(request);
        return reply && { ...reply, usage };
      },
      { pricing: PRICING },
    );
    const first = await repo.run([...REVIEW, '--max-cost', '1.2']);
    expect(first.json()).toMatchObject({ gate: { status: 'inconclusive' }, overallVerdict: 'Fix these first' });
    expect(first.json().usage.cost.amount).toBeLessThan(1.2);
    expect(repo.statuses()).toEqual(['reviewed', 'reviewed', 'ceiling', 'ceiling', 'ceiling']);
    const resumed = await repo.run(resumeHintIn(first.stderr));
    expect([resumed.code, resumed.json().gate.status]).toEqual([0, 'pass']);
    expect(repo.legsCalled()).toHaveLength(5 * 6 + 2);
  });

  it('cannot pass when too few seats read or judged one part, and a resume calls only for those', async () => {
    let isDown = true;
    const repo = await change(3, ({ legId, model }) =>
      isDown && model !== 'a' && /part2-s1|part3-s2/.test(legId) ? { status: 401 } : undefined,
    );
    const first = await repo.run(REVIEW);
    expect([first.code, first.json().gate.status]).toEqual([2, 'inconclusive']);
    expect(repo.statuses()).toEqual(['reviewed', 'too-few-seats', 'too-few-judges']);
    expect(channelsOf(first.json())).toContain('parts-unreviewed');
    isDown = false;
    const before = repo.legsCalled().length;
    expect((await repo.run(RESUME)).json().gate.status).toBe('pass');
    expect(repo.legsCalled().slice(before).sort()).toEqual([
      ...['ch1-1', 'part2-s1r1-1', 'part2-s1r1-2', 'part2-s2-1', 'part2-s2-2', 'part2-s2-3'],
      ...['part3-s2r1-1', 'part3-s2r1-2'],
    ]);
  });

  it('cannot pass when one review of a later part stays unreadable', async () => {
    const repo = await change(2, ({ legId }) =>
      /part2-(s1-3|p3)/.test(legId) ? { text: 'There is a blocker.' } : undefined,
    );
    const { gate } = (await repo.run(REVIEW)).json();
    expect(gate).toMatchObject({ status: 'inconclusive', reasons: ['some findings of c could not be read'] });
  });

  it('is resumed after a kill with no finished call made again', async () => {
    let isStuck = true;
    const repo = await change(3, ({ legId }) =>
      isStuck && /part2-s1-3|part3-s2/.test(legId) ? { delayMs: 600_000 } : undefined,
    );
    const { child, done } = repo.start(REVIEW);
    await until(
      () =>
        repo.runFile('journal.jsonl').filter(({ kind }) => kind === 'result').length === 11 &&
        repo.legsCalled().length === 15,
    );
    const live = (await repo.run(['status', 'r', '--json'])).json();
    expect(live.parts.map(({ status }) => status)).toEqual(['reviewed', 'running', 'running']);
    expect(live.legs.filter(({ status }) => status === 'running').map(({ part }) => part)).toEqual([2, 3, 3, 3]);
    child.kill('SIGKILL');
    await done;
    isStuck = false;
    expect((await repo.run(RESUME)).json().gate.status).toBe('pass');
    expect(repo.legsCalled().slice(15).sort()).toEqual([
      ...['ch1-1', 'part2-s1-3', 'part2-s2-1', 'part2-s2-2', 'part2-s2-3'],
      ...['part3-s2-1', 'part3-s2-2', 'part3-s2-3'],
    ]);
  });

  it('names over MCP the part that the deadline left out, and a resume finishes it', async () => {
    let isSlow = true;
    const repo = await change(2, ({ legId }) => (isSlow && legId.includes('part2') ? { delayMs: 600_000 } : undefined));
    const mcp = await connect(repo);
    const { runId } = await mcp.json('review', { models: ['a', 'b'], deadline: 0.1 });
    const { gate, parts, degrades } = await mcp.wait(runId);
    expect([gate.status, parts[1]]).toEqual([
      'inconclusive',
      { number: 2, files: 1, status: 'unreviewed', reason: 'deadline' },
    ]);
    expect(degrades.map(({ remedy }) => remedy)).toContain(`amicus council resume ${runId}`);
    isSlow = false;
    expect((await repo.run(['council', 'resume', runId, '--json'])).json().gate.status).toBe('pass');
  });

  it('fits the smallest window on the bench', async () => {
    const windows = [
      { id: 'small', max_model_len: 16_000 },
      { id: 'large', max_model_len: 200_000 },
    ];
    const server = await startScriptedProvider(usualReply, windows);
    onTestFinished(() => server.close());
    const lab = { type: 'openai-compatible', baseURL: server.baseURL, flavor: 'vllm' };
    const repo = await change(0, undefined, { config: { providers: { lab } } });
    repo.write('a.js', source('a', 3000));
    const run = await repo.run(['review', '--models', 'lab/large,lab/small', '--json']);
    expect([run.code, run.json().parts.length]).toEqual([0, 3]);
    for (const { prompt } of server.requests) expect(prompt.length).toBeLessThan(12_000 * 3);
  });
});
