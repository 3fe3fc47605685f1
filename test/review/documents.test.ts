import { expect, test } from 'vitest';
import { isDocumentPath } from '../../src/domain/material/file-kinds.ts';
import { coverageNotes } from '../../src/features/review/coverage.ts';
import { FINDING, review, scriptedCouncil } from '../support/council.ts';
import { FONT_WITH_A_GAP, JAPANESE_FONT, pdfOf } from '../support/pdf.ts';

const PLAN = [
  ['The launch is in March.', 'Café sales will double'],
  ['within a week.'],
  [],
  ['The launch is in June.'],
];
const BENCH = ['--models', 'a,b', '--run-id', 'r'];

test('documents get a brief of their own, and a quote in a PDF is placed by page', async () => {
  const findings = [
    { ...FINDING, claim: 'Two launch dates are given', quote: 'The launch is in June.' },
    { ...FINDING, id: 2, claim: 'Nothing backs this forecast', quote: 'Café sales will double within a week.' },
  ];
  const box = await scriptedCouncil(({ role }) => (role === 'seat' ? { text: review(findings) } : undefined));
  box.write('Plan.PDF', pdfOf(PLAN));
  box.write('notes.md', '# Notes\n');
  const { code, stdout, stderr } = await box.run(['review', 'Plan.PDF', 'notes.md', ...BENCH]);
  expect(code).toBe(0);
  const { prompt } = box.provider.requests[0];
  expect(prompt).toMatch(/gaps.*contradictions.*risks.*unsupported claims/);
  expect(prompt).not.toMatch(/races|callers/);
  expect(prompt).toContain('p4| The launch is in June.');
  expect(prompt).toContain('1| # Notes');
  expect(stderr).toContain('these pages of Plan.PDF, which have no text: 3.');
  expect(
    box
      .runFile('verdict.json')
      .findings.map(({ evidence }) => evidence)
      .slice(0, 2),
  ).toEqual([
    { status: 'verified', path: 'Plan.PDF', page: 4 },
    { status: 'verified', path: 'Plan.PDF', page: 1 },
  ]);
  expect(stdout).toContain('Plan.PDF, page 4');
});

test('a named PDF that has no text, or is none, is refused; one in a directory is left out', async () => {
  const box = await scriptedCouncil();
  box.write('docs/scan.pdf', pdfOf([[], []]));
  box.write('docs/page.pdf', '<html>Sign in to download</html>');
  box.write('docs/total.js', 'let sum;\n');
  box.write('docs/plan.md', 'A plan.\n');
  const [scan, page] = await Promise.all(
    ['scan', 'page'].map((name) => box.run(['review', `docs/${name}.pdf`, ...BENCH])),
  );
  expect([scan.code, page.code, box.provider.requests.length]).toEqual([1, 1, 0]);
  expect(scan.stderr).toMatch(/docs\/scan.pdf has no text.*OCR/s);
  expect(page.stderr).toContain('docs/page.pdf cannot be read as a PDF');

  await box.run(['review', 'docs', ...BENCH]);
  expect(box.runFile('verdict.json').coverage).toContainEqual({
    path: 'docs/scan.pdf',
    status: 'excluded',
    reason: 'binary',
  });
  expect(box.provider.requests[0].prompt).toMatch(/races.*In the documents among the files, report gaps/);
});

test('text that a PDF does not let us decode is marked, or refused, and never dropped in silence', async () => {
  const box = await scriptedCouncil();
  box.write('docs/map.pdf', pdfOf([['0B0D']], JAPANESE_FONT));
  box.write('docs/boxes.pdf', pdfOf([['Budget ~~~~']], FONT_WITH_A_GAP));
  box.write(
    'docs/formula.pdf',
    pdfOf([['The first page is whole.'], ['The total is ~~ of the budget.']], FONT_WITH_A_GAP),
  );
  const named = await box.run(['review', 'docs/map.pdf', ...BENCH]);
  expect([named.code, named.stderr]).toEqual([1, expect.stringContaining('has text that amicus cannot decode')]);

  const { stderr } = await box.run(['review', 'docs', ...BENCH]);
  expect(stderr).toContain('docs/formula.pdf cannot be decoded, and are sent as [unreadable]: 2.');
  expect(box.provider.requests[0].prompt).toContain('p2| The total is [unreadable] of the budget.');
  const { coverage, gate } = box.runFile('verdict.json');
  for (const path of ['docs/map.pdf', 'docs/boxes.pdf'])
    expect(coverage).toContainEqual({ path, status: 'unreviewed', reason: 'pdf-fonts' });
  expect(gate.status).not.toBe('pass');
});

test('a PDF that a change leaves out comes with the way to review it', () => {
  const remedyFor = (path: string) => coverageNotes([{ path, status: 'excluded', reason: 'binary' }])[0].remedy;
  expect([remedyFor('a.pdf'), remedyFor('a.png')]).toEqual([expect.stringContaining('name it as a path'), undefined]);
});

test('a text file that a program reads is no document', () => {
  const documents = ['plan.md', 'a/spec.PDF', 'README', 'notes.txt', 'requirements.md'];
  const others = ['requirements.txt', 'dev-requirements.txt', 'requirements/base.txt', 'CMakeLists.txt', 'a.ts'];
  expect([...documents, ...others].filter(isDocumentPath)).toEqual(documents);
});
