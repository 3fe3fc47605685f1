// Resuming a run that has ended, to make the calls that it lacks.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { carryDecisions } from '../../src/domain/scoring/carry-decisions.ts';
import { FINDING, judgement, review, scriptedCouncil } from '../support/council.ts';
import { usualReply } from '../support/replies.ts';
import { until } from '../support/sandbox.ts';
import { channelsOf, expectSoundFiles, onLegs, PRICING } from './support.ts';

const RESUME = ['council', 'resume', 'r', '--json'];
const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
const hintIn = (stderr: string) => /amicus (council resume .*)/.exec(stderr)?.[1].split(' ');

async function expectCountedOnce(box) {
  const total = box.runFile('run.json').usage.cost.amount;
  const rows = box.spendRows();
  expect(new Set(rows.map(({ id }) => id)).size).toBe(box.provider.requests.length);
  expect(sum(rows.map(({ cost }) => cost.amount))).toBeCloseTo(total, 9);
  expect(sum(box.runFile('verdict.json').runStats.map(({ usage }) => usage.cost.amount))).toBeCloseTo(total, 9);
  const { models } = (await box.run(['council', 'stats', '--json'])).json();
  expect(models.map(({ runs, lifetimeConfirmRate }) => [runs, lifetimeConfirmRate])).toEqual(Array(3).fill([1, 1]));
}

test('a judge that fails is tried once more', async () => {
  const box = await scriptedCouncil(onLegs(/^s2-2$/, { status: 500 }));
  const run = (await box.council('--json')).json();
  expect([run.exitCode, channelsOf(run)]).toEqual([0, ['stage2-retry']]);
  expect(box.legsCalled().slice(6)).toEqual(['s2r1-1', 'ch1-1']);
});

test('when the credit runs out after the reviews, the hint finishes the run, and the wait is not in its time', async () => {
  let empty = true;
  const box = await scriptedCouncil(({ role }) => (empty && role !== 'seat' ? { status: 402 } : undefined), {
    pricing: PRICING,
  });
  const first = await box.council();
  expect(first.code).toBe(2);
  empty = false;
  const before = box.provider.requests.length;
  await sleep(1500);
  expect((await box.run(hintIn(first.stderr))).code).toBe(0);
  expect(box.legsCalled().slice(before).sort()).toEqual(['ch1-1', 's2r1-1', 's2r1-2', 's2r1-3']);
  const { createdAt, completedAt, pausedMs } = box.runFile('run.json');
  expect(pausedMs).toBeGreaterThanOrEqual(1500);
  expect(box.runFile('verdict.json').durationMs).toBeLessThanOrEqual(
    Date.parse(completedAt) - Date.parse(createdAt) - pausedMs,
  );
  expect(box.runFile('report.md')).toContain('Fix these first');
  await expectCountedOnce(box);
  expect((await box.run(RESUME)).stderr).toContain('no call is made');
});

test('a review that joins late is judged with the others, and decisions stay with their issues', async () => {
  let down = true;
  const own = { ...FINDING, id: 2, claim: 'Prices of type string are joined', quote: 'item.price', location: 'loop' };
  const box = await scriptedCouncil(
    ({ model, role }) => {
      if (model === 'a' && down) return { status: 500 };
      return model === 'b' && role === 'seat' ? { text: review([FINDING, own]) } : undefined;
    },
    { pricing: PRICING },
  );
  expect((await box.council('--chair', 'boss')).code).toBe(2);
  const issueOf = (id: string) => box.runFile('verdict.json').issues.find((issue) => issue.findingIds.includes(id)).id;
  const made = [
    { id: issueOf('A1'), decision: 'accepted' },
    { id: issueOf('A2'), decision: 'denied' },
  ];
  box.write('council-r/decisions.json', made);

  const before = box.provider.requests.length;
  expect((await box.run(RESUME)).code, 'while the model is still down').toBe(2);
  expect(box.legsCalled().slice(before), 'nothing else is bought again').toEqual(['s1r1-1']);

  down = false;
  expect((await box.run(RESUME)).code).toBe(0);
  expect(
    box
      .legsCalled()
      .slice(before + 1)
      .sort(),
  ).toEqual(['ch1-1', 's1r1-1', 's2-1', 's2-2', 's2-3']);
  const decided = ({ id, decision }) => `${id} ${decision}`;
  const expected = ['A1 accepted', 'B1 accepted', 'B2 denied', 'C1 accepted'];
  expect(box.runFile('verdict.json').findings.map(decided)).toEqual(expected);
  expect(box.runFile('decisions.json').map(decided).sort()).toEqual(expected);
  await expectCountedOnce(box);
});

test('a synthesis that did not see a late judge is not kept when the chair then fails', async () => {
  let down = 'judge';
  const box = await scriptedCouncil(({ model, role }) =>
    role === down && (model === 'c' || role === 'chair') ? { status: 500 } : undefined,
  );
  await box.council();
  down = 'chair';
  const run = (await box.run(RESUME)).json();
  expect([run.overallVerdict, channelsOf(run)]).toEqual([null, ['stage2-retry', 'chair-failed']]);
  expect(existsSync(box.path('council-r', 'chair-output.md'))).toBe(false);
  expectSoundFiles(box);
});

test('a run cut by its deadline, or by its ceiling, is finished by its hint', async () => {
  let slow = true;
  const late = await scriptedCouncil(({ role }) => (slow && role === 'judge' ? { text: '', end: 'hang' } : undefined));
  const cut = await late.council('--deadline', '0.1');
  slow = false;
  expect((await late.run(hintIn(cut.stderr))).code).toBe(0);

  const poor = await scriptedCouncil(
    ({ role, prompt }) =>
      role === 'judge' ? { text: judgement(prompt), usage: { input: 100, output: 4000 } } : undefined,
    {
      pricing: PRICING,
    },
  );
  const refused = await poor.council('--max-cost', '0.1');
  expect(channelsOf(poor.runFile('run.json'))).toContain('budget-refusal');
  const { code, stderr } = await poor.run(hintIn(refused.stderr));
  expect([code, stderr]).toEqual([0, '']);
  expect(poor.legsCalled().sort()).toEqual(['ch1-1', 's1-1', 's1-2', 's1-3', 's2-1', 's2-2', 's2-3']);
});

test('a verdict is not set aside for a late review when the ceiling cannot pay for the next', async () => {
  let down = true;
  const usage = { input: 100, output: 3000 };
  const box = await scriptedCouncil(
    (request) => (down && request.model === 'c' ? { status: 500 } : { ...usualReply(request), usage }),
    { pricing: PRICING },
  );
  const first = await box.council('--max-cost', '0.3');
  expect([first.code, channelsOf(box.runFile('run.json'))]).toEqual([2, ['dead-leg']]);
  down = false;
  const before = box.provider.requests.length;
  const held = await box.run(['council', 'resume', 'r']);
  expect([held.code, box.provider.requests.length]).toEqual([2, before]);
  expect(held.stdout).toContain('Verdict:');
  expect(hintIn(held.stderr)).toEqual(hintIn(first.stderr));
  const raisedTooLittle = await box.run(['council', 'resume', 'r', '--max-cost', '0.31']);
  expect([raisedTooLittle.stdout, box.provider.requests.length]).toEqual([held.stdout, before]);
  expect((await box.run(hintIn(held.stderr))).code).toBe(0);
});

test.each(['0.13', '0.151', '0.155', '0.2'])('a resume under a ceiling of %s ends with a verdict', async (ceiling) => {
  let down = true;
  const usage = { input: 400, output: 800 };
  const box = await scriptedCouncil(
    (request) => (down && request.model === 'c' ? { status: 500 } : { ...usualReply(request), usage }),
    { pricing: { prompt: 1e-5, completion: 1e-5 } },
  );
  await box.council();
  down = false;
  const { stdout } = await box.run(['council', 'resume', 'r', '--max-cost', ceiling]);
  expect(stdout).toContain('Verdict: Fix these first');
});

test('a partial run that no call could improve offers no resume, and a resume only prints it', async () => {
  const box = await scriptedCouncil(onLegs(/^(s2-2|q2a\d-1)$/, { text: 'No votes here.' }));
  const { code, stderr } = await box.council();
  expect([code, hintIn(stderr)]).toEqual([2, undefined]);
  expect((await box.run(RESUME)).stderr).toContain('no call is made');
});

test('issues that were decided differently and are now one keep their own decisions, and pass none on', () => {
  const findings = (...names: string[]) => names.map((name) => ({ id: name.slice(1), raiser: name[0] }));
  const issue = (...findingIds: string[]) => ({ findingIds, representative: findingIds[0] });
  const decisions = [
    { id: 'A1', decision: 'accepted' },
    { id: 'B1', decision: 'denied', duplicateOf: 'A1' },
  ];
  const earlier = { findings: findings('bA1', 'cB1'), issues: [issue('A1'), issue('B1')], decisions };
  expect(
    carryDecisions(earlier, { findings: findings('aA1', 'bB1', 'cC1'), issues: [issue('A1', 'B1', 'C1')] }),
  ).toEqual([
    { id: 'B1', decision: 'accepted' },
    { id: 'C1', decision: 'denied', duplicateOf: 'B1' },
  ]);
});

test('a resume that gains a blocker and is then stopped leaves no old verdict, and loses no decision', async () => {
  let phase = 'down';
  const blocker = { ...FINDING, severity: 'blocker', claim: 'Prices of type string are joined', quote: 'item.price' };
  const box = await scriptedCouncil(({ model, role }) => {
    if (model === 'c' && phase === 'down') return { status: 500 };
    if (model === 'c' && role === 'seat' && phase !== 'silent') return { text: review([blocker]) };
    return phase === 'silent' || phase === 'judges hang' ? { text: 'So far', end: 'hang' } : undefined;
  });
  const stopAfter = async (next: string, calls: number) => {
    phase = next;
    const before = box.provider.requests.length;
    const { done } = box.start(['council', 'resume', 'r']);
    await until(() => box.provider.requests.length >= before + calls);
    await box.run(['abort', 'r']);
    expect((await done).stdout).not.toContain('Gate:');
    return ['verdict.json', 'tally.json', 'report.html'].filter((name) => existsSync(box.path('council-r', name)));
  };
  await box.council();
  expect((await box.run(['decide', 'r', '1', 'accept'])).code).toBe(0);
  expect(await stopAfter('silent', 1), 'with nothing gained, the verdict is still true').toHaveLength(3);
  expect(await stopAfter('judges hang', 4)).toEqual([]);
  phase = 'up';
  expect((await box.run(RESUME)).json().status).toBe('complete');
  const { gate, findings } = box.runFile('verdict.json');
  expect(gate.status).toBe('fail');
  expect(
    findings
      .filter(({ decision }) => decision)
      .map(({ raiser }) => raiser)
      .sort(),
  ).toEqual(['a', 'b']);
});

test('a run whose prompt is too long does not offer a resume as the way to send less', async () => {
  const box = await scriptedCouncil(() => ({ status: 413 }));
  expect((await box.council()).stderr).toContain('Less material or another model needs a new run');
});

test('a resume takes a price that was corrected in config', async () => {
  const box = await scriptedCouncil(undefined, { pricing: { prompt: 5e-5, completion: 5e-5 } });
  expect((await box.council('--max-cost', '0.01')).code).toBe(1);
  const config = box.readJson(box.configDir, 'config.json');
  config.providers.lab.pricing = { prompt: 1e-8, completion: 1e-8 };
  box.write(`${box.configDir}/config.json`, config);
  expect((await box.run(RESUME)).json()).toMatchObject({ status: 'complete' });
});
