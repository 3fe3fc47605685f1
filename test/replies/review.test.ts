import { describe, expect, test } from 'vitest';
import { REVIEW_SHAPE } from '../../src/domain/prompts/review.ts';
import { readReview } from '../../src/domain/replies/review.ts';
import { objectionToRepair, withRepair } from '../../src/domain/replies/review-repair.ts';
import { readReviewStrictly } from '../../src/domain/replies/strict-review.ts';
import { FINDING, fenced, review } from '../support/replies.ts';

const BLOCKER = { ...FINDING, severity: 'blocker' };
const OTHER = { ...FINDING, id: 2, severity: 'minor', claim: 'The name total says too little' };
const { id: _, ...FIELDS } = FINDING;
const JSON_TEXT = JSON.stringify({ overall: 'Bad.', findings: [FINDING] }, null, 2);
const block = (json: string, label = 'json') => `Prose.\n\n\`\`\`${label}\n${json}\n\`\`\``;
const withFields = (fields: object) => review([{ ...FINDING, ...fields }]);
const soundOf = (text: string) => readReview(text).sound.findings.map(({ severity, claim }) => [severity, claim]);

describe('a sloppy review that has one meaning', () => {
  test.each([
    ['blocker', ['critical', 'CRITICAL', 'P0', 'Blocking', '🔴 Blocker', 'must-fix', 'blocker (must not ship)']],
    ['major', ['High', 'P1', '**major**', '`major`', '[MAJOR]', '⚠️ major', ':warning: major', 'Major.', ['major']]],
    ['major', ['high severity', 'Severity: major', 'P1 - High', 'major — a real defect', '_major_', 'high/major']],
    ['minor', ['medium', 'Moderate', 'low', 'P2', 'warning', 'non-blocking']],
    ['nit', ['nitpick', 'Nit-pick', 'trivial', 'style', 'suggestion', 'info', 'P3']],
  ])('gives the severity %s for %j', (severity, labels) => {
    for (const label of labels)
      expect(readReview(withFields({ severity: label })).value?.findings[0].severity).toBe(severity);
  });

  test.each(['dire', 'major | minor', 'not a blocker', 'blocker or nit', 2, null, '🔴'])(
    'has none for %j',
    (severity) => {
      expect(readReview(withFields({ severity })).errors).toMatchObject([{ code: 'BAD_SEVERITY' }]);
    },
  );

  test.each(
    Object.entries({
      'line comments': block(JSON_TEXT.replace('"major",', '"major", // it\'s the worst }')),
      'a comment before the comma': block(JSON_TEXT.replace('"major"', '"major" /* worst */')),
      'a hash comment': block(JSON_TEXT.replace('"major",', '"major", # worst')),
      'a comment first': block(`// the findings\n${JSON_TEXT}`),
      'single quotes': block(JSON_TEXT.replaceAll('"', "'")),
      'curly quotes': block(JSON_TEXT.replace(/"(.*?)"/g, '“$1”')),
      'bare keys': block(JSON_TEXT.replace(/"(\w+)":/g, '$1:'), 'js'),
      'a bare severity': block(JSON_TEXT.replace('"major"', 'major')),
      'Python constants': block(JSON_TEXT.replace('"id": 1', '"id": None, "sure": True'), 'python'),
      'trailing commas': block(JSON_TEXT.replace(/\n\s*([\]}])/g, ',$1')),
      'missing commas': block(JSON_TEXT.replaceAll(',\n', '\n')),
      'CRLF and a BOM': `\ufeff${block(JSON_TEXT).replaceAll('\n', '\r\n')}`,
      'no fence': `${JSON_TEXT}\nThat is all.`,
      'no closing fence': `\`\`\`json\n${JSON_TEXT}`,
      'a tilde fence': `~~~JSON\n${JSON_TEXT}\n~~~`,
      'tags round it': `<json>${JSON_TEXT}</json>`,
      'an assignment': block(`const review = ${JSON_TEXT};`, 'ts'),
      'a bare list': fenced([FINDING]),
      'a bare finding': fenced(FINDING),
      'a list round the review': fenced([{ overall: 'Bad.', findings: [FINDING] }]),
      'an object round the review': fenced({ review: { overall: 'Bad.', findings: [FINDING] } }),
      'a list in the list': fenced({ findings: [[FINDING]] }),
      'one finding for the list': fenced({ findings: FINDING }),
      'findings keyed by id': fenced({ findings: { 1: FIELDS } }),
      'findings by severity': fenced({ findings: { blockers: [], major: [{ ...FIELDS, severity: undefined }] } }),
      'findings by file': fenced({ files: [{ path: 'a.js', findings: [FINDING] }] }),
      'a list encoded twice': fenced({ findings: JSON.stringify([FINDING]) }),
      'issues for findings': fenced({ summary: 'Bad.', issues: [FINDING] }),
      'capital keys': block(JSON_TEXT.replace(/"\w+":/g, (key) => key.toUpperCase())),
      'other names for the fields': fenced({
        issues: [
          {
            priority: 'high',
            title: FINDING.claim,
            where: 'total',
            description: FINDING.rationale,
            snippet: 'let sum;',
          },
        ],
      }),
      'no id': review([FIELDS]),
      'a word for an id': withFields({ id: 'F-1' }),
      'a null in the list': review([FINDING, null]),
      'the block twice': review() + review(),
      "the prompt's example first": `${REVIEW_SHAPE}\n${review()}`,
      'code in the prose': `It logs {severity: 'error', message: 'x'} and { findings: [] } or ["a.\n${review()}`,
      'JSON in the prose': `${fenced({ issues: ['#12'], claim: 'sub' })}\n${review()}`,
      'a mention of the list': `${review()}\nI kept "findings": [...] short.`,
      'a broken draft that the answer repeats': `${review().replace('"total"', 'to tal')}\n${review()}`,
    }),
  )('is read whole with %s', (_, text) => {
    expect(readReview(text)).toMatchObject({ ok: true, value: { findings: [FINDING] } });
  });

  test.each([
    [{ location: 4 }, { location: 'line 4' }],
    [{ location: null }, { location: '' }],
    [{ location: { file: 'a.js', line: 4 } }, { location: 'a.js:4' }],
    [{ location: { path: 'a.js', lines: [4, 6] } }, { location: 'a.js:4' }],
    [{ location: ['a.js:4', 'b.js:1'] }, { location: 'a.js:4, b.js:1' }],
    [{ location: undefined, file: 'a.js', line: 4 }, { location: 'a.js:4' }],
    [{ rationale: undefined }, { rationale: '' }],
    [{ rationale: ['One.', 'Two.'] }, { rationale: 'One. Two.' }],
    [{ quote: ['a();', 'b();'] }, { quote: 'a();\nb();' }],
    ...['N/A', 'n/a.', '(none)', 'Not applicable', 'N/A - it is missing', null].map((quote) => [
      { quote },
      { quote: undefined },
    ]),
  ])('reads %j as %j', (written, read) => {
    expect(readReview(withFields(written)).value?.findings).toEqual([{ ...FINDING, ...read }]);
  });

  test.each([
    ['"f("x") fails"', 'f("x") fails'],
    ["'it's wrong'", "it's wrong"],
    ['"/\\d+/ is\nwrong \\u00e9"', '/\\d+/ is\nwrong é'],
  ])('reads the string %s', (written, claim) => {
    expect(soundOf(review().replace(JSON.stringify(FINDING.claim), written))).toEqual([['major', claim]]);
  });

  test.each([
    fenced([]),
    fenced({ findings: [] }),
    fenced({ overall: 'Fine.', findings: null }),
    fenced({ issues: [] }),
    fenced({ findings: 'None' }),
    review([], 'Blocker: none.'),
  ])('finds nothing in %j', (text) => expect(readReview(text)).toMatchObject({ ok: true, value: { findings: [] } }));

  test('is still refused by the strict check', () => {
    for (const text of [withFields({ severity: 'High' }), withFields({ location: 4 }), fenced([FINDING])]) {
      expect(readReviewStrictly(text).ok).toBe(false);
    }
  });
});

describe('no finding is lost', () => {
  const both = expect.arrayContaining([
    ['blocker', FINDING.claim],
    ['minor', OTHER.claim],
  ]);
  const [blocker, other] = [JSON.stringify(BLOCKER), JSON.stringify(OTHER)];

  test.each(
    Object.entries({
      'two blocks': review([BLOCKER]) + review([OTHER]),
      'an empty last block': review([BLOCKER, OTHER]) + review([]),
      'a last block that is milder': review([BLOCKER]) + review([{ ...FINDING, severity: 'nit' }, OTHER]),
      'a repeated key': block(`{"findings":[${blocker}],"findings":[${other}],"findings":[]}`),
      'two lists': fenced({ findings: [OTHER], additional_findings: [BLOCKER] }),
      'a block for each finding': fenced(BLOCKER) + fenced(OTHER),
      'JSON Lines': block(`${blocker}\n${other}`),
      'a list that closes early': block(`{"findings":[${other}]}\n${blocker}]}`),
    }),
  )('in %s', (_, text) => {
    expect([readReview(text).ok, soundOf(text), soundOf(text).length]).toEqual([true, both, 2]);
  });

  test('and the last block keeps its numbers', () => {
    const { findings } = readReview(review([BLOCKER]) + review([{ ...OTHER, id: 1 }])).sound;
    expect(findings.map(({ id, claim }) => [id, claim])).toEqual([
      [1, OTHER.claim],
      [2, FINDING.claim],
    ]);
    expect(readReview(review([OTHER, BLOCKER])).sound.findings).toEqual([BLOCKER, OTHER]);
  });

  test.each(
    Object.entries({
      'a broken finding': review([BLOCKER, { ...OTHER, claim: null }]),
      'a finding that is only text': review([BLOCKER, 'The name says too little']),
      'a finding with unknown keys': fenced([BLOCKER, { what: 'The name says too little' }]),
      'two findings run together': block(`{"findings":[${blocker},${other.replace('}', ',"claim":"More"}')}]}`),
      'two severities': block(`{"findings":[${blocker},${other.replace('}', ',"severity":"major"}')}]}`),
      'a broken last block': review([BLOCKER]) + review([OTHER]).replace('"claim":', '"claim"'),
      'a broken first block': review([OTHER]).replace('"total"', 'to tal') + review([BLOCKER]),
      'a last block that is cut off': `${review([BLOCKER])}\n\`\`\`json\n{"over`,
      'a cut after a whole finding': `{"overall":"Bad.","findings":[${blocker},`,
      'a cut before the last brace': `{"overall":"Bad.","findings":[${blocker}]`,
    }),
  )('beside %s, which needs a repair', (_, text) => {
    expect([readReview(text).ok, soundOf(text)]).toEqual([false, [['blocker', FINDING.claim]]]);
  });

  test.each([
    review([], '1. **BLOCKER**: it throws.'),
    'It returns { findings: [] } and so throws.',
    'It throws on []',
  ])('to an empty list in %j', (text) => expect(readReview(text).ok).toBe(false));
});

describe('a repair', () => {
  const objection = (original: string, repaired: string) =>
    objectionToRepair(readReview(original), readReview(repaired))?.code;

  test.each([
    ['1. BLOCKER: it throws.', review([]), 'REPAIR_CHANGED_FINDING_COUNT'],
    ['The sum is never set.', review([]), 'REPAIR_CHANGED_FINDING_COUNT'],
    ['No issues with style, but it throws.', review([]), 'REPAIR_CHANGED_FINDING_COUNT'],
    ['I found no issues.', review([]), undefined],
    ['1. BLOCKER: it throws.', review([OTHER]), 'REPAIR_LOWERED_SEVERITY'],
    ['1. BLOCKER: it throws.', review([BLOCKER]), undefined],
    [review([OTHER, BLOCKER]).slice(0, -40), review([OTHER]), 'REPAIR_CHANGED_FINDING_COUNT'],
    [review([{ ...BLOCKER, claim: null }]), review([OTHER]), 'REPAIR_LOWERED_SEVERITY'],
    [withFields({ severity: 'dire' }), review([FINDING, OTHER]), 'REPAIR_CHANGED_FINDING_COUNT'],
  ])('of %j as %j meets the objection %s', (original, repaired, code) => {
    expect(objection(original, repaired)).toBe(code);
  });

  test('can neither soften nor drop a finding that was sound', () => {
    const original = readReview(review([BLOCKER, { ...OTHER, severity: 'dire' }]));
    const softened = readReview(review([{ ...FINDING, severity: 'nit', quote: 'other' }, OTHER]));
    expect(withRepair(original, softened).value.findings).toEqual([BLOCKER, OTHER]);
    expect(withRepair(original, readReview(review([OTHER]))).value.findings).toEqual([
      { ...OTHER, id: 1 },
      { ...BLOCKER, id: 2 },
    ]);
  });
});

test('findings with gaps in their ids stay in the order that they were written', () => {
  expect(readReview(review([{ ...BLOCKER, id: 7 }, OTHER])).sound.findings).toEqual([BLOCKER, OTHER]);
});

test('one claim about two places is two findings', () => {
  expect(soundOf(review() + withFields({ location: 'elsewhere' }))).toHaveLength(2);
});

test('a draft in the thinking is no finding, and thinking that never ends is no review', () => {
  expect(soundOf(`<think>${review([OTHER])}</think>${review()}`)).toEqual([['major', FINDING.claim]]);
  expect(readReview(`<think>${review([])}`).ok).toBe(false);
});

describe('a serious defect that stands outside the list of findings', () => {
  const NIT = { ...OTHER, severity: 'nit' };
  const lists = { 'an empty list': review([]), 'a list with a nit': review([NIT]) };

  test.each([
    '1. BLOCKER: it throws on an empty list.',
    '1. **High**: it throws on an empty list.',
    'I missed one. Blocker: it throws on an empty list.',
    '### Critical issues\n\n- It throws on an empty list.',
    '## Finding 1 (Critical): it throws on an empty list',
    '| # | Severity | Defect |\n|-|-|-|\n| 1 | blocker | It throws |',
    '1. It throws on an empty list (blocker).',
    '```yaml\n- severity: blocker\n  claim: It throws\n```',
    '```json\n{"issues": [{"severity": "critical", "issue": "It throws" oops ]}\n```',
  ])('is repaired, and the repair may not drop it: %j', (prose) => {
    for (const list of Object.values(lists)) {
      for (const text of [`${prose}\n\n${list}`, `${list}\n\n${prose}`]) {
        expect(readReview(text).ok, text).toBe(false);
        expect(objectionToRepair(readReview(text), readReview(list)), text).not.toBeNull();
      }
    }
  });

  test('is repaired in the summary, and in a bare fence that is cut off', () => {
    expect(readReview(fenced({ overall: 'Blocker: it throws.', findings: [] })).ok).toBe(false);
    expect(readReview(`${review([NIT])}\n\`\`\`\n[{"severity": "blocker", "cla`).ok).toBe(false);
  });

  test.each(['blockers', 'critical_issues'])('is read from a list named %s', (key) => {
    expect(soundOf(fenced({ overall: 'Bad.', findings: [], [key]: ['It throws'] }))).toEqual([
      ['blocker', 'It throws'],
    ]);
  });

  test.each([
    '## Critical issues\n\nNone found.',
    '### Blockers\n\n### Summary\n',
    '| Severity | Count |\n|-|-|\n| blocker | 0 |',
    'High-level design is sound, and the major version is right.',
    'The rule is fine:\n```yaml\nseverity: critical\n```',
    'It logs\n```json\n{"level": "error", "message": "failed"}\n```',
    'It parses to\n  major: 1,\n  minor: 2',
  ])('is not seen in %j', (prose) => {
    for (const list of Object.values(lists)) {
      expect(readReview(`${prose}\n\n${list}`)).toMatchObject({ ok: true, value: readReview(list).value });
    }
  });

  test('is not seen where the block only rates the same finding one step milder', () => {
    expect(readReview(`1. Critical: it throws.\n\n${review([FINDING])}`).ok).toBe(true);
  });
});
