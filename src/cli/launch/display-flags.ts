// The flags that say how a run is shown. Those that shape the run itself are in domain/options/table.ts.

import { WINDOW_POSITIONS } from '../../domain/leg/session-choices.ts';
import { type FlagSet, type FlagValues, jsonFlag } from '../command.ts';

export const progressFlags = {
  follow: { type: 'boolean', description: 'Mirror events to stderr' },
  quiet: { type: 'boolean', description: 'Show no live progress' },
  ...jsonFlag,
} as const satisfies FlagSet;
export type ProgressFlags = FlagValues<typeof progressFlags>;

export const councilFlags = {
  'dry-run': { type: 'boolean', description: 'Show seats, routes and estimated cost, and call no model' },
  ...progressFlags,
} as const satisfies FlagSet;
export type CouncilFlags = FlagValues<typeof councilFlags>;

export const chatFlags = {
  chat: { type: 'string', choices: ['window', 'terminal'], description: 'Where to chat (a window, given a display)' },
  position: { type: 'string', choices: WINDOW_POSITIONS, description: 'Where the window should open' },
  'fold-shortcut': {
    type: 'string',
    value: 'keys',
    description: 'The keys that fold in the window (Cmd/Ctrl+Shift+F)',
  },
  ...progressFlags,
} as const satisfies FlagSet;
export type ChatFlags = FlagValues<typeof chatFlags>;
