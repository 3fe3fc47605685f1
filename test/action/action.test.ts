import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { keyOf, modelsBox } from '../models/support.ts';
import { FINDING, MATERIAL, review, usualReply } from '../support/replies.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { gitHubStandIn, HEAD_SHA } from './github-stand-in.ts';
import { runAction, TOKEN } from './support.ts';

const MARKER = '<!-- council-review-sticky -->';

function patchOf(content: string) {
  const lines = content.trimEnd().split('\n');
  return `@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}`).join('\n')}`;
}
const added = (path: string, content: string) =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n${patchOf(content)}\n`;

async function pullRequest({
  finding = {},
  keys = ['openrouter'],
  reply = undefined as object | undefined,
  ...state
} = {}) {
  const script = (request) =>
    reply ??
    (request.prompt.includes('"overall"') ? { text: review([{ ...FINDING, ...finding }]) } : usualReply(request));
  const box = await modelsBox({ keys, script, env: { AMICUS_LEG_RETRIES: '0' } });
  const github = await gitHubStandIn({ diff: added('total.js', MATERIAL), ...state });
  onTestFinished(() => void github.close());
  const event = { pull_request: { number: 7, head: { sha: HEAD_SHA } } };
  const act = (inputs: Record<string, string> = {}) =>
    runAction(box, github.url, event, { models: 'gpt, gemini, deepseek', ...inputs });
  return { ...box, github, act };
}

test('a blocker rejects the pull request, with an annotation, a summary, a comment and SARIF', async () => {
  const { act, github, calls } = await pullRequest({ finding: { severity: 'blocker' } });
  const { code, log, outputs, summary } = await act();
  expect([code, outputs.outcome, outputs.verdict], log).toEqual([3, 'rejected', 'Fix these first']);
  expect(log).toMatch(/^::error .*file=total\.js,line=2.*::The sum starts undefined/m);
  expect(summary).toContain(FINDING.claim);
  expect(github.comments).toMatchObject([{ body: expect.stringContaining(MARKER) }]);
  const sarif = JSON.parse(gunzipSync(Buffer.from(github.sarifs[0].sarif, 'base64')).toString());
  expect(sarif.runs[0].results[0].locations[0].physicalLocation.region.startLine).toBe(2);
  expect([join(outputs.run_dir, 'report.html'), outputs.sarif_file].every(existsSync)).toBe(true);
  expect(JSON.stringify(calls)).not.toContain(TOKEN);
  expect(JSON.stringify(github.requests)).not.toContain(keyOf('openrouter'));
});

test("a later run updates the action's own comment, on any page, and never a person's", async () => {
  const person = { login: 'someone', type: 'User' };
  const comments = Array.from({ length: 120 }, (_, at) => ({ id: at + 1, body: `${MARKER} mine`, user: person }));
  const { act, github } = await pullRequest({ comments });
  expect((await act()).outputs.outcome).toBe('passed');
  expect((await act({ fail_on: 'MAJOR' })).code).toBe(3);
  expect(github.comments.filter(({ body }) => !body.endsWith('mine'))).toMatchObject([
    { id: 121, body: expect.stringContaining('rejected') },
  ]);
});

test.each([
  ['no key', { keys: [] }, 'No provider key is set'],
  ['a newer push', { headSha: 'f'.repeat(40) }, 'A newer push'],
  ['only a credential file', { diff: added('.env', 'PASSWORD=hunter2hunter2') }, 'Nothing to review'],
])('with %s it skips, and says why', async (_, setting, reason) => {
  const { act, calls } = await pullRequest(setting);
  const { code, outputs, summary } = await act();
  expect([code, outputs.outcome, calls]).toEqual([0, 'skipped', []]);
  expect(summary).toContain(reason);
});

test.each([
  ['models that all fail', { reply: { status: 402 } }, {}, '402'],
  ['a bad input', {}, { max_cost: '$2' }, 'max_cost'],
  ['no diff from GitHub', { refuse: (request) => (request === 'GET /pulls/7' ? 403 : undefined) }, {}, '403'],
])('%s ends as could-not-run, not as rejected', async (_, setting, inputs, cause) => {
  const { code, outputs, log } = await (await pullRequest(setting)).act({ fail_on: 'none', ...inputs });
  expect([code, outputs.outcome]).toEqual([1, 'could-not-run']);
  expect(log).toContain(cause);
});

test('a diff that is too large for GitHub is read file by file, and what is missing keeps it from passing', async () => {
  const files = [{ filename: 'total.js', status: 'added', changes: 5, patch: patchOf(MATERIAL) }];
  const { act, github } = await pullRequest({ diff: null, files });
  expect((await act()).log).toContain('file=total.js,line=2');
  github.changedFiles = 4000;
  expect(await act()).toMatchObject({ code: 2, outputs: { outcome: 'inconclusive' } });
});

test.each([
  [{ filename: 'big.js', status: 'modified', changes: 0 }, 'inconclusive'],
  [{ filename: 'big.js', status: 'modified', changes: 9000 }, 'inconclusive'],
  [{ filename: 'logo.png', status: 'added', changes: 0 }, 'passed'],
  [{ filename: '__init__.py', status: 'added', changes: 0, sha: 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391' }, 'passed'],
  [{ filename: 'new.js', previous_filename: 'old.js', status: 'renamed', changes: 0, sha: 'a1' }, 'passed'],
  [{ filename: 'new.js', previous_filename: 'old.js', status: 'renamed', changes: 0, sha: 'b2' }, 'inconclusive'],
  [{ filename: 'old.js', status: 'changed', changes: 0, sha: 'a1' }, 'passed'],
])('a file with no patch from GitHub, %j, ends as %s', async (file, outcome) => {
  const files = [{ filename: 'total.js', status: 'added', changes: 5, patch: patchOf(MATERIAL) }, file];
  const { act } = await pullRequest({ diff: null, files, tree: [{ path: 'old.js', mode: '100644', sha: 'a1' }] });
  expect((await act()).outputs.outcome).toBe(outcome);
});

test('a refused comment or upload is a warning', async () => {
  const { act } = await pullRequest({ refuse: (request) => (request.startsWith('POST') ? 403 : undefined) });
  const { code, log } = await act();
  expect([code, log.match(/^::warning title=The .* not/gm)?.length]).toEqual([0, 2]);
});

test('text from a model issues no workflow command, loads no image and mentions nobody', async () => {
  const claim = 'Bad\n::add-mask::x\n##[error]y ![p](https://evil.example/p.png) <img src=x> @octocat \u001b[31m';
  const { act, github } = await pullRequest({ finding: { claim, rationale: claim } });
  const { log, summary } = await act();
  expect(log).not.toMatch(/^\s*::add-mask|##\[/m);
  for (const output of [log, summary]) expect(output).not.toContain('\u001b');
  for (const markdown of [summary, github.comments[0].body]) {
    expect(markdown).toContain('add-mask');
    expect(markdown.replace(/`[^`]*`/g, '')).not.toMatch(/(?<!\\)(!\[p|<img)|@octocat/);
  }
});

test('action.yml hands over each input through the environment, and puts none in a script', () => {
  const { inputs, runs } = parse(readFileSync(join(REPOSITORY, 'action.yml'), 'utf8'));
  const { env } = runs.steps.find((step) => step.run?.includes('action.js'));
  for (const name of Object.keys(inputs)) expect(env[`INPUT_${name.toUpperCase()}`]).toContain(`inputs.${name}`);
  for (const { run = '' } of runs.steps) expect(run).not.toContain('${{');
});

test('the example workflow runs again when the base branch changes, and an edit cancels no paid review', () => {
  const { on, concurrency } = parse(readFileSync(join(REPOSITORY, 'examples/workflows/council-review.yml'), 'utf8'));
  expect(on.pull_request.types).toContain('edited');
  expect(concurrency['cancel-in-progress']).toContain("github.event.action != 'edited'");
});

test('a run whose commit is replaced while it reviews leaves the comment alone', async () => {
  const { act, github } = await pullRequest();
  let looks = 0;
  github.refuse = (request) =>
    void (request === 'GET /pulls/7' && ++looks === 2 && queueMicrotask(() => (github.headSha = 'fffffff')));
  const { outputs, log } = await act();
  expect([outputs.outcome, github.comments, github.sarifs]).toEqual(['passed', [], []]);
  expect(log).toContain('A newer push');
});

test('a place that no quote bears out is not uploaded', async () => {
  const { act, github } = await pullRequest({ finding: { quote: undefined, location: 'nowhere/fake.js:900' } });
  expect((await act()).log).toContain('At nowhere/fake.js:900');
  expect(JSON.parse(gunzipSync(Buffer.from(github.sarifs[0].sarif, 'base64')).toString()).runs[0].results).toEqual([]);
});

test.each([
  [{ reply: { status: 401 } }, {}, /Check the secret that holds openrouter's key.*Then run the job again/],
  [{}, { max_cost: '0.0001' }, /Raise max_cost/],
  [{}, { chair: 'gpt' }, /leave out chair/],
  [
    { diff: added('total.js', MATERIAL) + added('big.js', 'run();\n'.repeat(500)) },
    { diff_cap_bytes: '900' },
    /raise diff\\?_cap\\?_bytes/,
  ],
])('advice names inputs and secrets, and no command (%#)', async (state, inputs, advice) => {
  const { log, summary } = await (await pullRequest(state)).act(inputs);
  expect(log).toMatch(advice);
  expect(log + summary).not.toMatch(/amicus (key|council)|--(max|chair)/);
});
