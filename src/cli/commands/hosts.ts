import { resolve } from 'node:path';
import { type Command, defineCommand, type FlagSet, jsonFlag } from '../command.ts';

export const initFlags = {
  claude: { type: 'boolean', description: 'Claude Code; with no host named, this and Claude Desktop' },
  desktop: { type: 'boolean', description: 'Claude Desktop' },
  codex: { type: 'boolean', description: 'Codex' },
  cursor: { type: 'boolean', description: 'Cursor' },
  gemini: { type: 'boolean', description: 'Gemini CLI' },
  'dry-run': { type: 'boolean', description: 'Show the change, and write nothing' },
  remove: { type: 'boolean', description: 'Take the server and the skills out again' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const hostsCommands: Command[] = [
  defineCommand({
    name: 'init',
    summary: 'Give your coding agent the MCP server and the skills',
    flags: initFlags,
    examples: ['init', 'init --codex --cursor --dry-run'],
    run: async (invocation) => (await import('../hosts/init.ts')).init(invocation),
  }),
  defineCommand({
    name: 'mcp',
    summary: 'Run the MCP server on standard input and output',
    flags: {},
    async run({ flags }) {
      if (flags.cwd) process.env.AMICUS_PROJECT_DIR = resolve(flags.cwd);
      await (await import('../../mcp/server.ts')).serveMcp();
      return 0;
    },
  }),
];
