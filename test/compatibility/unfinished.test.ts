// fixtures/unfinished holds councils that a released version left unfinished on scripted replies, as a map of path to text.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { channelsOf } from '../council/support.ts';
import { scriptedCouncil } from '../support/council.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const FILES = JSON.parse(readFileSync(join(REPOSITORY, 'test', 'fixtures', 'unfinished', '0.1.0.json'), 'utf8'));

async function resumed(id: string, ...flags: string[]) {
  const box = await scriptedCouncil();
  for (const [path, text] of Object.entries<string>(FILES)) {
    // The address in the journal leads nowhere, so every call also shows that a resume routes by today's config.
    const stored = text.replaceAll('<provider>', `${box.provider.baseURL}/moved`);
    box.write(path, stored.replaceAll('<project>', box.project.replaceAll('\\', '/')));
  }
  const run = (await box.run(['council', 'resume', `council-${id}`, '--json', ...flags])).json();
  const called = box.provider.requests.map(({ legId }) => legId.slice(id.length + 1)).sort();
  return { box, run, called, verdict: box.readJson(`council-${id}`, 'verdict.json') };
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

test('answers from before a resume are used even when its deadline has already passed', async () => {
  const { verdict } = await resumed('chair', '--deadline', '0.00001');
  expect(verdict).toMatchObject({ synthesis: 'The sum must start at zero.', ranked: true });
});

test('a council that ended with no judge and no chair is completed from its reviews', async () => {
  const { run, called } = await resumed('partial');
  expect(called).toEqual(['ch1-1', 's2r1-1', 's2r1-2', 's2r1-3']);
  expect(run).toMatchObject({ status: 'complete', overallVerdict: 'Fix these first' });
});
