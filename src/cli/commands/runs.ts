import { type Command, defineCommand, type FlagSet, jsonFlag } from '../command.ts';
import { benchFlags, councilFlags, followFlags, launchFlags, promptFlags, sessionFlags } from './launch-flags.ts';

export const councilRunFlags = {
  'prompt-file': { ...promptFlags['prompt-file'], description: 'The briefing and its material; - is standard input' },
  ...councilFlags,
  prompt: { ...promptFlags.prompt, description: 'Refused: a council takes its briefing from a file' },
} as const satisfies FlagSet;

export const councilResumeFlags = {
  'max-cost': { ...launchFlags['max-cost'], description: 'A new ceiling, which counts what the run has already spent' },
  timeout: { ...launchFlags.timeout, description: 'A new time limit for each model' },
  deadline: { ...councilFlags.deadline, description: 'Time limit for the rest of the run' },
  ...followFlags,
  quiet: launchFlags.quiet,
  ...jsonFlag,
} as const satisfies FlagSet;

export const fanoutFlags = {
  ...promptFlags,
  ...benchFlags,
  'wave-id': { type: 'string', value: 'id', description: 'Name the wave' },
  'retry-failed': { type: 'string', value: 'waveId', description: "Run a finished wave's failed legs again" },
  ...sessionFlags,
  ...launchFlags,
} as const satisfies FlagSet;

export const runsCommands: Command[] = [
  defineCommand({
    name: 'council run',
    callsModels: true,
    summary: 'Have several models review a briefing, judge each other blind, and reach a verdict',
    flags: councilRunFlags,
    examples: [
      'council run --prompt-file plan.md --models gemini,gpt,opus --max-cost 1',
      'council run --prompt-file plan.md --council budget --dry-run',
    ],
    run: async (invocation) => (await import('../council/council.ts')).councilRun(invocation),
  }),
  defineCommand({
    name: 'council resume',
    callsModels: true,
    args: '<run>',
    summary: 'Carry on a crashed, aborted or failed council, by its id or directory',
    flags: councilResumeFlags,
    run: async (invocation) => (await import('../council/council.ts')).councilResume(invocation),
  }),
  defineCommand({
    name: 'fanout',
    callsModels: true,
    summary: 'Send one prompt to many models, and print every answer',
    flags: fanoutFlags,
    examples: ['fanout --models gemini,gpt --prompt "Where can this design deadlock?"'],
    run: async (invocation) => (await import('../fanout/fanout.ts')).fanout(invocation),
  }),
];
