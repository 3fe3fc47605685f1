import { expect, test } from 'vitest';
import { readDefence, readRevotes } from '../../src/domain/replies/debate.ts';
import { readJudgement } from '../../src/domain/replies/judgement.ts';
import { fenced } from '../support/replies.ts';

const BALLOT = { labels: ['Review A', 'Review B'], findingIds: ['A1', 'B1'], ownLabel: 'Review C' };
const ranking = ['Review B', 'Review A'];
const adjudications = [
  { id: 'A1', verdict: 'agree' },
  { id: 'B1', verdict: 'dispute' },
];
const WHOLE = { ranking, adjudications };
const read = (value) => readJudgement(typeof value === 'string' ? value : fenced(value), BALLOT);
const withVote = (vote: object) => ({ ranking, adjudications: [{ ...adjudications[0], ...vote }, adjudications[1]] });
const withRanking = (written: unknown) => ({ ranking: written, adjudications });

test.each([
  ...['Agreed', '**AGREE**', '✅ agree', 'confirmed', 'valid', 'yes', true, 'agree (it throws)'].map((verdict) =>
    withVote({ verdict }),
  ),
  ...['a1', '[A1]', 'A-1', '#A1', 'Finding A1', 'A1 [major] The sum', ['A1']].map((id) => withVote({ id })),
  ...[null, 'N/A', 'A1'].map((sameAs) => withVote({ sameAs })),
  withVote({ id: undefined, verdict: undefined, finding_id: 'A1', vote: 'agree' }),
  ...[
    ['B', 'a'],
    ['**Review B**', 'review_a'],
    ['1. Review B (thorough)', '2. Review A'],
    ['Review C', 'Review B', 'Review A'],
    'Review B > Review A',
    'B, A',
    [{ label: 'Review B' }, { label: 'Review A' }],
    [
      { review: 'A', rank: 2 },
      { review: 'B', rank: 1 },
    ],
    { 'Review A': 2, 'Review B': 1 },
    { 1: 'Review B', 2: 'Review A' },
  ].map(withRanking),
  { rankings: ranking, votes: adjudications },
  { ranking, adjudications: { A1: 'agree', B1: { verdict: 'disagree' } } },
  { ranking, adjudications: [...adjudications, { id: 'C1', verdict: 'agree' }, { id: 'Z9', verdict: 'agree' }] },
  { judgement: WHOLE },
  [WHOLE],
  fenced({ ranking }) + fenced(adjudications),
  fenced({ ranking, adjudications: [adjudications[0]] }) + fenced({ adjudications: [adjudications[1]] }),
  fenced({ ...withVote({ verdict: 'perhaps' }), ranking: ['A', 'B'] }) + fenced(WHOLE),
  fenced(WHOLE).replaceAll('"', "'"),
  fenced(WHOLE).replace('},{', '}],"adjudications":[ // more\n{'),
  `${fenced(WHOLE)}\nThe code has \`{"ranking": ["Review A"]}\` in it.`,
])('a judgement with one meaning needs no repair: %j', (value) => {
  const { ranking: order, adjudications: votes } = read(value).value ?? {};
  expect({ ranking: order, adjudications: votes?.toSorted((a, b) => a.id.localeCompare(b.id)) }).toEqual(WHOLE);
});

test.each([
  [withVote({ verdict: 'partly agree' }), 'BAD_VERDICT'],
  [withVote({ verdict: 'do not agree' }), 'BAD_VERDICT'],
  [withVote({ id: 'A7' }), 'UNKNOWN_FINDING_ID'],
  [withVote({ id: 1 }), 'UNKNOWN_FINDING_ID'],
  [withRanking(['Review A', 'Review A']), 'DUPLICATE_LABEL'],
  [withRanking({ 'Review A': 9, 'Review B': 7 }), 'BAD_RANKING'],
  [{ adjudications }, 'BAD_RANKING'],
  [fenced(WHOLE).replace('"agree"', '"agree","verdict":"dispute"'), 'BAD_VERDICT'],
  [fenced(WHOLE) + fenced(WHOLE).replace('"id":', '"id"'), 'NOT_PARSEABLE'],
  [fenced(WHOLE).slice(0, -6), 'NOT_PARSEABLE'],
])('a judgement with no one meaning is refused: %j', (value, code) => {
  expect(read(value).errors).toMatchObject([{ code }]);
});

test('a tie, a reason and a duplicate are kept under their other spellings', () => {
  expect(read({ ...withVote({ same_as: ['b1'], rationale: 'Seen.' }), ranking: 'B = A' }).value).toEqual({
    ranking: [ranking],
    adjudications: [{ ...adjudications[0], reason: 'Seen.', sameAs: 'B1' }, adjudications[1]],
  });
});

test('one review needs no ranking, and votes that are left out need no repair', () => {
  const alone = readJudgement(fenced([adjudications[0]]), { labels: ['Review A'], findingIds: ['A1'] });
  expect(alone.value).toEqual({ ranking: ['Review A'], adjudications: [adjudications[0]] });
  expect(read({ ranking }).value).toEqual({ ranking, adjudications: [] });
});

test('the debate forgives the same slips, and drops a defence with no argument', () => {
  const responses = [
    { id: 'a1', action: 'Withdrawn' },
    { id: 'B1', action: 'defend' },
  ];
  expect(readDefence(fenced(responses), ['A1', 'B1']).value).toEqual({ responses: [{ id: 'A1', action: 'withdraw' }] });
  expect(readRevotes("{revotes: {A1: 'Disagree'}}", ['A1']).value).toEqual({
    revotes: [{ id: 'A1', verdict: 'dispute' }],
  });
});

test("a judge's vote on its own finding is dropped, even when another vote is missing", () => {
  const votes = [adjudications[0], { id: 'C1', verdict: 'agree' }];
  expect(read({ ranking, adjudications: votes }).value?.adjudications).toEqual([adjudications[0]]);
});
