import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type ModelsBox, modelsBox } from '../models/support.ts';
import { review, usualReply } from '../support/replies.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { gitHubStandIn } from './github-stand-in.ts';

export const TOKEN = 'made-up-github-token';

type Variables = Record<string, string>;
let started = 0;

/** Runs the built Action as a runner would. */
export async function runAction(
  box: ModelsBox,
  url: string,
  event: object,
  inputs: Variables,
  variables: Variables = {},
) {
  const given = Object.entries({ github_token: TOKEN, ...inputs });
  const [eventFile, output, summary] = ['event', 'output', 'summary'].map((name) => `${name}-${++started}`);
  const env = {
    ...{ ...box.env, ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])) },
    ...{ GITHUB_EVENT_PATH: box.write(eventFile, event), GITHUB_API_URL: url, GITHUB_REPOSITORY: 'acme/shop' },
    ...{ GITHUB_OUTPUT: box.write(output, ''), GITHUB_STEP_SUMMARY: box.write(summary, '') },
    ...{ RUNNER_TEMP: box.root, ...variables },
  };
  const child = spawn(process.execPath, [join(REPOSITORY, 'dist', 'action.js')], { cwd: box.project, env });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const outputs = Object.fromEntries([...box.read(output).matchAll(/^(\w+)=(.*)$/gm)].map((m) => m.slice(1)));
  return { code, log: stdout + stderr, outputs, summary: box.read(summary) };
}

export const SUM_BUG = {
  severity: 'blocker',
  claim: 'The sum starts undefined, so the total is NaN',
  location: 'total.js:2',
  rationale: 'Adding a number to undefined gives NaN.',
  quote: 'let sum;',
  suggestion: 'let sum = 0;',
};
export const RATE_BUG = {
  severity: 'blocker',
  claim: 'The tax rate is a percentage but is applied as a fraction',
  location: 'tax.js:2',
  rationale: 'A rate of 20 multiplies the amount by 21.',
  quote: 'return amount * (1 + rate);',
};
export const TAX = 'function withTax(amount, rate) {\n  return amount * (1 + rate);\n}\n';

/** A pull request whose scripted seats report each of `findings` whenever they are shown its quote as a new line. */
export async function reviewedPull(findings: any[] = [SUM_BUG, RATE_BUG], state: object = {}) {
  const script = (request) => {
    if (!request.prompt.includes('"overall"')) return usualReply(request);
    const added = request.prompt.match(/^\+\d+\|.*/gm) ?? [];
    const seen = findings.filter(
      ({ quote, isAlwaysSeen = !quote }) => isAlwaysSeen || added.some((line) => line.includes(quote)),
    );
    return { text: review(seen.map(({ isAlwaysSeen, ...finding }, at) => ({ id: at + 1, ...finding }))) };
  };
  const env = { AMICUS_LEG_RETRIES: '0', PATH: process.env.PATH ?? '' };
  const box = await modelsBox({ keys: ['openrouter'], script, env });
  const github = await gitHubStandIn(state);
  onTestFinished(() => void github.close());
  const pull = () => ({ number: 7, head: { sha: github.headSha } });

  /** The review job, in a new workflow run, or in one that is run again. */
  async function check(inputs: Variables = {}, variables: Variables = {}, runId = github.runs.length + 1) {
    const run = { id: runId, workflow_id: 1, head_sha: github.headSha, event: 'pull_request' };
    github.runs[runId - 1] = { ...run, status: 'in_progress', conclusion: null };
    const job = { GITHUB_WORKFLOW: 'Council review', GITHUB_JOB: 'review', GITHUB_RUN_ID: `${runId}`, ...variables };
    const before = box.calls.length;
    const result = await runAction(box, github.url, { pull_request: pull() }, { models: 'gpt,gemini', ...inputs }, job);
    github.runs[runId - 1] = { ...run, status: 'completed', conclusion: result.code === 0 ? 'success' : 'failure' };
    return { ...result, prompts: box.calls.slice(before).map(({ prompt }) => prompt) };
  }

  /** The deny job, which has no key and no inputs. */
  function onComment(comment: any) {
    const about = comment.path ? { pull_request: pull() } : { issue: { number: 7, pull_request: {} } };
    const job = { GITHUB_WORKFLOW: 'Council denial', GITHUB_JOB: 'deny', OPENROUTER_API_KEY: '' };
    return runAction(box, github.url, { ...about, comment }, {}, job);
  }

  const summaries = () => github.comments.filter(({ user }) => user === github.user).map(({ body }) => body);
  return { box, github, check, onComment, summaries };
}
