import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tally } from '../../src/index.ts';
import { expectValid } from '../support/schemas.ts';

const CLAIMS = [
  'The order id is interpolated into the SQL query, which allows injection',
  'SQL injection: the query is built from the order id',
  'The refund promise is never awaited, so failures are lost',
  'A missing await on the refund hides failures',
  'The cache grows without bound',
];

/** A bench that may have twins, with one vote at most from each seat on each finding. */
const inputs = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 2, maxLength: 5 }).chain((models) => {
  const seats = models.map((alias, index) => ({ alias, id: `${alias}#${index + 1}` }));
  const vote = fc.constantFrom('agree', 'agree', 'dispute', 'neutral', null);
  const finding = fc.record({
    by: fc.constantFrom(...seats),
    severity: fc.constantFrom('blocker', 'major', 'minor', 'nit'),
    claim: fc.constantFrom(...CLAIMS),
    status: fc.constantFrom('verified', 'not-found', 'none'),
    votes: fc.array(vote, { minLength: seats.length, maxLength: seats.length }),
  });
  return fc.array(finding, { maxLength: 10 }).map((raised) => ({
    meta: { runId: 'r', models },
    findings: raised.map(({ by, severity, claim, status }, index) => ({
      ...{ id: `F${index + 1}`, raiser: by.alias, raiserSeat: by.id, severity, claim, evidence: { status } },
    })),
    adjudications: raised.flatMap(({ votes }, index) =>
      votes.flatMap((verdict, at) =>
        verdict ? { findingId: `F${index + 1}`, judge: seats[at].alias, seat: seats[at].id, verdict } : [],
      ),
    ),
    rankings: seats.map(({ alias, id }) => ({ judge: alias, seat: id, order: [...new Set(models)] })),
  }));
});

const holds = (property) => fc.assert(fc.property(inputs, fc.gen(), property), { seed: 1, numRuns: 300 });
const shuffled = (items, generate) => generate(fc.shuffledSubarray, items, { minLength: items.length });

function outcome(input) {
  const { findings, issues, gate, tierCounts } = tally(input);
  return { issues, gate, tierCounts, findings: Object.fromEntries(findings.map((f) => [f.id, [f.tier, f.basis]])) };
}

test('the order of votes and of findings changes no tier, issue or gate', () => {
  holds((input, generate) => {
    const [findings, adjudications] = [shuffled(input.findings, generate), shuffled(input.adjudications, generate)];
    expect(outcome({ ...input, findings, adjudications })).toEqual(outcome(input));
  });
});

test("a raiser's vote on its own finding counts for nothing", () => {
  holds((input) => {
    const raiserOf = new Map(input.findings.map(({ id, raiserSeat }) => [id, raiserSeat]));
    const adjudications = input.adjudications.filter(({ findingId, seat }) => raiserOf.get(findingId) !== seat);
    expect(outcome({ ...input, adjudications })).toEqual(outcome(input));
  });
});

test("every other seat's vote counts, and a twin's agreement is marked", () => {
  holds((input) => {
    for (const { id, raiser, raiserSeat, basis, sameModelCorroboration } of tally(input).findings) {
      const peers = input.adjudications.filter(({ findingId, seat }) => findingId === id && seat !== raiserSeat);
      expect(basis.a + basis.d + basis.n).toBe(peers.length);
      const twinAgrees = peers.some(({ judge, verdict }) => judge === raiser && verdict === 'agree');
      expect(sameModelCorroboration ?? false).toBe(twinAgrees);
    }
  });
});

test('each finding is in one issue, and a recommended issue has two models and no invented quote behind it', () => {
  holds((input) => {
    const { issues, findings, gate } = tally(input);
    expect(issues.flatMap(({ findingIds }) => findingIds).sort()).toEqual(findings.map(({ id }) => id).sort());
    const recommended = issues.filter((issue) => issue.recommended);
    for (const { findingIds, evidence } of recommended) {
      const members = findings.filter(({ id }) => findingIds.includes(id));
      const agreeing = members.flatMap(({ adjudications }) => adjudications.filter((v) => v.verdict === 'agree'));
      expect(new Set([...members.map((f) => f.raiser), ...agreeing.map((v) => v.judge)]).size).toBeGreaterThan(1);
      expect(evidence.status).not.toBe('not-found');
    }
    expect(gate.status === 'fail').toBe(recommended.some(({ severity }) => severity === 'blocker'));
  });
});

test.each([
  ['', 'Singleton', 'thin'],
  ['nn', 'Singleton', 'thin'],
  ['a', 'Confirmed', 'thin'],
  ['aad', 'Confirmed', 'solid'],
  ['d', 'Contested', 'thin'],
  ['ad', 'Contested', 'solid'],
  ['aadd', 'Contested', 'solid'],
  ['add', 'Disputed', 'solid'],
])('the votes "%s" give %s and %s', (votes, tier, confidence) => {
  const verdicts = { a: 'agree', d: 'dispute', n: 'neutral' };
  const result = tally({
    meta: { runId: 'r', models: ['raiser', 'j0', 'j1', 'j2', 'j3'] },
    findings: [{ id: 'A1', raiser: 'raiser', severity: 'major' }],
    adjudications: [...votes].map((vote, at) => ({ findingId: 'A1', judge: `j${at}`, verdict: verdicts[vote] })),
    rankings: [],
  });
  expectValid('council-tally', result);
  expect(result.findings).toMatchObject([{ tier, confidence }]);
});

test('tied reviews share their places, and peersOnly leaves out a model that ranks itself', () => {
  const rankings = [
    { judge: 'a', order: ['a', 'b', 'c'] },
    { judge: 'b', order: [['a', 'c'], 'b'] },
  ];
  const meta = { runId: 'r', models: ['a', 'b', 'c', 'dead'] };
  expect(tally({ meta, findings: [], adjudications: [], rankings }).streetCred).toMatchObject([
    { model: 'a', withSelf: 1.25, peersOnly: 1.5 },
    { model: 'b', withSelf: 2.5, peersOnly: 2 },
    { model: 'c', withSelf: 2.25, peersOnly: 2.25 },
    { model: 'dead', withSelf: null, peersOnly: null },
  ]);
});

test('with no votes, findings about one defect become a recommended issue, and the rest stay apart', () => {
  const findings = CLAIMS.map((claim, at) => ({ id: `F${at}`, raiser: 'ababc'[at], severity: 'major', claim }));
  const { issues } = tally({ meta: { runId: 'r', models: [...'abc'] }, findings, adjudications: [], rankings: [] });
  expect(issues.map(({ findingIds, recommended }) => [findingIds, recommended])).toEqual([
    [['F0', 'F1'], true],
    [['F2', 'F3'], true],
    [['F4'], false],
  ]);
});

test("a judge's last vote on a finding counts, but twins with no seat ids have one each", () => {
  const basisWith = (models: string[]) =>
    tally({
      meta: { runId: 'r', models },
      findings: [{ id: 'A1', raiser: 'a', severity: 'major' }],
      adjudications: ['dispute', 'agree'].map((verdict) => ({ findingId: 'A1', judge: 'b', verdict })),
      rankings: [],
    }).findings[0].basis;
  expect(basisWith(['a', 'b'])).toEqual({ a: 1, d: 0, n: 0 });
  expect(basisWith(['a', 'b', 'b'])).toEqual({ a: 1, d: 1, n: 0 });
});
