import { messageOf } from '../../domain/errors.ts';
import { probeServer } from '../hosts/probe.ts';
import { type HostStatus, hostStatuses } from '../hosts/status.ts';
import { allOf, type Check, type Finding, ok, warn } from './check.ts';

function initHint({ host }: HostStatus): string {
  return `Run amicus init --${host}, or amicus doctor --fix.`;
}

/** The hosts that have amicus by registration, not by plugin. With none that has it at all, Claude Code should. */
export function hostsToServe(statuses: readonly HostStatus[]): HostStatus[] {
  const anyHasIt = statuses.some(({ server, plugin }) => server || plugin);
  return statuses.filter(({ host, server, plugin }) => (anyHasIt ? server && !plugin : host === 'claude'));
}

export function lacksSkills({ skills }: HostStatus): boolean {
  return skills === 'missing' || skills === 'outdated';
}

async function examineServer(status: HostStatus): Promise<Finding> {
  const { name, server, current } = status;
  if (!server) return warn(`The server is not registered with ${name}.`, initHint(status));
  // Another command is not started: `npx amicus` would fetch and run someone else's package.
  if (!current) return warn(`${name} starts a server that is not this install.`, initHint(status));
  try {
    await probeServer(server);
    return ok(name);
  } catch (error) {
    const command = [server.command, ...server.args].join(' ');
    return warn(`The server of ${name} does not start: ${messageOf(error)}.`, `See why by running: ${command}`);
  }
}

function servedNames(statuses: readonly HostStatus[]): string {
  return statuses.flatMap(({ name, server, plugin }) => (plugin ? `${name} (plugin)` : server ? name : [])).join(', ');
}

export const skillsCheck: Check = {
  id: 'skills',
  name: 'Skills',
  worst: 'warn',
  examine() {
    const lacking = hostsToServe(hostStatuses()).filter(lacksSkills);
    const findings = lacking.map((status) =>
      warn(`The skills of ${status.name} are ${status.skills}.`, initHint(status)),
    );
    return allOf(findings, 'Up to date.');
  },
};

export const mcpCheck: Check = {
  id: 'mcp',
  name: 'MCP server',
  worst: 'warn',
  async examine() {
    const statuses = hostStatuses();
    const unreadable = statuses.flatMap((status) => (status.problem ? warn(status.problem, 'Fix that file.') : []));
    const findings = await Promise.all(
      hostsToServe(statuses).flatMap((status) => (status.problem ? [] : examineServer(status))),
    );
    return allOf([...unreadable, ...findings], `Ready in ${servedNames(statuses)}.`);
  },
};
