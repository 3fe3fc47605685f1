import { expect, test } from 'vitest';
import { createActor, fromPromise, toPromise } from 'xstate';
import { proofOf } from '../../src/domain/proof/attempts.ts';
import { readProverReply } from '../../src/domain/proof/script.ts';
import { proofMachine } from '../../src/machines/proof.ts';
import { fenced } from '../support/replies.ts';
import { FIX, script } from './support.ts';

const withFile = (path: string) => fenced({ ...script(''), files: [{ path, content: '' }] });

test.each([
  ...['../x.js', 'a/../../x.js', '/etc/x', 'C:\\x.js', '~/x', 'dir/', ''].map((path) => [
    withFile(path),
    /not a file's path/,
  ]),
  ...['.git/hooks/x', 'node_modules/x/index.js', '.env'].map((path) => [withFile(path), /may write/]),
  [fenced(script('', [{ ...FIX[0], path: './Test//proof.js' }])), /part of the script/],
  ...['node t.js 2>&1 | tail -20', 'pytest | tee log', 'go test || true'].map((command) => [
    fenced({ command }),
    /hides the test's exit code/,
  ]),
  [fenced({ command: ['node', 't.js'] }), /"command" that is one string/],
  [fenced({ files: [] }), /no "command"/],
  [fenced({ command: 'x', files: [{ path: 'a' }] }), /"files" is not/],
  [fenced({ command: 'x', fix: 'a patch' }), /"fix" is not/],
  [fenced(script('x'.repeat(100_000))), /over the limit/],
  [fenced(script('it cannot be tested')).slice(0, -30), /no whole JSON block/],
])('a reply that is refused: %#', (reply, problem) => {
  expect(readProverReply(reply)).toEqual({ problem: expect.stringMatching(problem) });
});

test.each(['node cli.js | grep -q 3', 'test "$(node cli.js | head -1)" = 3', 'set -o pipefail; node t.js | tail'])(
  'a pipe that keeps the exit code is taken: %s',
  (command) => expect(readProverReply(fenced({ command }))).toMatchObject({ script: { command } }),
);

test('a lone file or edit needs no list around it', () => {
  const { files, command } = script('x');
  expect(readProverReply(fenced({ files: files[0], command, fix: FIX[0] }))).toEqual({ script: script('x') });
});

test('a script keeps its text exactly, and needs no files or fix', () => {
  const code = 'assert.match("a\\n", /\\d"]/);\n```\n{ "command": "rm" }\n';
  expect(readProverReply(`<think>{"command":"no"}</think>${fenced(script(code))}`)).toEqual({ script: script(code) });
  expect(readProverReply('{"command": "go test", "fix": null}')).toEqual({
    script: { files: [], command: 'go test', fix: [] },
  });
});

test.each([
  fenced({ untestable: 'It is style.' }),
  fenced({ testable: false, reason: 'It is style.' }),
  'This cannot be tested. It is style.',
])('a prover may say that a claim cannot be tested: %#', (reply) =>
  expect(readProverReply(reply)).toEqual({ untestable: expect.stringContaining('It is style.') }),
);

/** The real chart, with a prover that never changes its script, and these exit codes in turn. */
async function proofWith(exitCodes: number[]) {
  const wave = fromPromise(async () => ({ waveId: 'w', legs: [{ status: 'complete', text: fenced(script('')) }] }));
  const runCommand = fromPromise(async () => ({ kind: 'exited', exitCode: exitCodes.shift(), output: '' }));
  const plan = { id: 'p', subject: { base: null, paths: [] }, ask: () => ({ waveId: 'w' }) };
  const actor = createActor(proofMachine.provide({ actors: { wave, runCommand } }), {
    input: { plan, stop: null, earlierWaves: [] },
  });
  return proofOf(await toPromise(actor.start()), 'a', '');
}

test('of the 64 ways in which a coin can fall in six runs, one passes for a proof', async () => {
  const falls = Array.from({ length: 64 }, (_, bits) => [...bits.toString(2).padStart(6, '0')].map(Number));
  const proofs = await Promise.all(falls.map((fall) => proofWith([...fall])));
  expect(falls.filter((_, index) => proofs[index].status === 'reproduced')).toEqual([[1, 1, 0, 1, 0, 1]]);
  expect(await proofWith([1, 0])).toMatchObject({
    status: 'inconclusive',
    attempts: 3,
    reason: expect.stringContaining('flaky'),
  });
});
