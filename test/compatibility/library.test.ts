import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scriptedCouncil } from '../support/council.ts';
import { REPOSITORY } from '../support/sandbox.ts';

test('a program drives every export of the built library, which prints nothing and lets the process end', async () => {
  const box = await scriptedCouncil();
  const program = `
    import { readFileSync } from 'node:fs';
    import * as amicus from '${pathToFileURL(join(REPOSITORY, 'dist', 'index.mjs'))}';
    const models = ['a', 'b'];
    const stop = new AbortController();
    const onEvent = ({ event, stage }) => event === 'stage-started' && stage === 'stage2' && stop.abort();
    const aborted = await amicus.runCouncil({ promptFile: 'brief.md', models, runId: 'r', signal: stop.signal, onEvent });
    const resumed = await amicus.resumeCouncil({ run: 'r' });
    const review = await amicus.runReview({ paths: ['brief.md'], models });
    const notices = [];
    const careless = { onEvent: async () => null.x, onNotice: (text) => notices.push(text).x.y };
    const wave = await amicus.runFanout({ prompt: 'Hi', models, includeContext: false, ...careless });
    const unknown = await amicus.runCouncil({ promptFile: 'brief.md', models, maxcost: 1 }).catch((error) => error);
    const refusal = await amicus.runCouncil({ promptFile: 'brief.md', models: ['a'] }).catch((error) => error);
    console.log(JSON.stringify({
      exports: Object.keys(amicus),
      told: [...notices, unknown.hint],
      statuses: [aborted, resumed, review, wave].map(({ status }) => status),
      issues: amicus.tally(JSON.parse(readFileSync('council-r/tally-input.json', 'utf8'))).issues.length,
      refusal: refusal instanceof amicus.AmicusError && refusal.code,
    }));`;
  const options = { cwd: box.project, env: box.env };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [box.write('main.mjs', program)], options);
  expect([JSON.parse(stdout), stderr]).toEqual([
    {
      exports: [
        'AmicusError',
        'applyFixes',
        'askCouncil',
        'decide',
        'estimateCouncil',
        'estimateReview',
        'proveIssues',
        'renderReport',
        'resumeCouncil',
        'runCouncil',
        'runFanout',
        'runReview',
        'tally',
      ],
      statuses: ['aborted', 'complete', 'complete', 'complete'],
      told: [expect.stringContaining('a callback threw'), 'Did you mean maxCost?'],
      issues: 1,
      refusal: 'BAD_ARGS',
    },
    '',
  ]);
});
