import { expect, test } from 'vitest';
import { seatWording } from '../../src/domain/prompts/review.ts';
import { ballotOf, FINDING, fenced, review, scriptedCouncil } from '../support/council.ts';
import { until } from '../support/sandbox.ts';
import { channelsOf, expectSoundFiles, PRICING } from './support.ts';

async function gated(finding: object, chairSays: string, ...flags: string[]) {
  const box = await scriptedCouncil(({ role }) => {
    if (role === 'chair') return { text: chairSays };
    return role === 'seat' ? { text: review([{ ...FINDING, ...finding }]) } : undefined;
  });
  const { code, json } = await box.council('--json', ...flags);
  return { code, run: json(), issue: box.runFile('verdict.json').issues[0], report: box.runFile('report.md') };
}

test('a chair that approves does not open the gate', async () => {
  const { code, run, report } = await gated(
    { severity: 'blocker' },
    'This previously failed.\nVERDICT: Ship it',
    '--fail-on',
    'blocker',
  );
  expect([code, run.status, run.gate.status, run.overallVerdict]).toEqual([3, 'complete', 'fail', 'Ship it']);
  expect(report).toMatch(/disagree/i);
});

test('a blocker in the prose of the chair does not shut it', async () => {
  const { code, run } = await gated(
    { severity: 'minor' },
    'A blocker!\nVERDICT: Fundamental rethink',
    '--fail-on',
    'major',
  );
  expect([code, run.gate.status]).toEqual([0, 'pass']);
});

test('a failed gate changes the exit code only under --fail-on', async () => {
  const { code, run } = await gated({ severity: 'blocker' }, 'VERDICT: Fix these first');
  expect([code, run.gate.status]).toEqual([0, 'fail']);
});

test('an invented quote is never recommended or blocking, though all agree', async () => {
  const { code, run, issue } = await gated(
    { severity: 'blocker', quote: 'eval(input)' },
    'VERDICT: Ship it',
    '--fail-on',
    'blocker',
  );
  expect(issue).toMatchObject({ tier: 'Confirmed', evidence: { status: 'not-found' }, recommended: false });
  expect([code, run.gate.status, run.gate.blocking, channelsOf(run)]).toEqual([
    2,
    'inconclusive',
    [],
    ['gate-inconclusive'],
  ]);
});

test('twins alone recommend nothing', async () => {
  const { run, issue } = await gated({ severity: 'blocker' }, 'VERDICT: Ship it', '--models', 'a,a,a');
  expect([issue.tier, issue.recommended, run.gate.status]).toEqual(['Confirmed', false, 'inconclusive']);
});

test("seats that copy the prompt's example neither fail the gate nor pass it", async () => {
  const text = seatWording({})
    .shape.replace('blocker | major | minor | nit', 'blocker')
    .replace(/,\s+"quote".*\s+"suggestion".*/, '');
  const box = await scriptedCouncil(({ role }) => (role === 'seat' || role === 'repair' ? { text } : undefined));
  await box.council();
  expect(box.runFile('verdict.json')).toMatchObject({ issues: [], gate: { status: 'inconclusive' } });
  expect(box.provider.requests.find(({ role }) => role === 'repair')?.prompt).toContain("the example's words");
});

const BLOCKER = { ...FINDING, severity: 'blocker' };
const OTHER = {
  ...FINDING,
  id: 2,
  severity: 'minor',
  claim: 'The name says too little',
  quote: 'function total(items)',
};

/** Seat a writes `text` and the others find nothing. The chair would ship. */
async function withReviewOfA(text: string, override = (_request): any => undefined) {
  const box = await scriptedCouncil(
    (request) => {
      const { role, model } = request;
      if (role === 'seat') return { text: model === 'a' ? text : review([]) };
      return role === 'chair' ? { text: 'VERDICT: Ship it' } : override(request);
    },
    { pricing: PRICING },
  );
  const { code, stdout } = await box.council('--fail-on', 'blocker');
  expectSoundFiles(box);
  return { box, code, stdout, verdict: box.runFile('verdict.json') };
}

const voting = (prompt: string, ids: string[], verdict = 'agree') => ({
  text: fenced({ ranking: ballotOf(prompt).labels, adjudications: ids.map((id) => ({ id, verdict })) }),
});
const repairing = (reply: object) => (request) => (request.role === 'repair' ? reply : undefined);

test('a blocker in the first of two sloppy blocks fails the gate, with no repair', async () => {
  const text = fenced([{ ...FINDING, severity: '**Critical**', location: 2 }]) + review([OTHER]);
  const { box, code, stdout } = await withReviewOfA(text);
  expect([code, box.legsCalled().length, stdout.split('\n')[0]]).toEqual([3, 7, 'Fix 1 blocker.']);
});

test('a sound blocker counts although the finding beside it is never repaired', async () => {
  const text = review([BLOCKER, { ...OTHER, claim: null }]);
  const { code, verdict } = await withReviewOfA(text, repairing({ text }));
  expect([code, verdict.findings.length, verdict.degrades[0].what]).toEqual([
    3,
    1,
    'Only 1 finding of a could be read',
  ]);
});

test.each([
  ['fails', { status: 400 }],
  ['comes back empty', { text: review([]) }],
  ['softens the blocker', { text: review([OTHER]) }],
])('a review whose repair %s is a loss, and the gate cannot pass', async (_, reply) => {
  const { code, verdict, stdout } = await withReviewOfA('1. BLOCKER: the total is NaN.', repairing(reply));
  expect([code, verdict.seatsReviewed.reviewed, verdict.degrades[0].kind]).toEqual([2, 2, 'degrade']);
  expect(verdict.gate).toMatchObject({ status: 'inconclusive', reasons: ['some findings of a could not be read'] });
  expect(stdout).toMatch(/^Finish the check: read that review.*\nVerdict: Not fully checked/);
});

test('a judge is asked for the votes that it left out, and for no others', async () => {
  const { box, code, verdict } = await withReviewOfA(review([BLOCKER, OTHER]), ({ legId, prompt }) => {
    if (legId === 'r-s2-2') return voting(prompt, ['A2'], 'dispute');
    return legId === 'r-q2a3-1' ? voting(prompt, ['A1', 'A2']) : undefined;
  });
  const asked = box.provider.requests.filter(({ legId }) => legId.startsWith('r-q'));
  expect(asked.map(({ role, prompt }) => [role, ballotOf(prompt).ids])).toEqual([['judge', ['A1']]]);
  expect(asked[0].prompt).toContain('for (const item of items)');
  expect([code, ...verdict.findings.map(({ basis }) => basis)]).toEqual([
    3,
    { a: 2, d: 0, n: 0 },
    { a: 1, d: 1, n: 0 },
  ]);
  expect(verdict.runStats.map(({ legId }) => legId)).toContain('r-q2a3-1');
});

test('judges that never vote are asked once each, after a repair too, and leave no pass', async () => {
  const { box, code, verdict } = await withReviewOfA(review([BLOCKER]), ({ legId, prompt }) =>
    legId === 'r-s2-3' ? { text: 'Review A is best.' } : voting(prompt, []),
  );
  expect(
    box
      .legsCalled()
      .filter((leg) => leg.startsWith('q'))
      .sort(),
  ).toEqual(['q2a3-1', 'q3a1-1', 'q3a3-1']);
  expect([code, verdict.gate.status, verdict.gate.nextSteps]).toEqual([
    2,
    'inconclusive',
    [expect.stringContaining('check issue-1')],
  ]);
});

test('a resume replays a repair that was paid for, although the reply no longer needs one', async () => {
  let chairAnswers = false;
  const box = await scriptedCouncil(
    ({ legId, role }) => {
      if (legId === 'r-s1-1') return { text: review([{ ...FINDING, severity: 'dire' }]) };
      return role === 'chair' && !chairAnswers ? { end: 'hang' } : undefined;
    },
    { pricing: PRICING },
  );
  const { child, done } = box.start(box.args());
  await until(() => box.legsCalled().includes('ch1-1'));
  child.kill('SIGKILL');
  await done;
  // The journal now reads as that of a version which paid to have "High" repaired.
  box.write('council-r/journal.jsonl', box.read('council-r/journal.jsonl').replaceAll('\\"dire', '\\"High'));
  expect(box.read('council-r/journal.jsonl')).toContain('High');
  chairAnswers = true;
  await box.run(['council', 'resume', 'r']);
  expect(box.legsCalled().slice(8)).toEqual(['ch1-1']);
  expect(box.runFile('verdict.json').runStats.map(({ legId }) => legId)).toContain('r-p1a1-1');
});

test("a model's name is masked in its findings, for the judges and the chair", async () => {
  const named = { claim: 'As zephyr-9b I see NaN', location: 'zephyr-9b: total', rationale: 'Zephyr knows.' };
  const config = { aliases: { a: 'lab/zephyr-9b', b: 'lab/b', c: 'lab/c' } };
  const text = review([{ ...FINDING, ...named }]);
  const box = await scriptedCouncil(({ legId }) => (legId === 'r-s1-1' ? { text } : undefined), { config });
  await box.council();
  const prompts = box.provider.requests.filter(({ role }) => role !== 'seat').map(({ prompt }) => prompt);
  expect(prompts.join()).toContain('A1 [major] As [model] I see NaN');
  expect(prompts.join()).not.toMatch(/zephyr/i);
  expect(box.runFile('verdict.json').findings[0]).toMatchObject(named);
});
