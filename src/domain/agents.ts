import type { HostedProvider } from './models/descriptors.ts';
import type { AgentCommand } from './route.ts';

export interface BuiltinAgent extends AgentCommand {
  name: string;
  /** Whose models it runs, when they are all one vendor's. */
  vendor?: HostedProvider;
  /** The command that installs it. */
  install: string;
}

/** Coding agents that speak the Agent Client Protocol on standard input and output. */
export const BUILTIN_AGENTS: Record<string, BuiltinAgent> = {
  gemini: {
    name: 'Gemini CLI',
    vendor: 'google',
    command: 'gemini',
    args: ['--acp'],
    install: 'npm install -g @google/gemini-cli',
  },
  codex: {
    name: 'Codex',
    vendor: 'openai',
    command: 'codex-acp',
    install: 'npm install -g @agentclientprotocol/codex-acp',
  },
  claude: {
    name: 'Claude Code',
    vendor: 'anthropic',
    command: 'claude-agent-acp',
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
  },
  opencode: { name: 'OpenCode', command: 'opencode', args: ['acp'], install: 'npm install -g opencode-ai' },
};
