import { chmodSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { agentsWithoutAdapter } from '../../src/features/setup/discover.ts';
import { installAdapter } from '../../src/features/setup/install-adapter.ts';
import { sandbox } from '../support/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

test.skipIf(process.platform === 'win32')('setup finds the agent that lacks an adapter, and installs that one', () => {
  const box = sandbox();
  const program = (name: string, body = '') => chmodSync(box.write(name, `#!/bin/sh\n${body}`), 0o755);
  for (const name of ['claude', 'codex', 'codex-acp']) program(name);
  vi.stubEnv('PATH', box.project);
  expect(agentsWithoutAdapter().map(({ id }) => id)).toEqual(['claude']);
  expect(installAdapter('claude')).toBe(false);

  program('npm', `echo "$@" > '${box.path('asked')}'`);
  expect(installAdapter('claude')).toBe(true);
  expect(box.read('asked')).toBe('install -g @agentclientprotocol/claude-agent-acp\n');
});
