import { describe, expect, test } from 'vitest';
import { FINDING, scriptedCouncil } from '../support/council.ts';
import { restore } from './support.ts';

const restored = async () => restore('0.1.0', await scriptedCouncil());

describe('the files of 0.1.0', () => {
  test('the config, key, pack, template and ledgers open', async () => {
    const box = await restored();
    expect((await box.run(['key'])).stdout).toContain('wxyz');
    expect((await box.json('spend')).total).toMatchObject({ runs: 16, unpricedRows: 0 });
    expect((await box.json('council', 'stats')).models).toHaveLength(3);
    const run = await box.json('council', 'run', '--prompt-file', 'brief.md', '--pack', 'usual');
    expect(run).toMatchObject({ status: 'complete', bench: ['a', 'b', 'c'], chair: 'boss', options: { maxCost: 1 } });
    expect(box.provider.requests[0].prompt).toContain('Review this:');
  });

  test('the session and the fanout are read, and the session goes on', async () => {
    const box = await restored();
    expect(await box.json('read', 'solo')).toMatchObject({ status: 'complete', summary: 'The answer of a.' });
    expect(await box.json('read', 'fan')).toMatchObject({ counts: { total: 2, complete: 2 } });
    expect(await box.json('continue', 'solo', '--no-ui', '--prompt', 'More')).toMatchObject({ tag: 'old' });
    expect(box.provider.requests[0].prompt).toContain('Why is the total NaN?');
    expect(await box.json('resume', 'solo', '--no-ui')).toMatchObject({ status: 'complete' });
  });

  test('the finished council is read, reported and decided, with no call', async () => {
    const box = await restored();
    expect(await box.json('council', 'resume', 'done')).toMatchObject({ status: 'complete' });
    expect((await box.run(['watch', 'done'])).stdout).toContain('[run-terminal]');
    expect((await box.run(['council', 'report', 'council-done/verdict.json'])).stdout).toContain(FINDING.claim);
    box.write('decisions.json', [{ id: 'A1', decision: 'accepted' }]);
    const verdict = await box.json('council', 'verdict', 'council-done/tally.json', '--decisions', 'decisions.json');
    expect([verdict.overallVerdict, verdict.findings[0].decision]).toEqual(['Fix these first', 'accepted']);
    expect(box.provider.requests).toEqual([]);
  });

  test('the killed council resumes with only the calls that it lacks', async () => {
    const box = await restored();
    expect(await box.json('status', 'cut')).toMatchObject({ status: 'error' });
    expect(await box.json('council', 'resume', 'cut')).toMatchObject({ overallVerdict: 'Fix these first' });
    expect(box.legsCalled()).toEqual(['cut-s2-3', 'cut-ch1-1']);
  });
});
