import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../mcp/support.ts';
import { describeInBrowser, expectAccessible, openPage } from '../support/browser.ts';
import { realSandbox } from '../support/find-sandbox.ts';
import { REPOSITORY, until } from '../support/sandbox.ts';
import { buggyProject, REAL_TEST, script } from './support.ts';

test.skipIf(!realSandbox)('an agent proves a review over MCP, and reads the script and its output', async () => {
  const box = await buggyProject(() => script(REAL_TEST));
  await box.review();
  const mcp = await connect(box);
  expect(await mcp.json('prove', { runId: 'r', issues: ['issue-1'] })).toMatchObject({ runId: 'r', status: 'running' });
  await mcp.wait('r');
  expect(await mcp.text('read', { taskId: 'r' })).toMatch(
    /Reproduced\..*not that it was unintended.*total\(\[1, 2\]\).*NaN == 3/s,
  );
  expect((await mcp.json('prove', { runId: 'r' })).message).toContain('Nothing is left');
});

test.skipIf(!realSandbox)('a program proves a review, and the next review keeps the proof without a call', async () => {
  const box = await buggyProject(() => script(REAL_TEST), { vote: () => 'dispute' });
  const program = `
    import { proveIssues, runReview } from '${pathToFileURL(join(REPOSITORY, 'dist', 'index.mjs'))}';
    const reviewed = await runReview({ models: ['a', 'b'], runId: 'r', failOn: 'major' });
    const proved = await proveIssues({ run: 'r' });
    const again = await runReview({ models: ['a', 'b'], failOn: 'major', prove: true });
    console.log(JSON.stringify([reviewed, proved, again].map(({ exitCode, verdict }) => [exitCode, verdict.issues[0].proof?.runId])));`;
  const options = { cwd: box.project, env: box.env };
  const { stdout } = await promisify(execFile)(process.execPath, [box.write('../main.mjs', program)], options);
  expect([JSON.parse(stdout).slice(1), JSON.parse(stdout)[0][1], box.provers().length]).toEqual([
    [
      [3, 'r'],
      [3, 'r'],
    ],
    null,
    1,
  ]);
});

describeInBrowser('proofs on a page', () => {
  test.skipIf(!realSandbox)('the report and the Workspace show a script and its output as text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const box = await buggyProject(() => script(`console.log('${markup}');\n${REAL_TEST}`));
    await box.review('--prove');
    const { child, output } = box.start(['watch', '--ui', 'r'], { env: { BROWSER: 'none' } });
    onTestFinished(() => void child.kill('SIGKILL'));
    const workspace = await until(() => /http:\/\/127\.0\.0\.1:\d+\/\S+/.exec(output.stdout + output.stderr)?.[0]);
    for (const url of [pathToFileURL(box.path('council-r', 'report.html')).href, workspace]) {
      const page = await openPage(url);
      const text = await page.locator('#issue-1 .proof').innerText();
      for (const part of ['not that it was unintended', '$ node test/proof.js', markup, 'NaN == 3'])
        expect(text).toContain(part);
      await expectAccessible(page);
    }
  });
});
