export interface Flag {
  /** `list` splits on commas; `repeated` takes one value each time it is given. */
  type: 'boolean' | 'string' | 'number' | 'list' | 'repeated';
  description: string;
  /** Shown in help, as in `--timeout <minutes>`. */
  value?: string;
  /** Matched in any letter case. */
  choices?: readonly string[];
  /** A boolean that also has a `--no-` form. With `only`, help shows that form alone. */
  negatable?: true | 'only';
  /** Other long names. */
  aliases?: readonly string[];
  short?: string;
  /** For a string that is given twice. Without this, the later one wins. */
  repeats?: 'join' | 'refuse';
}

export type FlagSet = Record<string, Flag>;

interface ValueByType {
  boolean: boolean;
  string: string;
  number: number;
  list: string[];
  repeated: string[];
}

type ValueOf<F extends Flag> = F extends { choices: readonly (infer Choice)[] } ? Choice : ValueByType[F['type']];

export type FlagValues<Flags extends FlagSet> = { [Name in keyof Flags]?: ValueOf<Flags[Name]> };

export interface Invocation<Flags extends FlagSet = Record<never, Flag>> {
  args: string[];
  /** `cwd` is the project, and every command takes it. */
  flags: FlagValues<Flags> & { cwd?: string };
}

/** The headings that commands are listed under, in order. */
export const GROUPS = {
  daily: 'Every day',
  setup: 'Getting started',
  runs: 'Managing runs',
  models: 'Models and benches',
  packs: 'Packs and templates',
  scoring: 'Scoring, step by step',
  advanced: 'For hosts and contributors',
} as const;

export interface Command<Flags extends FlagSet = FlagSet> {
  /** One or two words. */
  name: string;
  group: keyof typeof GROUPS;
  /** As in `<id> [file]` or `[paths...]`. */
  args?: string;
  summary: string;
  flags: Flags;
  examples?: string[];
  /** It will need a worker thread, unless it is a dry run. */
  callsModels?: boolean;
  /** Resolves to the exit code. It imports its handler when called, so that other commands start without it. */
  run(invocation: Invocation<Flags>): Promise<number>;
}

export function defineCommand<const Flags extends FlagSet>(command: Command<Flags>): Command {
  // The parser gives each flag the type that its definition names.
  return command as unknown as Command;
}

export const jsonFlag = { json: { type: 'boolean', description: 'Print the result as JSON' } } as const;

export function flagUsage(name: string, flag: Flag): string {
  const prefix = flag.negatable === 'only' ? 'no-' : flag.negatable ? '[no-]' : '';
  const value = flag.type === 'boolean' ? '' : ` <${flag.value ?? flag.choices?.join('|') ?? 'value'}>`;
  return `${flag.short ? `-${flag.short}, ` : ''}--${prefix}${name}${value}`;
}

/** The groups that have any of these commands, each with its heading. */
export function groupCommands(commands: readonly Command[]): { heading: string; members: Command[] }[] {
  return Object.entries(GROUPS)
    .map(([key, heading]) => ({ heading, members: commands.filter(({ group }) => group === key) }))
    .filter(({ members }) => members.length > 0);
}
