import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { connect } from '../mcp/support.ts';
import { review } from '../support/council.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { BUGS, branchWith, withBug } from './memory-project.ts';
import { source } from './repository.ts';

const DENIALS = '.amicus/dismissed.jsonl';
const THREE_BUGS = {
  'pay.js': withBug('pay', 30, 'refund'),
  'io.js': withBug('io', 30, 'leak'),
  'db.js': withBug('db', 30, 'race'),
};

type Repo = Awaited<ReturnType<typeof branchWith>>;

const FACES = {
  'the CLI': async (repo: Repo) => ({
    review: () => repo.review(),
    deny: async (run: string, issue: string, reason: string) =>
      (await repo.run(['decide', run, issue, 'deny', '--reason', reason])).stdout,
  }),
  async MCP(repo: Repo) {
    const mcp = await connect(repo);
    return {
      async review() {
        const firstRequest = repo.provider.requests.length;
        const { runId } = await mcp.json('review', { base: 'main', failOn: 'major', ui: false });
        await mcp.wait(runId);
        return { ...repo.outcome(runId, firstRequest), stdout: await mcp.text('read', { taskId: runId }) };
      },
      deny: (runId: string, issue: string, reason: string) =>
        mcp.text('decide', { runId, issue, decision: 'deny', reason }),
    };
  },
};

it.each(Object.entries(FACES))('fix two, deny one, add a bug and rebase, through %s', async (_, open) => {
  const repo = await branchWith(THREE_BUGS);
  const face = await open(repo);
  const first = await face.review();
  expect(first.states).toEqual({ refund: 'new', leak: 'new', race: 'new' });

  expect(await face.deny(first.id, first.issue('race').id, 'There is one writer')).toContain(DENIALS);
  repo.commit({
    'pay.js': source('pay', 60, { 30: 'refund(order, Math.min(amount, paid));' }),
    'io.js': source('io', 60),
    'stats.js': withBug('stats', 10, 'zero'),
  });
  repo.git('switch', '--quiet', 'main');
  repo.commit({ 'db.js': `// one\n// two\n${source('db', 60)}` });
  repo.git('switch', '--quiet', 'topic');
  repo.git('rebase', '--quiet', 'main');
  const second = await face.review();

  expectValid('council-verdict', second.verdict);
  expect(second.states).toEqual({ race: 'dismissed', zero: 'new' });
  expect(second.verdict.fixed.map(({ fingerprint }) => fingerprint).sort()).toEqual(
    [first.issue('refund').fingerprint, first.issue('leak').fingerprint].sort(),
  );
  expect(second.issue('race')).toMatchObject({ fingerprint: first.issue('race').fingerprint, evidence: { line: 32 } });
  expect(second.verdict.gate.blocking).toEqual([second.issue('zero').id]);
  expect(second.sent).toEqual(['pay.js', 'stats.js']);
  expect(second.prompt).toContain('There is one writer');
  expect(second.stdout).toContain('1 new, 1 dismissed, 2 fixed');
});

it('keeps an issue open until its code changes or the seats say that it is fixed', async () => {
  const repo = await branchWith({ 'pay.js': THREE_BUGS['pay.js'] });
  const first = await repo.review();
  await repo.run(['clean', '--older-than', '0d', '--yes']);

  const unchanged = await repo.review();
  expect(unchanged).toMatchObject({
    code: 3,
    calls: 0,
    states: { refund: 'open' },
    verdict: { gate: first.verdict.gate },
  });
  expect(unchanged.stderr).toContain('no model is called');
  expect((await repo.run(['review', '--base', 'main', '--dry-run', '--json'])).json()).toMatchObject({
    calls: 0,
    cost: { amount: 0 },
  });

  // With nothing changed, neither silence nor the seats' word clears it.
  repo.seats.reports = [];
  repo.seats.prose = `RESOLVED ${first.issue('refund').fingerprint}: the caller checks it`;
  expect(await repo.review(['--fresh'])).toMatchObject({ code: 3, sent: ['pay.js'], states: { refund: 'open' } });

  repo.commit({ 'io.js': source('io', 60, { 5: 'check(amount);' }) });
  const elsewhere = await repo.review();
  expect(elsewhere.prompt).toContain(`Id ${first.issue('refund').fingerprint}`);
  expect(elsewhere).toMatchObject({ code: 0, sent: ['io.js'], verdict: { issues: [], fixed: [{ path: 'pay.js' }] } });

  repo.seats.reports = ['refund'];
  repo.commit({ 'io.js': source('io', 60) });
  expect(await repo.review()).toMatchObject({ code: 3, sent: ['pay.js'] });
});

it('knows an issue in new words on a moved line, and sends all again to another bench or under new rules', async () => {
  const repo = await branchWith({ 'pay.js': THREE_BUGS['pay.js'], 'io.js': source('io', 61) });
  const { fingerprint } = (await repo.review()).issue('refund');

  repo.seats.wording = 1;
  repo.commit({ 'pay.js': `// moved\n${THREE_BUGS['pay.js']}` });
  const moved = await repo.review();
  expect(moved.verdict.issues).toMatchObject([{ fingerprint, state: 'open', evidence: { line: 31 } }]);
  expect(moved.sent).toEqual(['pay.js']);

  repo.seats.reports = [];
  const all = { code: 3, sent: ['io.js', 'pay.js'], states: { refund: 'open' } };
  expect(await repo.review(['--models', 'a,c'])).toMatchObject(all);
  repo.git('switch', '--quiet', 'main');
  repo.commit({ 'AGENTS.md': 'Check every amount.\n' });
  repo.git('switch', '--quiet', 'topic');
  expect(await repo.review(['--models', 'a,c'])).toMatchObject(all);
});

it('takes nothing as reviewed, or as fixed, from a review that was not whole', async () => {
  const repo = await branchWith({ 'pay.js': THREE_BUGS['pay.js'] });
  await repo.review();
  repo.commit({ 'pay.js': source('pay', 60, { 30: 'refund(order, checked);' }) });

  repo.seats.override = ({ role, model }) => (role === 'judge' && model === 'a' ? { status: 400 } : undefined);
  repo.seats.reports = [];
  expect(await repo.review()).toMatchObject({ code: 3, states: { refund: 'open' }, verdict: { fixed: [] } });

  repo.seats.override = undefined;
  expect(await repo.review()).toMatchObject({ code: 0, sent: ['pay.js'], verdict: { fixed: [{ path: 'pay.js' }] } });
});

it('dismisses what its user denied, until the code changes, and nothing else', async () => {
  const repo = await branchWith({ 'db.js': THREE_BUGS['db.js'] });
  const first = await repo.review();
  expect((await repo.run(['decide', first.id, '1', 'deny'])).code).toBe(0);
  expectValid('dismissal', repo.readLines(DENIALS)[0]);
  const denied = await repo.review(['--uncommitted']);
  expect(denied).toMatchObject({ code: 0, calls: 0, states: { race: 'dismissed' } });

  expect((await repo.run(['decide', denied.id, first.issue('race').fingerprint, 'clear'])).stdout).toContain(
    'counts again',
  );
  expect(await repo.review()).toMatchObject({ code: 3, calls: 0, states: { race: 'open' } });

  await repo.run(['decide', first.id, 'issue-1', 'deny']);
  repo.seats.reports = ['injection'];
  expect(await repo.review(['--fresh'])).toMatchObject({ code: 3, states: { race: 'dismissed', injection: 'new' } });

  repo.seats.reports = ['race'];
  repo.commit({ 'db.js': source('db', 60, { 30: `if (shared) ${BUGS.race.quote}` }) });
  expect(await repo.review()).toMatchObject({ code: 3, states: { race: 'open' } });
});

it("counts another person's denial only once it is in the base, and names a broken line", async () => {
  const repo = await branchWith({ 'db.js': THREE_BUGS['db.js'] });
  await repo.run(['decide', (await repo.review()).id, '1', 'deny']);
  const line = repo.read(DENIALS);
  repo.commit();
  const teammate = { AMICUS_CONFIG_DIR: join(repo.root, 'teammate') };
  cpSync(join(repo.configDir, 'config.json'), join(teammate.AMICUS_CONFIG_DIR, 'config.json'));

  const own = await repo.review([], teammate);
  expect(own).toMatchObject({ code: 3, states: { race: 'new' } });
  expect(own.stderr).toContain('a change cannot excuse itself');

  repo.git('switch', '--quiet', 'main');
  const anything = JSON.stringify({ ...JSON.parse(line), fingerprint: '0'.repeat(16), path: undefined, code: [] });
  repo.commit({ [DENIALS]: `\ufeff<<<<<<< ours\r\n${anything}\r\n${line.trim()}\r\n` });
  repo.git('switch', '--quiet', 'topic');
  const merged = await repo.review([], teammate);
  expect(merged).toMatchObject({ code: 0, calls: 0, verdict: { issues: [{ state: 'dismissed' }] } });
  expect(merged.stderr).toContain(`Skipped 1 line of ${DENIALS} in the base`);

  const memories = join(teammate.AMICUS_CONFIG_DIR, 'reviews');
  for (const name of readdirSync(memories)) repo.write(join(memories, name), '{"files": ');
  repo.seats.reports = [];
  const listed = await repo.review([], teammate);
  expect(listed).toMatchObject({ code: 0, sent: ['db.js'], states: { race: 'dismissed' } });
  expect(listed.stderr).toContain('cannot be used');
});

it('keeps decisions from every face in one store, merges denials, and counts them in the stats', async () => {
  const repo = await branchWith(THREE_BUGS);
  const { id, issue } = await repo.review();
  const [refund, leak, race] = [issue('refund').id, issue('leak').id, issue('race').id];
  const decided = () => {
    const { issues, findings } = repo.readJson(`council-${id}`, 'verdict.json');
    return Object.fromEntries(
      issues.map((each) => [each.id, findings.find((f) => f.id === each.representative).decision]),
    );
  };

  await repo.run(['decide', id, refund, 'defer']);
  repo.write('../mine.json', [{ id: refund, decision: 'accepted' }]);
  await repo.run([
    'council',
    'verdict',
    `council-${id}/tally.json`,
    '--decisions',
    '../mine.json',
    '-o',
    `council-${id}/verdict.json`,
  ]);
  await Promise.all([leak, race].map((each) => repo.run(['decide', id, each, 'deny'])));
  expect(decided()).toEqual({ [refund]: 'accepted', [leak]: 'denied', [race]: 'denied' });

  const [one, other] = repo.read(DENIALS).trim().split('\n');
  repo.commit({ [DENIALS]: `${one}\n` });
  const rule = repo.read('.amicus/.gitattributes');
  repo.git('switch', '--quiet', 'main');
  repo.commit({ [DENIALS]: `${other}\n`, '.amicus/.gitattributes': rule });
  repo.git('merge', '--quiet', '--no-edit', 'topic');
  expect(repo.readLines(DENIALS)).toHaveLength(2);

  const refusals = await Promise.all(
    [
      ['9', 'deny'],
      ['1', 'ignore'],
    ].map((args) => repo.run(['decide', id, ...args])),
  );
  expect(refusals).toMatchObject([
    { code: 1, stderr: expect.stringContaining('Use one of issue-1') },
    { code: 1, stderr: expect.stringContaining('accept, deny, defer, clear') },
  ]);
  rmSync(repo.path('.amicus'), { recursive: true });
  mkdirSync(repo.path('../elsewhere'));
  symlinkSync(repo.path('../elsewhere'), repo.path('.amicus'), 'junction');
  expect((await repo.run(['decide', id, refund, 'deny'])).stderr).toContain('symbolic link');
  expect(readdirSync(repo.path('../elsewhere'))).toEqual([]);

  await repo.run(['clean', '--older-than', '0d', '--yes']);
  const stats = (await repo.run(['council', 'stats', '--json'])).json();
  expectValid('council-stats', stats);
  const [{ model, cost }] = repo.readLines(repo.configDir, 'council-ledger.jsonl');
  expect(cost).toBeGreaterThan(0);
  expect(stats.models.find(({ aliases }) => aliases.includes(model))).toMatchObject({
    soleIssues: 0,
    accepted: 1,
    denied: 2,
    costPerAccepted: cost,
  });
});

it('keeps what it knows of the branch through a review of other work, and lets a program decide', async () => {
  const repo = await branchWith({ 'pay.js': THREE_BUGS['pay.js'] });
  const first = await repo.review();
  repo.write('io.js', source('io', 61));
  expect((await repo.run(['review', '--fail-on', 'major', '--run-id', 'other'])).code).toBe(0);
  expect(repo.readJson('council-other', 'verdict.json')).toMatchObject({ issues: [], fixed: [] });
  expect(await repo.review(['--uncommitted'])).toMatchObject({ code: 3, calls: 0, states: { refund: 'open' } });

  const program = `import * as amicus from ${JSON.stringify(pathToFileURL(join(REPOSITORY, 'dist', 'index.js')).href)};
    const decided = await amicus.decide({ run: '${first.id}', issue: 'issue-1', decision: 'deny', reason: 'Known' });
    const { verdict } = await amicus.runReview({ base: 'main', failOn: 'major' });
    console.log(JSON.stringify([decided.findings[0].reason, verdict.gate.status, verdict.issues[0].state]));`;
  const { stdout } = await promisify(execFile)(process.execPath, [repo.write('../main.mjs', program)], {
    cwd: repo.project,
    env: repo.env,
  });
  expect(JSON.parse(stdout)).toEqual(['Known', 'pass', 'dismissed']);
});

it('opens an issue again when its fix is undone, though no seat raises it', async () => {
  const repo = await branchWith({ 'pay.js': withBug('pay', 10, 'refund') });
  const first = await repo.review();
  repo.seats.reports = [];
  repo.write('pay.js', source('pay', 60, { 10: 'checkedRefund();' }));
  const fixed = await repo.review(['--uncommitted']);
  expect([fixed.code, fixed.verdict.fixed.length]).toEqual([0, 1]);
  // The fix was never committed, so this is what would be pushed.
  repo.git('restore', 'pay.js');
  repo.commit({ 'io.js': source('io', 61) });
  const pushed = await repo.review();
  expect([pushed.code, pushed.states]).toEqual([3, { refund: 'open' }]);
  expect(pushed.issue('refund').fingerprint).toBe(first.issue('refund').fingerprint);
});

it('does not take a renamed file, or one that is marked as generated, for a fix', async () => {
  const repo = await branchWith({ 'new.js': withBug('new', 10, 'refund') });
  await repo.review();
  repo.seats.reports = [];
  repo.git('mv', 'new.js', 'moved.js');
  await repo.run(['review', '--staged', '--run-id', 'move']);
  expect(repo.outcome('move', 0).verdict.fixed).toEqual([]);
  repo.commit({ 'moved.js': `// @generated\n${withBug('new', 10, 'refund')}` });
  const marked = await repo.review();
  expect([marked.code, marked.states]).toEqual([3, { refund: 'open' }]);
  expect(marked.issue('refund').evidence).toMatchObject({ path: 'moved.js', line: 11 });
});

it('follows a short line when the new file that holds it is renamed', async () => {
  const repo = await branchWith({ 'new.js': source('new', 9, { 5: 'eval(text);' }) });
  const finding = { id: 1, severity: 'major', claim: 'Text is run as code', location: '', quote: 'eval(text);' };
  repo.seats.override = ({ role }) =>
    role === 'seat' ? { text: review([{ ...finding, rationale: 'It goes wrong.' }]) } : undefined;
  await repo.review();
  repo.seats.override = undefined;
  repo.git('mv', 'new.js', 'moved.js');
  const { code, verdict } = await repo.review(['--uncommitted']);
  expect([code, verdict.fixed]).toEqual([3, []]);
  expect(verdict.issues).toMatchObject([{ state: 'open', evidence: { path: 'moved.js', line: 5 } }]);
});
