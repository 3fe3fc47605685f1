import { expect, test } from 'vitest';
import { directoryToWrite, fileToSend } from '../../src/features/hosts/agent-paths.ts';
import { sandbox } from '../support/sandbox.ts';

test('a run whose run.json is damaged is still neither sent nor written over', () => {
  const { write, project } = sandbox();
  write('old/run.json', '{"type": "council-r');
  write('old/briefing-stage1.md', 'The material.');
  expect(() => directoryToWrite('old', project)).toThrow('existing run');
  expect(() => fileToSend('briefingFile', 'old/briefing-stage1.md', project)).toThrow('existing run');
});

test("a run.json of the user's own, comments and all, keeps no file beside it from being sent", () => {
  const { write, project } = sandbox();
  write('run.json', '// How to run it.\n{}');
  const briefing = write('brief.md', 'The material.');
  expect(fileToSend('briefingFile', 'brief.md', project)).toBe(briefing);
});

test.skipIf(process.platform === 'win32')('a device is no outDir', () => {
  expect(() => directoryToWrite('/dev/null', sandbox().project)).toThrow('is a file');
});
