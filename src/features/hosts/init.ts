import type { InitResult, InitStep } from '../../domain/documents/setup/init.ts';
import { toAmicusError } from '../../domain/errors.ts';
import type { HostId } from '../../domain/hosts.ts';
import { type Host, hostById } from './hosts.ts';
import { type Outcome, registerServer, unregisterServer } from './register.ts';
import { installSkillFile, isInstalled, needsInstall, removeSkillFile, setAsidePath, skillFiles } from './skills.ts';

export interface InitOptions {
  /** Claude Code and Claude Desktop, when none is named. */
  hosts?: readonly HostId[];
  dryRun?: boolean;
  remove?: boolean;
}

function installSkills(skillsDir: string, dryRun: boolean): Outcome {
  const files = skillFiles(skillsDir);
  const due = files.filter(needsInstall);
  if (due.length === 0) return { status: 'unchanged' };
  if (!dryRun) due.forEach(installSkillFile);
  const asides = due
    .filter(({ state }) => state === 'foreign')
    .map((file) => `Another skill of that name is kept as ${setAsidePath(file)}.`);
  return { status: files.some(isInstalled) ? 'updated' : 'added', message: asides.join(' ') || undefined };
}

function removeSkills(skillsDir: string, dryRun: boolean): Outcome {
  const installed = skillFiles(skillsDir).filter(isInstalled);
  if (installed.length === 0) return { status: 'unchanged' };
  if (!dryRun) installed.forEach(removeSkillFile);
  return { status: 'removed' };
}

function attempt(place: Pick<InitStep, 'host' | 'step' | 'path'>, work: () => Outcome): InitStep {
  try {
    return { ...place, ...work() };
  } catch (error) {
    const { message, hint } = toAmicusError(error);
    return { ...place, status: 'failed', message, hint: hint ?? undefined };
  }
}

function hostSteps(host: Host, { dryRun = false, remove = false }: InitOptions): InitStep[] {
  const { id, configPath, skillsDir } = host;
  const server = attempt({ host: id, step: 'server', path: configPath }, () =>
    (remove ? unregisterServer : registerServer)(host, dryRun),
  );
  // Skills with no server would send the agent to tools that it does not have.
  if (!skillsDir || server.status === 'failed') return [server];
  const skills = attempt({ host: id, step: 'skills', path: skillsDir }, () =>
    (remove ? removeSkills : installSkills)(skillsDir, dryRun),
  );
  return [server, skills];
}

/** Registers the MCP server and the skills with each host. One host's failure does not stop the others. */
export async function initHosts(options: InitOptions = {}): Promise<InitResult> {
  const hosts: readonly HostId[] = options.hosts?.length ? options.hosts : ['claude', 'desktop'];
  const steps = hosts.flatMap((id) => hostSteps(hostById(id), options));
  const ok = steps.every(({ status }) => status !== 'failed');
  return { schemaVersion: 2, type: 'init', ok, dryRun: options.dryRun ?? false, steps };
}
