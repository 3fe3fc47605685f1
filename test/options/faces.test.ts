// The option table, as each face offers it.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { commands } from '../../src/cli/commands/index.ts';
import { optionsFromFlags } from '../../src/cli/launch/options.ts';
import { optionsOn } from '../../src/domain/options/options.ts';
import { connect } from '../mcp/support.ts';
import { scriptedCouncil } from '../support/council.ts';
import { REPOSITORY } from '../support/sandbox.ts';

describe('the command line', () => {
  const review = commands.find(({ name }) => name === 'review') as any;
  const typed = (...words: string[]) =>
    optionsFromFlags(optionsOn('cli', 'review'), parseArguments(review, words) as any);

  test.each(['--max-cost=1', '--max-cost', '--max-cots=1', '--no-debate', '--cwd=x', '-h', '--'])(
    'does not take %s for a forgotten value',
    (next) => expect(() => typed('--focus', next, '1')).toThrow('--focus needs a value'),
  );

  test.each([
    [['--focus', '- fix this'], { focus: '- fix this' }],
    [['--focus', '--verbose is ignored'], { focus: '--verbose is ignored' }],
    [['--focus=--max-cost=1'], { focus: '--max-cost=1' }],
    [['--focus', 'races', '--focus', 'rounding'], { focus: 'races\n\nrounding' }],
    [['--max-cost', '5', '--max-cost=1', '--debate', '--no-debate'], { maxCost: 1, debate: false }],
    [['--fail-on', 'MAJOR', '--tools', 'Read', '--tools', 'grep'], { failOn: 'major', tools: ['read', 'grep'] }],
    [['--var', 'a=1,2', '--var', 'b==', 'src'], { vars: { a: '1,2', b: '=' }, paths: ['src'] }],
  ])('reads %j', (words, options) => expect(typed(...words)).toEqual({ paths: [], ...options }));

  test.each([
    [['--diff', 'a.diff', '--diff', 'b.diff'], '--diff was given twice'],
    [['--max-bytes', '1.5'], '--max-bytes cannot be 1.5'],
    [['--max-bytes', '10000001'], '--max-bytes cannot be 10000001'],
    [['--deadline', 'Infinity'], '--deadline cannot be Infinity'],
    [['--max-cost='], '--max-cost cannot be ""'],
  ])('refuses %j', (words, cause) => expect(() => typed(...words)).toThrow(cause));

  test('sends every prompt file, in order', async () => {
    const box = await scriptedCouncil();
    box.write('more.md', 'The second file.');
    expect((await box.council('--prompt-file', 'more.md')).code).toBe(0);
    expect(box.provider.requests[0].prompt).toContain(`${box.read('brief.md')}\n\nThe second file.`);
  });
});

test.each(['cli', 'mcp', 'library', 'config', 'action'] as const)('no two options share a name on %s', (face) => {
  const names = optionsOn(face).flatMap(({ name, cli }) => [name, ...(face === 'cli' ? (cli?.aliases ?? []) : [])]);
  expect(names).toEqual([...new Set(names)]);
});

test('the library checks each value before any call, and names options as it takes them', async () => {
  const box = await scriptedCouncil();
  const program = `
    import { runCouncil } from '${pathToFileURL(join(REPOSITORY, 'dist', 'index.mjs'))}';
    const changes = [{ gateway: 'opnrouter' }, { debate: 'false' }, { models: 'a,b' }, { timeoutMinutes: 0 },
      { onEvent: 'log' }, { council: 'budget' }, { models: null }];
    for (const change of changes) {
      const error = await runCouncil({ promptFile: 'brief.md', models: ['a', 'b'], ...change }).catch((error) => error);
      console.log(error.code, error.message, error.hint);
    }`;
  const options = { cwd: box.project, env: box.env };
  const { stdout } = await promisify(execFile)(process.execPath, [box.write('main.mjs', program)], options);
  expect(stdout.trim().split('\n')).toEqual([
    'BAD_ARGS gateway cannot be "opnrouter". Choose from: auto, direct, openrouter.',
    'BAD_ARGS debate cannot be "false". Give true or false.',
    'BAD_ARGS models cannot be "a,b". Give a list of strings.',
    'BAD_ARGS timeoutMinutes cannot be 0. Give a number above zero.',
    'BAD_ARGS onEvent is not a function. Give a function, or leave it out.',
    'BAD_ARGS Both models and council were given. Pass one of them.',
    'BAD_ARGS No models were named. Pass models: ["gemini","gpt","opus"], or a bench as in council: "budget".',
  ]);
  expect(box.provider.requests).toEqual([]);
});

test('MCP takes tools, deadline and maxBytes, and its errors name its own arguments', async () => {
  const box = await scriptedCouncil(undefined, { pricing: { prompt: 1e-5, completion: 1e-4 } });
  const mcp = await connect(box);
  const review = { paths: ['brief.md'], models: ['a', 'b'] };
  const refusal = async (tool: string, args: object) => {
    const { message, hint } = JSON.parse((await mcp.call(tool, args)).texts[0]).error;
    return `${message} ${hint}`;
  };
  expect(await refusal('review', review)).toMatch(/or pass noCostGate: true\.$/);
  expect(await refusal('review', { ...review, timeoutMinutes: 0 })).toMatch(/^timeoutMinutes cannot be 0/);
  expect(await refusal('start', { prompt: 'Hi', timeout: 0 })).toMatch(/^timeout cannot be 0/);
  expect(await refusal('review', { ...review, maxBytes: 20 })).toMatch(/^No file can be reviewed/);
  expect(await refusal('review', { diffFile: '.env' })).toMatch(/^diffFile .* credentials/);

  const { runId } = await mcp.json('review', { ...review, noCostGate: true, tools: ['read'], deadline: 5 });
  expect(await mcp.wait(runId)).toMatchObject({ status: 'complete' });
  expect(box.provider.requests[0].tools).toEqual(['read']);
  expect(await refusal('resume', { taskId: runId, fallback: true })).toMatch(/Leave out fallback\.$/);
});

test('a pack saved from a run keeps every option, and gives them to the next run', async () => {
  const box = await scriptedCouncil();
  const json = async (words: string) => (await box.run([...words.split(' '), '--json'])).json();
  const packFrom = async (id: string) => {
    await json(`pack save ${id} --from-run ${id}`);
    return (await json(`pack show ${id}`)).options;
  };
  const flags = '--fail-on minor --tools grep --deadline 9 --focus rounding --max-bytes 5000 --no-cost-gate --tag t';
  await json(`review brief.md --models a,b --run-id first --on-complete echo ${flags}`);
  expect(await packFrom('first')).toEqual({
    ...{ failOn: 'minor', tools: ['grep'], deadline: 9, focus: 'rounding', maxBytes: 5000, costGate: false, tag: 't' },
    ...{ timeout: 15, gateway: 'auto' },
  });
  box.provider.requests.length = 0;
  expect(await json('review brief.md --pack first --fresh')).toMatchObject({ exitCode: 3, tag: 't' });
  expect(box.provider.requests[0]).toMatchObject({ prompt: expect.stringContaining('rounding'), tools: ['grep'] });

  const ofSession = '--prompt Hi --no-context --summary-length brief --max-cost 2 --agent Plan';
  const kept = { noContext: true, summaryLength: 'brief', maxCost: 2, agent: 'Plan' };
  await json(`fanout --models a,b --wave-id wave ${ofSession}`);
  expect(await packFrom('wave')).toEqual(kept);
  await json(`start --model a --task-id solo --no-ui ${ofSession}`);
  expect(await packFrom('solo')).toEqual({ ...kept, noUi: true });
});
