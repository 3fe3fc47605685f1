import { expect, test } from 'vitest';
import { tally } from '../../src/index.ts';

const CLAIM = 'The order id is interpolated into the SQL query';
const finding = (id: string, raiser: string, severity = 'major', more = {}) => ({
  id,
  raiser,
  severity,
  claim: CLAIM,
  ...more,
});
const vote = (judge: string, verdict: string, more = {}) => ({ findingId: 'A1', judge, verdict, ...more });
const seatRow = (model: string, more = {}) => ({ model, role: 'seat', status: 'complete', ...more });
const TWINS = { runId: 'r', models: ['a', 'a', 'b'] };
const ofTwin = finding('A1', 'a', 'major', { raiserSeat: 'a#1' });
const withCoverage = (status: string) => ({
  runId: 'r',
  models: [...'abc'],
  coverage: [{ path: 'x.ts', status, reason: 'too-large' }],
});

function scored(parts: object) {
  const rankings = ['a', 'b'].map((judge) => ({ judge, order: ['c'] }));
  const input = { meta: { runId: 'r', models: [...'abc'] }, findings: [], adjudications: [], rankings, ...parts };
  return tally(input, { failOn: 'major' });
}

test.each(
  Object.entries({
    'nothing was found': {},
    'a minor has no vote': { findings: [finding('A1', 'a', 'minor')] },
    'a major is disputed': { findings: [finding('A1', 'a')], adjudications: [vote('b', 'dispute')] },
    'no judge can tell of a minor': { findings: [finding('A1', 'a', 'minor')], adjudications: [vote('b', 'neutral')] },
    'one judge cannot tell and one disputes': {
      findings: [finding('A1', 'a')],
      adjudications: [vote('b', 'neutral'), vote('c', 'dispute')],
    },
    'a twin disputes': { meta: TWINS, findings: [ofTwin], adjudications: [vote('a', 'dispute', { seat: 'a#2' })] },
    'a major was withdrawn': {
      findings: [finding('A1', 'a', 'major', { debate: { action: 'withdrawn', previousTier: 'Singleton' } })],
    },
    'a file is excluded': { meta: withCoverage('excluded') },
    'one seat of three died': { runStats: [seatRow('a', { status: 'error', conformance: 'none' })] },
    'only a judgement was unreadable': {
      runStats: [
        seatRow('a', { conformance: 'unstructured' }),
        seatRow('a', { role: 'judge', conformance: 'unstructured' }),
      ],
    },
  }),
)('the gate passes when %s', (_, parts) => {
  expect(scored(parts).gate).toEqual({ status: 'pass', failOn: 'major', blocking: [] });
});

const UNVOTED = /^no other model voted on issue-1/;

test.each([
  ['a major has no vote', { findings: [finding('A1', 'a')] }, UNVOTED],
  ['only its raiser voted', { findings: [finding('A1', 'a')], adjudications: [vote('a', 'dispute')] }, UNVOTED],
  ['its vote is no vote', { findings: [finding('A1', 'a')], adjudications: [vote('b', 'maybe')] }, UNVOTED],
  [
    'only a twin agrees',
    { meta: TWINS, findings: [ofTwin], adjudications: [vote('a', 'agree', { seat: 'a#2' })] },
    UNVOTED,
  ],
  [
    'only a twin raised it too',
    { meta: TWINS, findings: [ofTwin, { ...ofTwin, id: 'B1', raiserSeat: 'a#2' }] },
    UNVOTED,
  ],
  [
    'an unvoted blocker is merged with minors',
    { findings: [finding('A1', 'a', 'blocker'), finding('B1', 'b', 'minor'), finding('C1', 'c', 'minor')] },
    UNVOTED,
  ],
  [
    'no judge can tell',
    { findings: [finding('A1', 'a')], adjudications: [vote('b', 'neutral'), vote('c', 'neutral')] },
    /^no judge could tell whether issue-1 is true/,
  ],
  [
    'a twin agrees and the other model cannot tell',
    { meta: TWINS, findings: [ofTwin], adjudications: [vote('a', 'agree', { seat: 'a#2' }), vote('b', 'neutral')] },
    /^no judge could tell/,
  ],
  ['one judge ranked', { rankings: [{ judge: 'a', order: ['b'] }] }, /two judges/],
  [
    'two aliases are one model',
    {
      runStats: [...'abc'].map((alias) => seatRow(alias, { resolvedModel: alias === 'a' ? 'openrouter/x/y' : 'x/y' })),
    },
    /two different models/,
  ],
  [
    'two seats of three died',
    { runStats: [...'ab'].map((alias) => seatRow(alias, { status: 'error' })) },
    /two different models/,
  ],
  ['a file is unreviewed', { meta: withCoverage('unreviewed') }, /no model saw 1 file: "x.ts"/],
  ['material was cut', { meta: { runId: 'r', models: [...'abc'], materialTruncated: true } }, /part of the material/],
  ['a review was unreadable', { runStats: [seatRow('a', { conformance: 'unstructured' })] }, /findings of a could not/],
  [
    'a review and a judgement were',
    {
      runStats: [
        seatRow('a', { conformance: 'unstructured', findingsUnread: true }),
        seatRow('a', { role: 'judge', conformance: 'unstructured' }),
      ],
    },
    /findings of a could not/,
  ],
  [
    'two models share a quote that is not found',
    {
      findings: [...'ab'].map((raiser) =>
        finding(`${raiser}1`, raiser, 'major', { evidence: { status: 'not-found' } }),
      ),
    },
    /quote is not in/,
  ],
])('the gate is inconclusive, with a next step, when %s', (_, parts, reason) => {
  expect(scored(parts).gate).toMatchObject({
    status: 'inconclusive',
    reasons: [expect.stringMatching(reason)],
    nextSteps: [expect.stringMatching(/\w+ \w+/)],
  });
});

test('a second raiser fails the gate with no vote, and a failure outranks missing evidence', () => {
  const { gate } = scored({ meta: withCoverage('unreviewed'), findings: [finding('A1', 'a'), finding('B1', 'b')] });
  expect(gate).toEqual({ status: 'fail', failOn: 'major', blocking: ['issue-1'] });
});

test.each([
  [['minor', 'major'], 'major'],
  [['blocker', 'nit'], 'blocker'],
  [['minor', 'major', 'minor'], 'minor'],
])('an issue raised as %j is a %s: the median, and the worse on a tie', (severities, severity) => {
  const findings = severities.map((each, at) => finding(`F${at}`, 'abc'[at], each));
  expect(scored({ findings }).issues).toMatchObject([{ severity }]);
});

test('a vote on one finding does not stand for the unvoted repeat of it', () => {
  const { issues, gate } = scored({
    findings: [finding('A1', 'a'), finding('A2', 'a')],
    adjudications: [vote('b', 'neutral')],
  });
  expect([issues.length, gate.status]).toEqual([1, 'inconclusive']);
});

test('a withdrawn finding gives its issue no support', () => {
  const withdrawn = finding('A1', 'a', 'major', { debate: { action: 'withdrawn', previousTier: 'Contested' } });
  const { issues } = scored({ findings: [withdrawn], adjudications: [vote('b', 'agree')] });
  expect(issues).toMatchObject([{ recommended: false, basis: { a: 0 } }]);
});

test("a seat that raised an issue supports it, although it disputes another's wording", () => {
  const findings = [finding('A1', 'a'), finding('B1', 'b')];
  const adjudications = [vote('b', 'dispute'), vote('a', 'dispute', { findingId: 'B1' })];
  expect(scored({ findings, adjudications }).issues).toMatchObject([{ recommended: true, basis: { a: 1, d: 0 } }]);
});

test("one seat's invented quote does not discredit another's true one", () => {
  const findings = [
    finding('A1', 'a', 'major', { evidence: { status: 'not-found' } }),
    finding('B1', 'b', 'major', { evidence: { status: 'verified' } }),
  ];
  expect(scored({ findings }).issues).toMatchObject([{ recommended: true, evidence: { status: 'verified' } }]);
});

test('issues of one tier are listed worst first', () => {
  const findings = [finding('A1', 'a', 'nit', { claim: 'A name is vague' }), finding('A2', 'a', 'blocker')];
  expect(scored({ findings }).issues.map(({ severity }) => severity)).toEqual(['blocker', 'nit']);
});
