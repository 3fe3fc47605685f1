// The package as users get it. The git URL gives the last commit, and the tarball the working tree.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../mcp/support.ts';
import { MATERIAL, scriptedCouncil, usualReply } from '../support/council.ts';
import { REPOSITORY, until } from '../support/sandbox.ts';
import { install } from './support/programs.ts';

const TYPED_PROGRAM = `
import { type CouncilRun, runCouncil, runFanout, tally } from 'amicus-council';
export const run: CouncilRun = await runCouncil({ promptFile: 'brief.md', models: ['a', 'b'] });
export const answer: string | null | undefined = (await runFanout({ prompt: 'Hi', models: ['a'] })).legs[0]?.summary;
// @ts-expect-error The types would be worth nothing if they had fallen back to any.
export const gate: number = tally({}).gate.status;
`;

function packed(directory: string) {
  install('npm', ['pack', REPOSITORY, '--pack-destination', directory]);
  return join(directory, readdirSync(directory).find((name) => name.endsWith('.tgz')) ?? '');
}

test.each([
  ['a tarball', packed],
  ['a git URL', () => `git+${pathToFileURL(REPOSITORY).href.replace(/\/$/, '')}`],
])('installed from %s, it runs a council, the MCP server and the Workspace, and has types', async (_, source) => {
  const box = await scriptedCouncil();
  box.write('package.json', { private: true, type: 'module' });
  install('npm', ['install', '--prefix', box.project, source(box.root)]);
  const options = { cwd: box.project, env: box.env };
  const run = (command: string, ...args: string[]) => promisify(execFile)(command, args, options);
  const [amicus, am] = ['amicus', 'am'].map((name) => box.path('node_modules', '.bin', name));

  expect((await run(am, 'demo')).stdout).toContain('SQL injection');
  expect(JSON.parse((await run(amicus, ...box.args('--json'))).stdout).status).toBe('complete');

  const mcp = await connect(box, amicus);
  const { runId } = await mcp.json('council_run', { briefingFile: 'brief.md', models: ['a', 'b'] });
  expect(await mcp.wait(runId)).toMatchObject({ status: 'complete' });

  const workspace = spawn(amicus, ['watch', '--ui'], options);
  onTestFinished(() => void workspace.kill());
  let printed = '';
  for (const stream of [workspace.stdout, workspace.stderr]) stream.on('data', (text) => (printed += text));
  const url = await until(() => /http:\S+/.exec(printed)?.[0], 'its address');
  const script = /<script[^>]* src="(.*?)"/.exec(await (await fetch(url)).text())?.[1] ?? 'no-script';
  expect(await (await fetch(new URL(script, url))).text()).toContain('Street-cred');

  box.write('main.ts', TYPED_PROGRAM);
  const strict = ['--noEmit', '--strict', '--skipLibCheck', 'false', '--module', 'nodenext', '--target', 'es2023'];
  await run(join(REPOSITORY, 'node_modules', '.bin', 'tsc'), ...strict, 'main.ts').catch(({ stdout }) => {
    throw new Error(stdout);
  });
});

const TYPED_EVENTS = `
import { type RunEvent, runReview } from 'amicus-council';
import { machines } from 'amicus-council/machines';
export const first: string = machines.leg.id;
export const review = () => runReview({
  onEvent(event) {
    if (event.event === 'leg-terminal') event.legId.concat(event.model, event.status);
    if (event.machine === 'stage') event.stage.trim();
    // @ts-expect-error Only some events are sure to have a model.
    if (event.event === 'wave-terminal') event.model.trim();
    // @ts-expect-error No event has this name.
    if (event.event === 'leg-termnal') return;
  },
});
export const real: RunEvent[] =`;

/** A Chat Completions server that does not stream, with scripted replies. Resolves to its origin. */
async function plainServer() {
  const server = createServer(async (request, response) => {
    const { model, messages } = (await json(request)) as any;
    const { text } = usualReply({ model, prompt: messages.map(({ content }) => content).join('\n') });
    response.end(JSON.stringify({ choices: [{ message: { content: text } }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as any).port}`;
}

test('the examples of docs/library.md type-check and run from the tarball, and real events fit their type', async () => {
  const box = await scriptedCouncil(({ legId }) => (legId === 'r-s1-2' ? { status: 500 } : undefined), {
    env: { AMICUS_LEG_RETRIES: '1' },
  });
  box.write('package.json', { private: true, type: 'module' });
  install('npm', ['install', '--prefix', box.project, packed(box.root), 'xstate@5']);
  const run = (command: string, args: string[], cwd = box.project) =>
    promisify(execFile)(command, args, { cwd, env: box.env }).catch(({ stdout, stderr }) => {
      throw new Error(stdout + stderr);
    });
  const page = readFileSync(join(REPOSITORY, 'docs', 'library.md'), 'utf8');
  const blocks = [...page.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
  const [example, printed] = blocks;
  expect(example.trimEnd().split('\n').length).toBeLessThanOrEqual(20);

  await box.council('--debate');
  await box.run(['fanout', '--models', 'a', '--prompt', 'Hi', '--wave-id', 'w']);
  const events = [...box.runFile('events.jsonl'), ...box.readLines(box.sessionPath('w', 'events.jsonl'))];
  box.write('events.ts', `${TYPED_EVENTS} ${JSON.stringify(events, null, 1)};`);
  box.write('example.ts', example.replace('http://localhost:11434', await plainServer()));
  const strict = ['--strict', '--noUncheckedIndexedAccess', '--module', 'nodenext', '--target', 'es2023'];
  await run(join(REPOSITORY, 'node_modules', '.bin', 'tsc'), [...strict, 'example.ts', 'events.ts']);

  box.write('change/total.js', MATERIAL);
  await run('git', ['init'], box.path('change'));
  expect((await run(process.execPath, [box.path('example.js')], box.path('change'))).stdout).toBe(printed);
  expect((await run(process.execPath, [box.write('testing.js', blocks.at(-1))])).stdout).toBe('partial 2\n');

  const drawing = `
    import { toDirectedGraph } from 'xstate/graph';
    import { machines } from 'amicus-council/machines';
    console.log(toDirectedGraph(machines.leg.root).children.map(({ id }) => id).join());`;
  expect((await run(process.execPath, [box.write('draw.js', drawing)])).stdout).toContain('leg.calling');
});
