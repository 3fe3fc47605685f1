// fixtures/unfinished holds councils that a released version left unfinished on scripted replies, as a map of path to text.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startScriptedProvider } from '../../src/scripted/provider.ts';
import { channelsOf } from '../council/support.ts';
import { scriptedCouncil } from '../support/council.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const FILES = JSON.parse(readFileSync(join(REPOSITORY, 'test', 'fixtures', 'unfinished', '0.1.0.json'), 'utf8'));

async function resumed(id: string) {
  const box = await scriptedCouncil();
  // The journal names an address that is no longer in the config. No call may go there.
  const former = await startScriptedProvider(() => ({ status: 500 }));
  onTestFinished(() => former.close());
  for (const [path, text] of Object.entries<string>(FILES)) {
    const stored = text.replaceAll('<provider>', former.baseURL);
    box.write(path, stored.replaceAll('<project>', box.project.replaceAll('\\', '/')));
  }
  const run = (await box.run(['council', 'resume', `council-${id}`, '--json'])).json();
  expect(former.requests).toEqual([]);
  const called = box.provider.requests.map(({ legId }) => legId.slice(id.length + 1)).sort();
  return { run, called };
}

test('a council killed in its second repair goes on from that repair', async () => {
  const { run, called } = await resumed('repair');
  expect(called).toEqual(['ch1-1', 'p2a2-1', 's2-1', 's2-2', 's2-3']);
  expect(run).toMatchObject({ status: 'complete', overallVerdict: 'Fix these first' });
});

test('a council killed at the chair asks only for the verdict line, and not the judge that it had dropped', async () => {
  const { run, called } = await resumed('chair');
  expect(called).toEqual(['ch4-1']);
  expect([run.overallVerdict, channelsOf(run)]).toEqual(['Fix these first', ['stage2-judge']]);
});

test('a council that ended with no judge and no chair is completed from its reviews', async () => {
  const { run, called } = await resumed('partial');
  expect(called).toEqual(['ch1-1', 's2r1-1', 's2r1-2', 's2r1-3']);
  expect(run).toMatchObject({ status: 'complete', overallVerdict: 'Fix these first' });
});
