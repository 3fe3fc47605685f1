// What amicus asks of a sandbox program. Each backend only spells these rules as that program's arguments.

export interface Mount {
  /** Where the command sees it. */
  path: string;
  /** Where it really is, if that is elsewhere. */
  source?: string;
  access: 'read' | 'write' | 'hidden';
}

export interface Confinement {
  /** The project, as the user has it. */
  root: string;
  copy: string;
  /** The copy's private directory, for scratch files. */
  holder: string;
  /** Where the command sees the copy. */
  cwd: string;
  /** Installed packages, and the files among them that hold credentials. */
  dependencies: Mount[];
  /** Compilers, interpreters and their package caches on this machine. */
  toolchains: string[];
  /** The project's own programs, which come first on PATH. */
  programDirs: string[];
  env: Record<string, string>;
}

export interface Invocation {
  argv: string[];
  env: NodeJS.ProcessEnv;
}

export interface Backend {
  name: string;
  /**
   * Where the command will see the copy. A sandbox that can mount shows it at the project's own path, so that editable
   * installs, workspace links and the scripts of a virtual environment all lead to the copy.
   */
  placeOf(root: string, copy: string): string;
  /** Where the command will see the holder's `.tmp`. */
  tempOf(holder: string): string;
  invocation(confinement: Confinement, argv: string[]): Invocation;
}

export const TEMP_NAME = '.tmp';
