import { badArgs } from '../../domain/errors.ts';
import type { Message } from '../../domain/leg/message.ts';
import { type AgentMode, READ_TOOLS, type ToolboxSpec, WRITE_TOOLS } from '../../domain/leg/tools.ts';
import { option } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { phrase } from '../../domain/phrase.ts';
import { openingMessages } from '../../domain/prompts/session.ts';
import type { SessionOptions } from '../launch/options.ts';
import { callerContext } from './context.ts';

interface Setting {
  project: string;
  interactive: boolean;
  defaultAgent: AgentMode;
}

interface Equipment {
  toolbox: ToolboxSpec;
  mode: AgentMode;
  notices: string[];
}

/** What a session may do, and with which tools. */
export async function equipSession(options: SessionOptions, setting: Setting): Promise<Equipment> {
  const { project, interactive, defaultAgent } = setting;
  const mode = options.agent ?? defaultAgent;
  if (mode === 'Chat' && !interactive) {
    throw badArgs(
      'The Chat agent asks before it writes, and in a headless run nobody can answer.',
      phrase`Use ${option('agent', 'Build')} to approve everything, or ${option('agent', 'Plan')} to read only.`,
    );
  }
  const notices: string[] = [];
  if (mode === 'Answer') {
    if (options.mcp?.length || options.mcpConfig) {
      throw badArgs(
        'The model was asked a question, and has no tools.',
        phrase`Pass ${option('agent', 'Plan')} to give it tools.`,
      );
    }
    return { toolbox: { project, mode, builtin: [], mcpServers: [] }, mode, notices };
  }
  const mayHaveServers = mode !== 'Plan' || options.mcp?.length || options.mcpConfig;
  const mcpServers = mayHaveServers
    ? (await import('./mcp-servers.ts')).chooseMcpServers(options, project, mode, notices)
    : [];
  const builtin = mode === 'Plan' ? [...READ_TOOLS] : [...READ_TOOLS, ...WRITE_TOOLS];
  return { toolbox: { project, mode, builtin, mcpServers }, mode, notices };
}

/** The first messages and the tools of a session or a fanout leg. `context` takes the place of the caller's. */
export async function prepareSession(
  options: SessionOptions,
  setting: Setting & { prompt: string; context?: string },
): Promise<Equipment & { messages: Message[] }> {
  const equipment = await equipSession(options, setting);
  const context = setting.context ?? (await callerContext(options, setting.project, equipment.notices));
  const summaryLength = options.summaryLength ?? OPTIONS.summaryLength.default;
  return { ...equipment, messages: openingMessages({ ...setting, mode: equipment.mode, summaryLength, context }) };
}
