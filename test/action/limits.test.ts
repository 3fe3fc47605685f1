import { createHash } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { readDenyCommand } from '../../src/features/pull-request/denials.ts';
import { rateLimitWaitMs } from '../../src/features/pull-request/github.ts';
import { openState, sealState } from '../../src/features/pull-request/state.ts';

afterEach(() => void vi.unstubAllEnvs().useRealTimers());

const hash = (value: unknown) => createHash('md5').update(`${value}`).digest('hex');

test.each([
  [403, { 'retry-after': '7' }, '', 7000],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '30' }, '', 31_000],
  [403, {}, 'You have exceeded a secondary rate limit', 60_000],
  [429, {}, '', 60_000],
  [403, { 'x-ratelimit-remaining': '900' }, 'Resource not accessible by integration', undefined],
])('status %i with %j and "%s" means a wait of %s ms', (status, headers, reason, waitMs) => {
  vi.useFakeTimers({ now: 0 });
  expect(rateLimitWaitMs(status, new Headers(headers), reason)).toBe(waitMs);
});

test.each([
  ['/amicus deny It is checked above', { reason: 'It is checked above' }],
  ['  /Amicus  deny:\r\nOn purpose.\r\n', { reason: 'On purpose.' }],
  ['/amicus deny `0A1b2c3d` on purpose', { id: '0a1b2c3d', reason: 'on purpose' }],
  ['/amicus denying is easy', undefined],
  ['Try /amicus deny here', undefined],
])('the comment %j is the command %j', (body, command) => {
  expect(readDenyCommand(body)).toEqual(command);
});

test('a state that is too large for a comment forgets files, and keeps its issues and denials', () => {
  const files = Array.from({ length: 3000 }, (_, at) => ({ path: `f${at}.js`, hash: hash(at), settings: hash(-at) }));
  const issues = [{ issue: { severity: 'blocker', recommended: true }, finding: { claim: 'Wrong' } }];
  const state: any = { memory: { files, issues }, denials: [{ source: 'reply 1' }], fixed: [] };
  const sealed = sealState(state, 'scope');
  expect(sealed.length).toBeLessThanOrEqual(40_000);
  const opened = openState(sealed, 'scope');
  expect([opened?.memory?.issues, opened?.denials]).toEqual([issues, state.denials]);
  expect(opened?.memory?.files.length).toBeGreaterThan(500);
});

test('a state opens only for its own job, and with one of the keys that signed it', () => {
  const state = { denials: [], fixed: [] };
  vi.stubEnv('OPENROUTER_API_KEY', hash(1)).stubEnv('OPENAI_API_KEY', hash(2));
  const sealed = sealState(state, 'one job');
  vi.stubEnv('OPENROUTER_API_KEY', hash(3));
  expect([openState(sealed, 'one job'), openState(sealed, 'another job')]).toEqual([state, undefined]);
  vi.stubEnv('OPENAI_API_KEY', hash(4));
  expect(openState(sealed, 'one job')).toBeUndefined();
});
