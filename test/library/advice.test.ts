import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, expect, test, vi } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

test("a run's advice names the library's options and functions, and no flag or command", async () => {
  const box = sandbox();
  vi.stubEnv('AMICUS_CONFIG_DIR', box.configDir);
  const { runCouncil } = await import(pathToFileURL(join(import.meta.dirname, '../../dist/index.mjs')).href);
  const silent = { generate: () => new Promise(() => {}), price: { input: 1e-6, output: 1e-6 } };
  const council = {
    project: box.project,
    prompt: 'Review this.',
    models: ['a', 'b'],
    customModels: { a: silent, b: silent },
  };

  const timedOut = await runCouncil({ ...council, runId: 'slow', timeoutMinutes: 0.001 });
  expect(timedOut.error.hint).toMatch(/^Allow more time with timeoutMinutes\. .*: resumeCouncil\(\{ run: 'slow' \}\)$/);
  const refused = await runCouncil({ ...council, runId: 'poor', maxCost: 1e-6, costGate: false });
  expect(refused.error.hint).toContain("resumeCouncil({ run: 'poor', maxCost: ");
  expect(JSON.stringify([timedOut, refused])).not.toMatch(/ --[a-z]|amicus council/);
});
