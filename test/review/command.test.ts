import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FINDING, type Override, review, scriptedCouncil } from '../support/council.ts';
import { expectValid } from '../support/schemas.ts';
import { repository, source } from './repository.ts';

const SECRET = 'hunter2-Zx81-database';
const BENCH = ['--models', 'a,b,c', '--run-id', 'r'];

const raising =
  (findings: object[]): Override =>
  ({ role }) =>
    role === 'seat' ? { text: review(findings.map((each, at) => ({ ...FINDING, ...each, id: at + 1 }))) } : undefined;

async function project(override?: Override, config?: object) {
  const repo = repository(await scriptedCouncil(override, { config }), { 'pay.js': source('pay', 60) });
  repo.write('pay.js', source('pay', 60, { 42: 'let sum;' }));
  return { ...repo, sent: () => repo.provider.requests.map(({ body }) => JSON.stringify(body)).join('\n') };
}

describe('amicus review', () => {
  it('puts verified quotes on their path and line in changed, added and renamed files', async () => {
    const repo = await project(
      raising([
        { claim: 'The sum starts undefined', quote: 'let sum;', location: 'pay.js:3' },
        { claim: 'Input is evaluated as code', quote: '+7| eval(request.body);', location: 'new' },
        { claim: 'A promise is never awaited', quote: 'saveLater(order);', location: 'old.js' },
      ]),
    );
    repo.write('old.js', source('old', 50));
    repo.git('add', 'old.js');
    repo.git('commit', '--quiet', '--message', 'Add');
    repo.git('mv', 'old.js', 'moved é.js');
    repo.writeAll({
      'moved é.js': source('old', 50, { 30: 'saveLater(order);' }),
      'lib/new.js': source('fresh', 9, { 7: 'eval(request.body);' }),
    });

    const { code, stdout, stderr } = await repo.run(['review', ...BENCH]);

    expect(code).toBe(0);
    expect(stderr).toContain('Reviewing 3 files.');
    const verdict = repo.runFile('verdict.json');
    expectValid('council-verdict', verdict);
    expect(verdict.issues.map(({ recommended, evidence }) => ({ recommended, ...evidence }))).toEqual([
      { recommended: true, status: 'verified', path: 'pay.js', line: 42 },
      { recommended: true, status: 'verified', path: 'lib/new.js', line: 7 },
      { recommended: true, status: 'verified', path: 'moved é.js', line: 30 },
    ]);
    for (const place of ['pay.js:42', 'lib/new.js:7', 'moved é.js:30']) expect(stdout).toContain(place);
  });

  it('never sends or stores a committed .env, or its password in another file', async () => {
    const repo = await project();
    repo.commit({ '.env': 'DB_PASSWORD=first-Pw77-value\n' });
    repo.writeAll({ '.env': `DB_PASSWORD=${SECRET}\n`, 'db.js': `connect('${SECRET}');\nlet sum;\n` });

    const { code, stderr } = await repo.run(['review', ...BENCH, '--focus', 'the connection']);

    expect(code).toBe(0);
    expect(stderr).toContain('.env');
    expect(repo.sent()).toContain("connect('[masked]')");
    expect(repo.sent()).toContain('the connection');
    const stored = ['council-r', '.claude'].flatMap((directory) =>
      readdirSync(repo.path(directory), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
    );
    for (const text of [repo.sent(), ...stored.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))]) {
      expect(text).not.toMatch(new RegExp(`${SECRET}|first-Pw77`));
    }
  });

  it('does not review what an earlier review left behind', async () => {
    const repo = await project();
    await repo.run(['review', ...BENCH]);
    repo.git('checkout', 'pay.js');
    const calls = repo.provider.requests.length;

    const [plain, json] = await Promise.all([repo.run(['review']), repo.run(['review', '--json'])]);

    expect(plain).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Nothing to review\..*--base/) });
    expectValid('review-skipped', json.json());
    expect(repo.provider.requests).toHaveLength(calls);
  });

  it('cannot pass when a file was cut', async () => {
    const repo = await project();
    repo.write('huge.js', source('huge', 200_000));

    const result = await repo.run(['review', ...BENCH, '--max-bytes', '120000', '--json']);

    expect(result.code).toBe(2);
    expect(result.json().gate.status).toBe('inconclusive');
    expect(result.json().degrades).toMatchObject([{ channel: 'material-truncated' }]);
    expect(repo.sent()).not.toContain('hugeStep');
  });

  it('reads a diff from standard input, as PowerShell encodes it, with the bench from config', async () => {
    const repo = await project(undefined, { council: 'mine', councils: { mine: ['d', 'e'] } });
    const input = Buffer.from(`\ufeff${repo.git('diff').replaceAll('\n', '\r\n')}`, 'utf16le');

    const result = await repo.run(['review', '--diff', '-', '--run-id', 'r', '--json'], { input });

    expect(result.json()).toMatchObject({ status: 'complete', bench: ['d', 'e'] });
    expect(repo.runFile('verdict.json').issues[0].evidence).toEqual({ status: 'verified', path: 'pay.js', line: 42 });
  });

  it('calls no model on a dry run, without a bench, or with flags that clash', async () => {
    const repo = await project();
    const [dry, noBench, clash, noRoom] = await Promise.all([
      repo.run(['review', ...BENCH, '--dry-run']),
      repo.run(['review']),
      repo.run(['review', ...BENCH, '--staged', '--base', 'main', '--json']),
      repo.run(['review', ...BENCH, '--max-bytes', '0']),
    ]);
    expect(dry).toMatchObject({ code: 0, stderr: expect.stringContaining('Would send "pay.js"') });
    expect(noBench).toMatchObject({ code: 1, stderr: expect.stringContaining('amicus setup') });
    expect(noRoom.stderr).toContain('--max-bytes cannot be 0');
    expect(clash.json().error.code).toBe('BAD_ARGS');
    expect(repo.provider.requests).toEqual([]);
  });
});
