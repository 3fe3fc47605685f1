import { chmodSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ChangeSet } from '../../src/features/fix/change-set.ts';
import { applyFixes } from '../../src/library/fix.ts';
import { connect } from '../mcp/support.ts';
import { repository } from '../review/repository.ts';
import { review, scriptedCouncil } from '../support/council.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

const CART = [
  '\ufeffexport function total(items) {',
  '  let sum;',
  '  for (const item of items) sum += item.price;',
  '  return sum;',
  '}',
  'export const lastItem = (items) => items[items.length];',
  'export const shipping = (weight) => weight * 0;',
].join('\r\n');

const FINDINGS = [
  ['blocker', 'The sum starts undefined, so the total is NaN', 2, 'let sum;', '// In cents.\nlet sum = 0;'],
  ['major', 'lastItem reads past the end of the array', 6, 'items[items.length]', 'items.at(-1)'],
  ['minor', 'Shipping is always free whatever the weight', 7, 'weight * 0', undefined],
].map(([severity, claim, line, quote, suggestion], index) => ({
  ...{ id: index + 1, severity, claim, location: `my cart.js:${line}`, rationale: 'See the line.', quote, suggestion },
}));

async function reviewed() {
  const council = await scriptedCouncil(({ role }) => (role === 'seat' ? { text: review(FINDINGS) } : undefined));
  const box = repository(council, { 'README.md': 'A cart.\n' });
  box.write('my cart.js', CART);
  await box.run(['review', '--models', 'a,b', '--run-id', 'r']);
  return box;
}

describe('amicus fix', () => {
  it('shows suggestions in the reports, prints a patch that git takes, and applies each fix once', async () => {
    const box = await reviewed();
    expect(box.runFile('report.md')).toContain(
      '```diff\n@@ my cart.js:2\n-  let sum;\n+  // In cents.\n+  let sum = 0;\n```',
    );
    expect(box.runFile('report.html')).toContain('Suggested fix, not proved');
    const sarif = (await box.run(['council', 'report', 'council-r/verdict.json', '--sarif'])).json();
    expect(sarif.runs[0].results[0].fixes[0].artifactChanges).toEqual([
      {
        artifactLocation: { uri: 'my%20cart.js', uriBaseId: '%SRCROOT%' },
        replacements: [
          { deletedRegion: { startLine: 2, endLine: 2 }, insertedContent: { text: '  // In cents.\n  let sum = 0;' } },
        ],
      },
    ]);

    const fixed = CART.replace('let sum;', '// In cents.\r\n  let sum = 0;').replace(
      'items[items.length]',
      'items.at(-1)',
    );
    const dry = await box.run(['fix', 'r', '--dry-run']);
    expect([dry.code, box.read('my cart.js'), existsSync(box.path('council-r/decisions.json'))]).toEqual([
      0,
      CART,
      false,
    ]);
    box.git('apply', box.write('../fix.patch', dry.stdout));
    expect(box.read('my cart.js')).toBe(fixed);

    chmodSync(box.write('my cart.js', CART), 0o755);
    expect((await box.run(['fix', 'r', '1'])).stdout).toMatch(/^Applied issue-1: The sum.*\n {2}Not proved/);
    const rest = (await box.run(['fix', 'council-r', '--json'])).json();
    expectValid('fix', rest);
    expect(rest.fixes.map(({ status, reason }) => [status, reason])).toEqual([
      ['skipped', 'Its fix was applied before.'],
      ['applied', null],
      ['skipped', 'It has no fix.'],
    ]);
    expect(box.read('my cart.js')).toBe(fixed);
    if (process.platform !== 'win32') expect(statSync(box.path('my cart.js')).mode & 0o777).toBe(0o755);
    const applied = box.runFile('verdict.json').findings.filter((finding) => finding.applied);
    expect(applied.map(({ id }) => id)).toEqual(['A1', 'A2', 'B1', 'B2']);
  });

  it('refuses changed code, unknown issues and other projects, over MCP and in the library too', async () => {
    const box = await reviewed();
    const edited = CART.replace('let sum;', 'let sum; // on purpose');
    box.write('my cart.js', edited);
    expect(await box.run(['fix', 'r', 'issue-1'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('has changed since'),
    });
    expect(await box.run(['fix', 'r', '2', 'issue-9'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no issue "issue-9"'),
    });
    expect((await box.run(['fix', 'r', '--cwd', box.home])).stderr).toContain(`ran in ${box.project}`);
    const options = { run: 'r', project: box.project };
    await expect(applyFixes({ ...options, dryrun: true } as any)).rejects.toMatchObject({
      hint: 'Did you mean dryRun?',
    });
    expect(await applyFixes({ ...options, dryRun: true })).toMatchObject({
      exitCode: 2,
      patch: expect.stringContaining('items.at(-1)'),
    });
    expect(box.read('my cart.js')).toBe(edited);
    const reply = await (await connect(box)).client.callTool({
      name: 'amicus_fix',
      arguments: { runId: 'r', issues: ['A2'] },
    });
    expect(JSON.stringify(reply)).toContain('Applied issue-2');
    expect(box.read('my cart.js')).toBe(edited.replace('items[items.length]', 'items.at(-1)'));
  });
});

describe('a set of fixes', () => {
  const TEXT = 'one();\ntwo(a, b);\nthree();\n';
  const edit = (old: string, replacement: string, path = 'a.js') => ({ path, old, new: replacement });

  function changeSet(reviewedText = TEXT) {
    const box = sandbox();
    box.write('a.js', TEXT);
    const changes = new ChangeSet(box.project, box.project);
    const add = (issue: string, edits: any[], newFiles: any[] = []) =>
      changes.add(issue, { edits, newFiles }, () => reviewedText);
    const written = async () => changes.write(async () => {}).then(() => box.read('a.js'));
    return { ...box, changes, add, written };
  }

  it('takes each fix whole or not at all, the same fix twice, and no other on the same line', async () => {
    const { add, written } = changeSet();
    add('issue-1', [edit('(a,', '(x,')]);
    add('issue-2', [edit('two(a', 'two(x')]);
    expect(() => add('issue-3', [edit('one', '1'), edit('b)', 'y)')])).toThrow('overlaps the fix of issue-1 in a.js');
    expect(() => add('issue-4', [edit('one', '1'), edit('four', '4')])).toThrow('has changed since');
    expect(() => add('issue-5', [edit('one', '1')], [{ path: 'a.js', content: '' }])).toThrow('would overwrite a.js');
    add('issue-6', [edit('three();\n', '')]);
    expect(await written()).toBe('one();\ntwo(x, b);\n');
  });

  it('makes edits that build on each other', async () => {
    const { add, written } = changeSet();
    add('issue-1', [edit('(a,', '(x,'), edit('x, b', 'x, y')]);
    expect(await written()).toBe('one();\ntwo(x, y);\nthree();\n');
  });

  it('refuses an edit whose text is still there, in a line that has changed', () => {
    expect(() => changeSet('one();\ntwo(a);\n').add('issue-1', [edit('two(a', 'two(x')])).toThrow('has changed since');
  });

  it("does not take another line's twin for a suggestion's own", () => {
    const suggestion = { ...edit('three();', '3();'), line: 7, above: 'six();', below: '' };
    expect(() => changeSet().add('issue-1', [suggestion])).toThrow('has changed since');
  });

  it.each([
    ['../outside.js', 'outside the project'],
    ['.env', 'may hold credentials'],
    ['.git/hooks/pre-commit', 'private to git'],
    ['link/outside.js', 'link out of the project'],
  ])('refuses %s', (path, reason) => {
    const box = changeSet();
    symlinkSync(box.root, box.path('link'), 'junction');
    expect(() => box.add('issue-1', [], [{ path, content: 'new' }])).toThrow(reason);
    box.write(path, 'old');
    expect(() => box.add('issue-1', [edit('old', 'new', path)])).toThrow(reason);
  });

  it('puts the files back when the fixes cannot be recorded', async () => {
    const box = changeSet();
    box.add('issue-1', [edit('one', '1')], [{ path: 'test/new.js', content: 'test' }]);
    await expect(box.changes.write(() => Promise.reject(new Error('disk full')))).rejects.toThrow('disk full');
    expect([box.read('a.js'), existsSync(box.path('test/new.js'))]).toEqual([TEXT, false]);
  });
});
