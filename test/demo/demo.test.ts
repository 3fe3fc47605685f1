import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { SCRIPTED_WARNING } from '../../src/features/report/view/outcome.ts';
import { provide } from '../providers/support.ts';
import { realSandbox } from '../support/find-sandbox.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

describe('amicus demo', () => {
  it('says that it is scripted, in the terminal and in both reports, and leaves the home directory alone', async () => {
    const box = sandbox();
    const { code, stdout } = await box.run(['demo', '--run-id', 'first']);
    expect(code).toBe(0);
    for (const text of [stdout, box.read('council-first/report.html'), box.read('council-first/report.md')]) {
      expect(text).toContain(SCRIPTED_WARNING);
      expect(text).toContain('Fix these first');
      expect(text).toContain('examples/refunds.js:6');
    }
    expect(readdirSync(box.home)).toEqual([]);
  });

  it('merges repeats, finds each quote, and recommends neither the disputed finding nor the invented one', async () => {
    const box = sandbox();
    const run = (await box.run(['demo', '--json', '--out-dir', 'run'])).json();
    const verdict = box.readJson('run/verdict.json');
    expectValid('council-run', run);
    expectValid('council-verdict', verdict);
    expect(run).toMatchObject({ status: 'complete', scripted: true, usage: { cost: { amount: 0 } } });

    const issues = verdict.issues.map(({ findingIds, tier, evidence, recommended }: any) => [
      findingIds.join('+'),
      { tier, quote: evidence.line ?? evidence.status, recommended },
    ]);
    expect(Object.fromEntries(issues)).toEqual({
      'A1+B2+C3': { tier: 'Confirmed', quote: 6, recommended: true },
      B1: { tier: 'Confirmed', quote: 7, recommended: true },
      A3: { tier: 'Confirmed', quote: 11, recommended: true },
      'A2+C2': { tier: 'Confirmed', quote: 13, recommended: true },
      B3: { tier: 'Disputed', quote: 21, recommended: false },
      C1: { tier: 'Confirmed', quote: 'not-found', recommended: false },
    });
    const council = verdict.runStats.filter(({ role }: any) => role !== 'prover');
    expect(council.map(({ conformance }: any) => conformance)).toEqual(Array(7).fill('clean'));
  });

  it('proves one bug where there is a sandbox, and offers a fix that goes to a copy of the sample', async () => {
    const box = sandbox();
    expect((await box.run(['demo', '--run-id', 'd'])).stdout).toContain('amicus fix d --dry-run');
    const proofs = box.readJson('council-d/verdict.json').issues.flatMap(({ proof }: any) => proof ?? []);
    expect(proofs).toMatchObject(realSandbox ? [{ status: 'reproduced', fixProved: true }] : []);
    expect((await box.run(['fix', 'd'])).stdout).toContain(realSandbox ? 'Proved:' : 'Not proved:');
    expect(box.read('council-d/examples/refunds.js')).toContain('  await gateway.refund(');
    expect(existsSync(box.path('examples'))).toBe(false);
  });

  it("reads no config, and calls neither the user's provider nor their proxy", async () => {
    const { baseURL, requests } = await provide({ text: 'Not for the demo' });
    const env = { OPENROUTER_API_KEY: 'sk-or-test-0123456789', OPENROUTER_BASE_URL: baseURL, HTTP_PROXY: baseURL };
    const box = sandbox({ env });
    box.write(`${box.configDir}/config.json`, '{ broken');
    expect(await box.run(['demo', '--quiet'])).toMatchObject({ code: 0, stderr: '' });
    expect(requests).toEqual([]);
    expect(existsSync(`${box.configDir}/model-catalog.json`)).toBe(false);
  });
});
