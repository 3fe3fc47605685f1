import { resolve } from 'node:path';
import { type Command, defineCommand } from '../command.ts';
import { initFlags } from '../hosts/flags.ts';

export const hostsCommands: Command[] = [
  defineCommand({
    name: 'init',
    group: 'setup',
    summary: 'Give your coding agent the MCP server and the skills',
    flags: initFlags,
    examples: ['init', 'init --codex --cursor --dry-run'],
    run: async (invocation) => (await import('../hosts/init.ts')).init(invocation),
  }),
  defineCommand({
    name: 'mcp',
    group: 'advanced',
    summary: 'Run the MCP server on standard input and output',
    flags: {},
    async run({ flags }) {
      if (flags.cwd) process.env.AMICUS_PROJECT_DIR = resolve(flags.cwd);
      await (await import('../../mcp/server.ts')).serveMcp();
      return 0;
    },
  }),
];
