import { homedir } from 'node:os';
import spawn from 'cross-spawn';
import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import { environmentWithoutKeys } from '../../store/child-environment.ts';

/** Runs the command that installs a built-in agent's adapter, with its output on stderr. False if that failed. */
export function installAdapter(id: string): boolean {
  const [program = '', ...args] = BUILTIN_AGENTS[id]?.install.split(' ') ?? [];
  // Away from the project, whose own settings must not choose what is installed.
  const options = { cwd: homedir(), env: environmentWithoutKeys() };
  return spawn.sync(program, args, { ...options, stdio: ['inherit', 2, 2] }).status === 0;
}
