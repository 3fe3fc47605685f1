// The chat on a pseudo-terminal, which util-linux's `script` provides.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { call, inOrder, node, scripted } from './support.ts';

const hasScript = `${spawnSync('script', ['--version']).stdout}`.includes('util-linux');
if (!hasScript) process.stderr.write('Skipped: the chat in a terminal needs the command "script" of util-linux.\n');

async function chat(...replies: object[]) {
  const box = await scripted(inOrder(...replies));
  box.write('notes.txt', 'one\n');
  const command = node(`"${CLI}"`, 'start --chat terminal --no-context --no-mcp --prompt Hello');
  const child = spawn('script', ['-qefc', command, '/dev/null'], { cwd: box.project, env: box.env });
  onTestFinished(() => void child.kill('SIGKILL'));
  let unread = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (unread += text));
  /** Waits for output that matches, and then forgets all that has come. */
  async function see(pattern: RegExp) {
    await expect.poll(() => stripVTControlCharacters(unread), { timeout: 60_000 }).toMatch(pattern);
    unread = '';
  }
  return { ...box, see, type: (keys: string) => child.stdin.write(keys), closed: once(child, 'close') };
}

describe.skipIf(!hasScript)('the chat in a terminal', () => {
  test('asks again when the file was saved meanwhile, and tells a failed command from a refused one', async () => {
    const write = call('write', { path: 'notes.txt', content: 'new\n' });
    const box = await chat(write, call('shell', { command: 'exit 1' }), call('shell', { command: 'exit 2' }), {
      text: 'Done.',
    });
    await box.see(/-one.*Allow\?/s);
    box.write('notes.txt', 'one\nmine\n');
    box.type('y\r');
    await box.see(/changed while you were being asked.*-mine.*Allow\?/s);
    expect(box.read('notes.txt')).toBe('one\nmine\n');
    box.type('y\r');
    await box.see(/exit 1.*Allow\?/s);
    expect(box.read('notes.txt')).toBe('new\n');
    box.type('y\r');
    await box.see(/shell: ran, exit code 1.*exit 2.*Allow\?/s);
    box.type('n\r');
    await box.see(/shell: refused\s.*Done\..*> /s);
    box.type('/fold\r');
    expect(await box.closed).toEqual([0, null]);
  });

  test('holds a message that is entered during a turn, and Esc stops the turn and keeps its reply', async () => {
    const box = await chat({ text: 'First half', end: 'hang' }, { text: 'Second reply.', finish: 'length' });
    await box.see(/First half/);
    box.type('Try again\r');
    await box.see(/sent when this turn is over/);
    expect(box.requests).toHaveLength(1);
    box.type('\x1b');
    await box.see(/\[This reply was cut off\.\].*You stopped this turn.*Second reply\..*cut off at the output limit/s);
    expect(box.requests[1].prompt).toMatch(/First half.*Try again/s);
  });

  test('marks a reply that broke off, before the one that takes its place', async () => {
    const box = await chat({ text: 'First half', end: 'drop' }, { text: 'The whole.' });
    await box.see(/First half\s+\[This reply broke off\.\]\s+The whole\.\s+> /);
  });
});
