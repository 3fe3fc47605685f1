/** What a user can launch. `resume` takes up a session, and `councilResume` a council. */
export type Operation =
  'council' | 'review' | 'ask' | 'councilResume' | 'prove' | 'demo' | 'fanout' | 'start' | 'continue' | 'resume';

/** Where a user can set an option. `config` is the user's config.json, and `team` a repository's .amicus/config.json. */
export type Face = 'cli' | 'mcp' | 'library' | 'pack' | 'config' | 'team' | 'action';

export interface ValueByType {
  boolean: boolean;
  string: string;
  /** Above zero. */
  number: number;
  /** A whole number above zero. */
  integer: number;
  /** Typed as text, its items are separated by commas. */
  list: string[];
  /** A list whose items may hold commas, so that its flag is given once for each. */
  repeated: string[];
  /** One file, or several that are read in order. */
  files: string | string[];
  /** Typed as text, each is key=value. */
  pairs: Record<string, string>;
}

/** One entry of the option table. Its key there is the option's name in the library and in the code. */
export interface Option {
  type: keyof ValueByType;
  /** One line, with no full stop. Help and the reference add `default` to it. */
  help: string;
  operations: readonly Operation[];
  faces: readonly Face[];
  /** What the value is called in help, as in `--timeout <minutes>`. */
  value?: string;
  /** The values allowed, or the items allowed in a list. They match in any letter case. */
  choices?: readonly string[];
  max?: number;
  /** The code that uses the option applies this, so that an unset option can still come from a pack. */
  default?: string | number;
  /** Replaces `help` for one operation. */
  helpFor?: Partial<Record<Operation, string>>;
  /** Needed only where a face's name is not the key: in kebab case for a flag, and in snake case for the Action. */
  names?: Partial<Record<Face, string>>;
  /** The faces whose name means the opposite, as `noContext` does of `includeContext`. */
  oppositeOn?: readonly Face[];
  /** A caller who sets that option has also overruled a pack's value for this one. */
  excludes?: string;
  cli?: {
    /** Replaces `help`, for a flag that means the opposite. */
    help?: string;
    /** The flag also has a `--no-` form. With `only`, help shows that form alone. */
    negatable?: true | 'only';
    aliases?: readonly string[];
    /** For a string that is given twice. Without this, the later one wins. */
    repeats?: 'join' | 'refuse';
    /** The command's arguments give it, and no flag. */
    positional?: true;
  };
  mcp?: {
    /** The tool list is in an agent's context on every turn, so an argument has no description unless it needs one. */
    help?: string;
    /** A model chooses the path, so it is kept away from credentials and from other runs. */
    path?: 'sent' | 'written' | 'pack';
  };
  action?: { help?: string; default?: string };
}
