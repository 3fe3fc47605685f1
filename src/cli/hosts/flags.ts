import { type FlagSet, jsonFlag } from '../command.ts';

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
