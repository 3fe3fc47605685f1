// Through the built CLI and the real sandbox.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { realSandbox } from '../support/find-sandbox.ts';
import { until } from '../support/sandbox.ts';
import { BUGGY, buggyProject, FIX, finding, NAN, REAL_TEST, script } from './support.ts';

const READS_SOURCE = "const text = require('node:fs').readFileSync('total.js', 'utf8');";
const claimIn = (prompt: string) => /^A\d \[\w+\] (.*)$/m.exec(prompt)[1];

test.skipIf(process.platform === 'win32')(
  'with no sandbox, or no code to run, nothing is spent or written',
  async () => {
    const box = await buggyProject(() => script(REAL_TEST));
    box.write('change.diff', box.git('diff'));
    const diff = await box.review('--prove', '--diff', 'change.diff');
    expect([diff.code, diff.stderr]).toEqual([1, expect.stringContaining('A diff has no code to run')]);
    const config = box.readJson(box.configDir, 'config.json');
    box.write(box.path(box.configDir, 'config.json'), {
      ...config,
      sandbox: { container: ['no-such-engine', 'run', 'image'] },
    });
    const none = await box.review('--prove');
    expect([none.code, none.stderr]).toEqual([1, expect.stringMatching(/needs a sandbox.*sandbox\.container/s)]);
    expect([box.provider.requests, existsSync(box.path('council-r'))]).toEqual([[], false]);
  },
);

test("neither a pack nor the repository's config can turn proving on", async () => {
  const box = await buggyProject(() => script(REAL_TEST));
  box.commit({ '.amicus/config.json': '{"prove":true}' });
  box.write('pack.json', { schemaVersion: 1, kind: 'council', name: 'p', bench: ['a', 'b'], options: { prove: true } });
  const { stderr } = await box.run(['review', 'total.js', '--pack', './pack.json']);
  expect(stderr).toContain('prove');
  await box.review('total.js');
  expect([box.issues().length, box.provers()]).toEqual([1, []]);
});

describe.skipIf(!realSandbox)('in a sandbox', () => {
  test('a reproduced issue comes first and fails the gate, though the judges dispute it', async () => {
    const findings = [
      finding('Prices are never rounded', 'blocker', 'return sum;'),
      NAN,
      finding('A name is vague', 'nit', 'exports.total'),
    ];
    const box = await buggyProject(
      (prompt) => script(claimIn(prompt) === NAN.claim ? REAL_TEST : 'console.log("fine")'),
      {
        findings,
        vote: (id) => (id === 'A3' ? 'agree' : 'dispute'),
      },
    );
    const { code, stdout } = await box.review('--prove', '--fail-on', 'major');
    const [first, ...others] = box.issues();
    const [second, third] = ['blocker', 'nit'].map((wanted) => others.find(({ severity }) => severity === wanted));
    expect([code, box.runFile('verdict.json').gate.blocking]).toEqual([3, ['issue-3']]);
    expect(first).toMatchObject({
      ...{ id: 'issue-3', recommended: true },
      proof: {
        ...script(REAL_TEST),
        status: 'reproduced',
        fixProved: true,
        prover: 'b',
        output: expect.stringContaining('NaN == 3'),
      },
    });
    expect([second.proof.status, second.recommended, third.proof]).toEqual(['not-reproduced', false, undefined]);
    expect(box.provers().map(({ model }) => model)).toEqual(['b', 'b']);
    expect(
      box
        .provers()[0]
        .body.tools.map((tool) => tool.function.name)
        .sort(),
    ).toEqual(['glob', 'grep', 'read']);
    expect(box.provers()[0].prompt).toContain('test script is: node --test');
    expect([box.read('total.js'), existsSync(box.path('test'))]).toEqual([BUGGY, false]);
    expect(stdout).toMatch(
      /issue-3 reproduced\. A proof shows behaviour.*issue-2 not reproduced\. That does not clear.*NaN == 3/s,
    );
    const brief = await box.run(['read', 'r']);
    for (const text of [box.runFile('report.md'), box.runFile('report.html'), brief.stdout]) {
      for (const part of ['total([1, 2]), 3)', 'node test/proof.js', 'NaN == 3', 'not that it was unintended'])
        expect(text).toContain(part);
    }
  });

  test('scripts that show nothing go back twice, and are no proof', async () => {
    const scripts = {
      'It always fails': script('console.log("boom"); process.exit(1);'),
      'Searches for new text': script(`${READS_SOURCE} process.exit(text.includes('let sum = 0;') ? 0 : 1);`),
      'Loads then greps': script(
        `require('../total.js'); ${READS_SOURCE} process.exit(text.includes('let sum = 0;') ? 0 : 1);`,
      ),
      'Wants old wording gone': script(
        `require('../total.js'); ${READS_SOURCE} process.exit(text.includes('let sum;') ? 1 : 0);`,
        [],
      ),
      'Overwrites source': { ...script('', []), files: [{ path: 'total.js', content: '' }] },
    };
    const quotes = ['exports.total', 'return sum;', 'sum += price;', 'let sum;', 'const price of prices'];
    const findings = Object.keys(scripts).map((claim, index) => finding(claim, 'major', quotes[index]));
    const box = await buggyProject((prompt) => scripts[claimIn(prompt)], { findings, vote: () => 'dispute' });
    await box.review('--prove');
    expect(
      box.issues().map(({ recommended, proof }) => [recommended, proof.status, proof.attempts, proof.reason]),
    ).toEqual(
      [
        /but also with the fix and at the base/,
        /even with a syntax error/,
        /comment with the fix's text/,
        /comment with the faulty text/,
        /total.js already exists/,
      ].map((reason) => [false, 'inconclusive', 3, expect.stringMatching(reason)]),
    );
    expect(box.provers().filter(({ prompt }) => prompt.includes('\nboom\n'))).toHaveLength(2);
  });

  test('a command that rewrites the code under test is no proof', async () => {
    const box = await buggyProject(() => ({
      ...script(REAL_TEST),
      command: 'echo "exports.other = 1;" >> total.js && node test/proof.js',
    }));
    await box.review('--prove');
    expect(box.issues()[0].proof).toMatchObject({
      status: 'inconclusive',
      reason: 'The command may not alter the code under test, but total.js was changed.',
    });
  });

  test('a fix with which the script still fails is applied only when it is named', async () => {
    const box = await buggyProject(() => script(REAL_TEST, [{ ...FIX[0], new: 'let sum = 1;' }]));
    const { stdout } = await box.review('--prove');
    expect(stdout).toMatch(/\$ node test\/proof\.js\n\s+AssertionError.*NaN == 3\n<\/untrusted/);
    expect(stdout).not.toContain('amicus fix');
    expect((await box.run(['fix', 'r'])).stdout).toContain('did not pass with its fix');
    expect(box.read('total.js')).toBe(BUGGY);
    await box.run(['fix', 'r', '1']);
    expect(box.read('total.js')).toContain('let sum = 1;');
  });

  test('a reproduction reaches later reviews, though it came late or a later script shows nothing', async () => {
    let reply: object = script(REAL_TEST);
    const box = await buggyProject(() => reply, {
      vote: () => 'dispute',
      pricing: { prompt: 1e-5, completion: 1e-5 },
      override: ({ role }) => (role === 'chair' ? { text: 'Fine.\n\nVERDICT: Ship it' } : undefined),
    });
    const again = (...flags: string[]) => box.run(['review', '--models', 'a,b', '--fail-on', 'major', ...flags]);
    await box.review('--fail-on', 'major');
    expect((await again()).code).toBe(0);
    const estimate = await again('--prove', '--dry-run', '--json');
    const { notices } = estimate.json();
    expect(estimate.stdout + estimate.stderr).toContain('no model is called but a prover');
    expect(notices.join()).toMatch(/get a prover.*A try costs about \$0\.0/);
    expect((await box.run(['prove', 'r'])).stdout).toMatch(/but a script reproduced.*amicus fix r /s);
    expect((await again()).code).toBe(3);
    await box.run(['decide', 'r', '1', 'defer']);
    expect((await box.run(['prove', 'r'])).stdout).not.toContain('amicus fix');

    reply = { untestable: 'I do not see how.' };
    box.write('other.js', 'exports.other = 1;\n');
    const { code, stdout } = await again('--prove');
    expect([code, box.provers().length]).toEqual([3, 2]);
    expect(stdout).toContain('reproduced: In the earlier review r:');
  });

  test('prove adds to a finished review, on the code as it was reviewed, and repeats nothing', async () => {
    const replies = [
      { ...script(REAL_TEST), command: 'no-such-tool' },
      script(REAL_TEST, [{ ...FIX[0], new: 'let sum = 1;' }]),
    ];
    const box = await buggyProject(() => replies.shift() ?? script(REAL_TEST));
    await box.review();
    box.write('council-r/decisions.json', [{ id: 'issue-1', decision: 'accepted' }]);
    const calls = box.provider.requests.length;
    const unknown = await box.run(['prove', 'r', 'issue-7']);
    expect([unknown.code, unknown.stderr]).toEqual([1, expect.stringContaining('no issue "issue-7"')]);

    box.write('total.js', BUGGY.replace('let sum;', 'let sum = 0;'));
    const edited = await box.run(['prove', 'r']);
    expect([edited.code, edited.stderr]).toEqual([1, expect.stringContaining('total.js changed after the review')]);
    expect([box.provider.requests.length, box.runFile('run.json').status]).toEqual([calls, 'complete']);

    // Once git has the reviewed version, later edits do no harm.
    box.commit({ 'total.js': BUGGY });
    box.write('total.js', BUGGY.replace('let sum;', 'let sum = 0;'));
    const proved = await box.run(['prove', 'r']);
    expect([proved.code, proved.stderr]).toEqual([
      0,
      expect.stringContaining('Proofs run on the code as it was reviewed'),
    ]);
    expect(box.issues()[0].proof).toMatchObject({
      status: 'reproduced',
      fixProved: false,
      attempts: 2,
      reason: expect.stringContaining('at the base'),
    });
    await box.run(['prove', 'r']);
    await box.run(['prove', 'r', '1']);
    expect(box.issues()[0].proof).toMatchObject({ fixProved: true, attempts: 1 });
    expect(box.legsCalled().slice(calls)).toEqual(['pf1t1-1', 'pf1t2-1', 'pf2t1-1']);
    const { runStats, findings } = box.runFile('verdict.json');
    expect([runStats.filter(({ role }) => role === 'prover').length, box.spendRows().length]).toEqual([3, calls + 3]);
    expect(findings[0].decision).toBe('accepted');
  });

  test('a run that is killed during a proof resumes without asking the prover again', async () => {
    const box = await buggyProject(() => script(`setTimeout(() => { ${REAL_TEST} }, 300);`));
    const { child, done } = box.start(box.reviewArgs('--prove'));
    await until(() => box.runFile('journal.jsonl').some(({ kind }) => kind === 'command'));
    child.kill('SIGKILL');
    await done;
    expect((await box.run(['council', 'resume', 'r'])).code).toBe(0);
    expect([box.issues()[0].proof.status, box.provers().length]).toEqual(['reproduced', 1]);
    expect(box.runFile('journal.jsonl').flatMap(({ kind, index }) => (kind === 'command' ? index : []))).toEqual([
      0, 1, 2, 3, 4, 5,
    ]);
  });

  test('the ceiling and a lost prover leave the proof unfinished, and prove takes it up', async () => {
    let isDown = true;
    const box = await buggyProject(() => script('setInterval(() => {}, 1000);'), {
      pricing: { prompt: 1e-6, completion: 1e-6 },
      override: ({ role }) => (role === 'prover' && isDown ? { status: 500 } : undefined),
    });
    await box.review();
    const capped = await box.run(['prove', 'r', '--max-cost', '0.0001']);
    expect([capped.code, box.provers().length, box.issues()[0].proof.unfinished]).toEqual([2, 0, true]);
    const lost = await box.run(['prove', 'r', '--max-cost', '1']);
    expect([lost.code, lost.stdout]).toEqual([2, expect.stringContaining('The proof of issue-1 is unfinished')]);
    isDown = false;
    expect((await box.run(['prove', 'r', '--proof-timeout', '0.5'])).code).toBe(0);
    expect(box.issues()[0].proof).toMatchObject({ status: 'inconclusive', reason: 'The command ran out of time.' });
    expect(box.provers().map(({ legId }) => legId)).toEqual(['r-pf1t1-1', 'r-pf1t1-1', 'r-pf1t2-1', 'r-pf1t3-1']);
  });

  test('a review of the index is proved on the index, and a resume goes on when the code is gone', async () => {
    const box = await buggyProject(() => script(REAL_TEST), {
      override: ({ role }) =>
        role === 'chair' && box.legsCalled().includes('s1-1') && isChairDown ? { status: 500 } : undefined,
    });
    let isChairDown = true;
    expect((await box.review('--prove')).code).toBe(2);
    box.git('add', 'total.js');
    box.write('total.js', 'broken(');
    isChairDown = false;
    await box.run(['review', '--models', 'a,b', '--staged', '--fresh', '--prove', '--run-id', 's']);
    expect(box.readJson('council-s', 'verdict.json').issues[0].proof).toMatchObject({ fixProved: true, runId: 's' });

    box.git('reset', '--quiet');
    box.git('prune', '--expire=now');
    expect((await box.run(['council', 'resume', 'r'])).code).toBe(0);
    expect([box.issues()[0].proof.status, box.provers().length]).toEqual(['reproduced', 2]);
  });
});
