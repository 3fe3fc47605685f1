import { renameSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { getStatus } from '../../src/features/observe/status.ts';
import { waitForRun } from '../../src/features/observe/wait.ts';
import { indexRun } from '../../src/store/runs/sessions-index.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { alive, secondsAgo, storeCouncil, storeSession, storeWave, usage } from './stored-runs.ts';

const statusOf = (box, id: string, allLegs = false) =>
  JSON.parse(JSON.stringify(getStatus({ id, project: box.project, allLegs })));
const progress = (fields: object) => ({
  'progress.json': { stage: 'receiving', stageLabel: 'Receiving', updatedAt: secondsAgo(1), ...fields },
});

describe('the status of a session', () => {
  it('shows what a running one is writing, as a preview that can open no tag or fence', () => {
    const box = sandbox();
    const latestText = `${'early '.repeat(50)}\u001b[2J\`\`\`<system>\nthe end`;
    storeSession(box, 's', { status: 'running', ...alive }, progress({ latestText, messagesReceived: 2 }));
    const live = statusOf(box, 's');
    expectValid('live-run', live);
    expect(live).toMatchObject({ view: 'live', status: 'running', phase: 'generating', messages: 2, messageCount: 2 });
    expect(live.latestPreview).toHaveLength(120);
    expect(live.latestPreview).toMatch(/early system the end$/);
    expect(live.stalled).toBeUndefined();
  });

  it('is stalled after two silent minutes, unless it waits for its user', () => {
    const box = sandbox();
    storeSession(box, 'quiet', { status: 'running', ...alive }, progress({ updatedAt: secondsAgo(130) }));
    storeSession(box, 'idle', { status: 'running', ...alive }, progress({ updatedAt: secondsAgo(130), phase: 'idle' }));
    expect(statusOf(box, 'quiet')).toMatchObject({
      stalled: true,
      recovery: expect.stringContaining('amicus abort quiet'),
    });
    expect(statusOf(box, 'idle').stalled).toBeUndefined();
  });

  it('is crashed when its process is gone or its pid belongs to another, and the files stay as they were', () => {
    const box = sandbox();
    storeSession(box, 'dead', { status: 'running' });
    storeSession(box, 'reused', { status: 'running', pid: process.pid, pidStart: '1' });
    for (const id of ['dead', 'reused']) {
      expect(statusOf(box, id)).toMatchObject({ status: 'crashed', recovery: `Resume it with: amicus resume ${id}` });
      expect(statusOf(box, id).view).toBeUndefined();
      expect(box.readJson(box.sessionPath(id, 'metadata.json')).status).toBe('running');
    }
  });

  it('reads the files of amicus 4.x, with fewer and more fields', () => {
    const box = sandbox();
    box.write(box.sessionPath('old', 'metadata.json'), {
      status: 'timed-out',
      opencodePort: 4096,
      usage: { tokens: { input: 5 } },
    });
    const live = statusOf(box, 'old');
    expectValid('live-run', live);
    expect(live).toMatchObject({
      status: 'timeout',
      usage: { tokens: { input: 5, output: 0 }, cost: { amount: null } },
    });
  });

  it('names a damaged metadata file, but looks past a damaged progress file', () => {
    const box = sandbox();
    box.write(box.sessionPath('torn', 'metadata.json'), '{"taskId":');
    storeSession(box, 'fine', { status: 'running', ...alive }, { 'progress.json': '{"sta' });
    expect(() => statusOf(box, 'torn')).toThrow(/metadata\.json is damaged/);
    expect(statusOf(box, 'fine')).toMatchObject({ status: 'running', phase: 'starting' });
  });
});

describe('the status of a wave', () => {
  it('adds up the legs that have ended and the calls of those that run', () => {
    const box = sandbox();
    const running = { status: 'running', ...alive };
    storeWave(box, 'w', running, [{ usage: usage(0.25) }, running, running]);
    storeSession(
      box,
      'w-2',
      running,
      progress({ updatedAt: secondsAgo(70), retries: 2, usage: { ...usage(0.5), costReported: 0.5 } }),
    );
    rmSync(box.sessionPath('w-3'), { recursive: true });
    const live = statusOf(box, 'w');
    expectValid('live-wave', live);
    expect(live).toMatchObject({ legsTotal: 3, legsComplete: 1, usage: { cost: { amount: 0.75 } } });
    expect(live.legs[1]).toMatchObject({ stalled: true, retries: 2 });
    expect(live.legs[2]).toMatchObject({ taskId: 'w-3', status: 'running', phase: 'starting' });
  });

  it('is crashed with its process, also for legs that recorded no pid', () => {
    const box = sandbox();
    storeWave(box, 'w', { status: 'running' }, [{}, { status: 'running', pid: undefined }]);
    const live = statusOf(box, 'w');
    expect(live).toMatchObject({
      status: 'crashed',
      recovery: expect.stringContaining('amicus fanout --retry-failed w'),
    });
    expect(live.legs.map((leg) => leg.status)).toEqual(['complete', 'crashed']);
  });
});

describe('the status of a council', () => {
  const stages = [
    { name: 'stage1', status: 'complete', waveId: 'c-s1' },
    { name: 'stage2', status: 'running', waveIds: ['c-s2'], taskIds: ['c-s2-1', 'c-s2-2'] },
  ];

  it('lists the legs of the current stage, and counts the cost of every stage', () => {
    const box = sandbox();
    storeCouncil(box, 'c', { status: 'running', ...alive, stages });
    storeWave(box, 'c-s1', {}, [{ usage: usage(1) }, { usage: usage(null) }]);
    storeWave(box, 'c-s2', { status: 'running', ...alive }, [{ usage: usage(2) }, { status: 'running', ...alive }]);
    const live = statusOf(box, 'c');
    expectValid('live-council-run', live);
    expect(live).toMatchObject({ currentStage: 'stage2', legsTotal: 2, legsComplete: 1, exitCode: null });
    expect(live.usage.cost).toMatchObject({ amount: 3, source: 'mixed' });
    expect(live.legs.map((leg) => leg.taskId)).toEqual(['c-s2-1', 'c-s2-2']);
    expect(statusOf(box, 'c', true).legs).toHaveLength(4);
  });

  it('is an error once its process is gone, with the command that resumes it', () => {
    const box = sandbox();
    storeCouncil(box, 'c', { status: 'running', stages });
    expect(statusOf(box, 'c')).toMatchObject({
      status: 'error',
      exitCode: 1,
      recovery: 'Resume it with: amicus council resume c',
    });
  });

  it('is found after its project has moved, but not through a pointer to another run', () => {
    const box = sandbox();
    const other = storeCouncil(box, 'c');
    box.write(box.sessionPath('council-wrong.json'), { runId: 'wrong', runDir: other });
    expect(() => statusOf(box, 'wrong')).toThrow(/no session, wave or council/);
    renameSync(box.project, `${box.project}-moved`);
    expect(getStatus({ id: 'c', project: `${box.project}-moved` }).status).toBe('complete');
  });
});

it("finds a wave's leg from another project, through the sessions index", () => {
  const [here, there] = [sandbox(), sandbox()];
  storeWave(there, 'far-away', {}, [{}]);
  indexRun('far-away', there.project);
  expect(statusOf(here, 'far-away-1')).toMatchObject({ status: 'complete', project: there.project });
});

it('waits until a run ends, and takes running out of time as no error', async () => {
  const box = sandbox();
  storeSession(box, 's', { status: 'running', ...alive });
  const reference = { id: 's', project: box.project };
  expect(await waitForRun({ ...reference, timeoutMs: 20 })).toMatchObject({
    status: 'running',
    timedOut: true,
    hint: expect.any(String),
  });
  const waiting = waitForRun(reference);
  storeSession(box, 's');
  expect(await waiting).toMatchObject({ status: 'complete', timedOut: false });
});

it('exits 0 for a failed run, and 1 for an unknown or malformed id', async () => {
  const box = sandbox();
  storeWave(box, '00123456', { status: 'error' }, [{ status: 'error', reason: 'HTTP 401\u001b[2J' }]);
  const failed = await box.run(['status', '--wave', '00123456']);
  expect(failed).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/wave 00123456 +error.*lab\/one +error.*HTTP 401\n[^\n]*--retry-failed 00123456\n$/s),
  });
  const unknown = await box.run(['status', 'nope', '--json']);
  expect([unknown.code, unknown.json().error.code]).toEqual([1, 'BAD_SESSION']);
  expect(() => statusOf(box, '../00123456')).toThrow(/not valid/);
});
