import { createHash } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BUGGY, NAN } from '../proof/support.ts';
import { repository, source } from '../review/repository.ts';
import { review, scriptedCouncil } from '../support/council.ts';
import { restore } from './support.ts';

/** Memory files are named by this hash, so it is a part of the format. */
const keyOf = (...values: string[]) => createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 32);

/** The project as it was: total.js is uncommitted, and `large` took two parts. Its seats now find nothing. */
async function restored() {
  const council = await scriptedCouncil(({ role }) => (role === 'seat' ? { text: review([]) } : undefined));
  const box = repository(council, { 'large/one.js': source('one', 400), 'large/two.js': source('two', 400) });
  box.write('total.js', BUGGY);
  const stored = restore('0.2.0', box, { branch: keyOf(box.project, 'refs/heads/main'), tree: keyOf(box.project) });
  // A claim that was touched just now would mean a live process on another machine.
  for (const claim of ['.amicus/runs/council-halfway/claim-1', box.sessionPath('.claims', 'halfway.claim-1')])
    utimesSync(box.path(claim), 0, 0);
  return stored;
}

describe('the files of 0.2.0', () => {
  test('the runs and the ledgers open', async () => {
    const box = await restored();
    expect((await box.run(['list'])).stdout).toMatch(
      /halfway +error.*parts +complete.*Floats or cents\?.*proved +complete/s,
    );
    // The call that was in flight at the kill gets its row now.
    expect((await box.json('spend')).total.runs).toBe(28 + 1);
    expect((await box.run(['council', 'stats'])).stdout).toMatch(/lab\/a.*lab\/c/s);
    expect((await box.run(['council', 'report', '.amicus/runs/council-parts/verdict.json'])).stdout).toContain(
      '2 parts',
    );
    expect(box.provider.requests).toEqual([]);
  });

  test('a proof is shown, and its fix and its test are applied', async () => {
    const box = await restored();
    expect((await box.run(['read', 'proved'])).stdout).toMatch(/reproduced.*NaN == 3/s);
    expect((await box.run(['fix', 'proved', '--add-test'])).stdout).toContain('Proved: its script fails without');
    expect(box.read('total.js')).toContain('let sum = 0;');
    expect(box.read('test/proof.js')).toContain('total([1, 2])');
  });

  test('the next review remembers the open issue, its proof and the denial, and makes no call', async () => {
    const box = await restored();
    const { code } = await box.run(['review', '--pack', 'strict', '--run-id', 'next']);
    const { issues, findings } = box.readJson('.amicus/runs/council-next/verdict.json');
    expect(issues).toMatchObject([
      { state: 'open', proof: { status: 'reproduced', runId: 'proved' } },
      { state: 'dismissed', dismissal: { reason: 'Prices are whole cents' } },
    ]);
    expect([code, findings[0].claim, box.provider.requests]).toEqual([3, NAN.claim, []]);
    await box.run(['decide', 'proved', '2', 'clear']);
    expect(box.read('.amicus/dismissed.jsonl')).not.toContain('whole cents');
  });

  test('the answer to a question is read and followed up', async () => {
    const box = await restored();
    expect((await box.run(['read', 'asked'])).stdout).toMatch(/Use cents\..*Converged/s);
    expect((await box.run(['ask', '--about', 'asked', '--model', 'a', 'Why?'])).code).toBe(0);
    expect(box.provider.requests[0].prompt).toMatch(/Floats or cents\?.*Use cents\./s);
  });

  test('the review that was killed in its second part resumes with only the calls that it lacks', async () => {
    const box = await restored();
    const run = await box.json('council', 'resume', 'halfway');
    expect(run).toMatchObject({ status: 'complete', parts: [{ status: 'reviewed' }, { status: 'reviewed' }] });
    expect(box.legsCalled()).toEqual(['halfway-part2-s2-2', 'halfway-ch1-1']);
  });
});
