import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import type { Config } from '../../domain/config/config.ts';
import { ownEntry } from '../../domain/json.ts';
import type { AgentCommand } from '../../domain/route.ts';
import { knownAgents } from '../../store/config/credentials.ts';
import { isCommandInstalled } from '../../store/find-command.ts';

export interface FoundAgent {
  id: string;
  name: string;
  command: string;
  installed: boolean;
  /** How to get the command. */
  remedy: string;
  /** The agent itself is here, but not the adapter that amicus speaks to. */
  needsAdapter: boolean;
}

function lookFor(id: string, { command, env }: AgentCommand, config: Config): FoundAgent {
  const builtin = ownEntry(config.agents, id) ? undefined : BUILTIN_AGENTS[id];
  const installed = isCommandInstalled(command, env?.PATH);
  return {
    id,
    name: builtin?.name ?? id,
    command,
    installed,
    remedy: builtin ? `Run: ${builtin.install}` : `Install it, or correct "agents.${id}.command" in config.json.`,
    needsAdapter: builtin !== undefined && !installed && isCommandInstalled(id),
  };
}

export function findAgent(id: string, config: Config): FoundAgent | undefined {
  const agent = ownEntry(knownAgents(config), id);
  return agent && lookFor(id, agent, config);
}

export function findAgents(config: Config): FoundAgent[] {
  return Object.entries(knownAgents(config)).map(([id, agent]) => lookFor(id, agent, config));
}
