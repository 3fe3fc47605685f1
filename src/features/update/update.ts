import spawn from 'cross-spawn';
import { AmicusError } from '../../domain/errors.ts';
import { environmentWithoutKeys } from '../../store/child-environment.ts';
import { installOrigin } from './origin.ts';

export interface UpdatePlan {
  directory: string;
  /** Empty when it is not known where this copy came from. */
  commands: [program: string, ...args: string[]][];
}

/** Always from the source of this copy: on npm, the name `amicus` is another package. */
export function planUpdate(): UpdatePlan {
  const origin = installOrigin();
  const { directory } = origin;
  if (origin.kind === 'unknown') return { directory, commands: [] };
  if (origin.kind === 'checkout') {
    return {
      directory,
      commands: [
        ['git', 'pull', '--ff-only'],
        ['npm', 'install'],
      ],
    };
  }
  // A URL or a path has a colon or a slash. Anything else is a range of versions in a registry.
  return {
    directory,
    commands: [['npm', 'install', `${origin.name}@${/[:/]/.test(origin.spec) ? origin.spec : 'latest'}`]],
  };
}

/** The programs' own output goes to stderr. */
export function runUpdate({ directory, commands }: UpdatePlan): void {
  for (const [program, ...args] of commands) {
    const { status, error } = spawn.sync(program, args, {
      cwd: directory,
      env: environmentWithoutKeys(),
      stdio: ['inherit', 2, 2],
    });
    if (status === 0) continue;
    const cause = error ? `could not be started (${error.message})` : 'failed';
    throw new AmicusError('INTERNAL', `${[program, ...args].join(' ')} ${cause}.`, `Run it yourself in ${directory}.`);
  }
}
