// What a council needs in order to prove issues: a sandbox, and a copy of the code that it reviewed.
import type { CouncilPlan } from '../../domain/council/plan.ts';
import { badArgs, toAmicusError } from '../../domain/errors.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { filesWith } from '../../domain/material/coverage.ts';
import type { Sandbox } from '../../domain/proof/sandbox.ts';
import type { ProofSettings } from '../../domain/proof/settings.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { copyReviewedCode, repositoryRoot } from '../../store/copy/reviewed-code.ts';
import type { RunControls } from '../launch/options.ts';
import { findSandbox } from '../sandbox/find-sandbox.ts';
import { testConventions } from './test-conventions.ts';

export interface Proving {
  settings: ProofSettings;
  sandbox?: Sandbox;
  /** Resolves once no command is running and the copy is gone. */
  close(): Promise<void>;
}

/** The demo reads no config. */
export async function requireSandbox(isDemo?: boolean): Promise<Sandbox> {
  const search = await findSandbox(isDemo ? {} : undefined);
  if (search.found) return search.sandbox;
  throw badArgs(`A proof runs a model's script, so it needs a sandbox. ${search.reason}`, search.hint);
}

/** Commands run one at a time, so that none loses its time to another. Their output goes to a model, so it is masked. */
function inTurn(sandbox: Sandbox, secrets: () => string[]): Sandbox & { idle(): Promise<unknown> } {
  let queue: Promise<unknown> = Promise.resolve();
  return {
    idle: () => queue,
    run(request, signal) {
      const ran = queue.then(async () => {
        signal.throwIfAborted();
        const result = await sandbox.run(request, signal);
        return { ...result, output: maskSecrets(result.output, secrets()) };
      });
      queue = ran.catch(() => {});
      return ran;
    },
  };
}

export async function startProving(plan: CouncilPlan, given: ProofSettings, controls: RunControls): Promise<Proving> {
  const { reviewedCode: code, coverage, project } = plan;
  if (!code) throw badArgs('The run does not record which code it reviewed.', 'Run amicus review --prove.');
  const isDemo = plan.labels.scripted;
  const sandbox = inTurn(await requireSandbox(isDemo), isDemo ? () => [] : knownSecrets);
  const root = code.root ?? (await repositoryRoot(project));
  const paths = filesWith('reviewed', coverage).map(({ path }) => path);
  const copy = await copyReviewedCode({ root, code, paths, signal: controls.signal, onNotice: controls.onNotice });
  const workspace = { root, directory: copy.path, conventions: testConventions(copy.path, paths) };
  return {
    settings: { ...given, workspace, obstacle: undefined },
    sandbox,
    close: () => sandbox.idle().then(copy.remove),
  };
}

/** The reviews that a stopped run has paid for must not be held back because its proofs can no longer be run. */
export function withoutWorkspace(given: ProofSettings, error: unknown): Proving {
  const { message, hint } = toAmicusError(error);
  return {
    settings: { ...given, workspace: undefined, obstacle: { message, hint: hint ?? undefined } },
    close: async () => {},
  };
}
