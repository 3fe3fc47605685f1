import { resolve } from 'node:path';
import type { SandboxSettings } from '../../domain/config/config.ts';
import { messageOf } from '../../domain/errors.ts';
import type { Sandbox, SandboxSearch } from '../../domain/proof/sandbox.ts';
import { withProjectCopy } from '../../store/copy/project-copy.ts';
import { findCommand } from '../../store/find-command.ts';
import type { Backend } from '../../store/sandbox/backend.ts';
import { bubblewrap } from '../../store/sandbox/bubblewrap.ts';
import { container } from '../../store/sandbox/container.ts';
import { createSandbox } from '../../store/sandbox/sandbox.ts';
import { sandboxRuntime } from '../../store/sandbox/sandbox-runtime.ts';
import { sandboxSettings } from '../../store/sandbox/settings.ts';

const CONTAINER = 'set "sandbox": { "container": ["docker", "run", "<image>"] } in config.json';

const PROGRAMS: Partial<
  Record<NodeJS.Platform, { program: string; backend(path: string): Backend; install: string; repair: string }>
> = {
  linux: {
    program: 'bwrap',
    backend: bubblewrap,
    install: 'Install bubblewrap (apt install bubblewrap, or dnf install bubblewrap)',
    repair: 'Let bubblewrap create user namespaces (on Ubuntu, enable the AppArmor profile bwrap-userns-restrict)',
  },
  darwin: {
    program: 'srt',
    backend: sandboxRuntime,
    install: 'Install srt (npm install -g @anthropic-ai/sandbox-runtime)',
    repair: 'Update srt (npm install -g @anthropic-ai/sandbox-runtime)',
  },
};

/** A container's first start may have to fetch its image. */
const TRIAL_LIMITS = { timeoutMs: 120_000, outputBytes: 1000 };

/** Being installed is not enough: many containers and some distributions forbid what a sandbox needs. */
async function whyBroken(sandbox: Sandbox): Promise<string | undefined> {
  const trial = {
    files: [],
    edits: [],
    insertions: [],
    command: 'echo ready > trial && cat trial',
    limits: TRIAL_LIMITS,
  };
  try {
    const { kind, output } = await withProjectCopy(process.cwd(), 'empty', (root) =>
      sandbox.run({ ...trial, root, code: { directory: root } }, new AbortController().signal),
    );
    return output.trim().endsWith('ready')
      ? undefined
      : `The sandbox could not run a command (${kind}). ${output}`.trim();
  } catch (error) {
    return messageOf(error);
  }
}

/** The user's container command if they set one, and otherwise this platform's sandbox program. */
export async function findSandbox(settings: SandboxSettings = sandboxSettings()): Promise<SandboxSearch> {
  const tried = async (backend: Backend, hint: string): Promise<SandboxSearch> => {
    const sandbox = createSandbox(backend, settings.read);
    const reason = await whyBroken(sandbox);
    return reason ? { found: false, reason, hint } : { found: true, name: backend.name, sandbox };
  };
  if (settings.container) {
    return tried(
      container(settings.container),
      'Start the container engine, or correct sandbox.container in config.json.',
    );
  }
  const usual = PROGRAMS[process.platform];
  const path = usual && findCommand(usual.program);
  if (path) return tried(usual.backend(resolve(path)), `${usual.repair}, or ${CONTAINER}.`);
  const hint = usual ? `${usual.install}, or ${CONTAINER}.` : `Use WSL with bubblewrap, or ${CONTAINER}.`;
  return { found: false, reason: 'No sandbox is installed.', hint };
}
