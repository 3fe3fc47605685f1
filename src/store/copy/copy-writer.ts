// Decides what may enter a copy, whichever source the files come from.

import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { isAgentSettingsPath } from '../../domain/agent-settings.ts';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { badArgs } from '../../domain/errors.ts';
import { type ExcludeGlobs, isWithheld } from '../../domain/material/globs.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { pathWithin, realPath } from '../files/inspect.ts';
import { configDir } from '../paths.ts';
import { isCouncilFile } from '../runs/council-files.ts';

const MAX_FILES = 500_000;
const MAX_MEGABYTES = 4000;

// A tree that was crafted by hand can hold "..", and Windows has other spellings of ".git".
const PRIVATE_NAMES = /(?:^|\/)(?:\.git|amicus_sessions|\.\.?|)(?:\/|$)/i;
const WINDOWS_ALIASES = /[\\:]|[. ](?:\/|$)|(?:^|\/)git~\d/i;

/** Paths are from the project, with forward slashes. */
export class CopyWriter {
  readonly original: string;
  readonly signal: AbortSignal | undefined;
  private readonly copy: string;
  private readonly configPath: string | undefined;
  private readonly excluded: ExcludeGlobs | undefined;
  private readonly directories = new Set(['.']);
  private readonly files: string[] = [];
  private readonly links = new Map<string, string>();
  private bytes = 0;

  constructor(original: string, copy: string, signal?: AbortSignal, excluded?: ExcludeGlobs) {
    this.excluded = excluded;
    this.original = original;
    this.copy = copy;
    this.signal = signal;
    this.configPath = pathWithin(original, realPath(configDir()));
  }

  isLeftOut(path: string): boolean {
    if (PRIVATE_NAMES.test(path) || (process.platform === 'win32' && WINDOWS_ALIASES.test(path))) return true;
    if (this.configPath && `${path}/`.startsWith(`${this.configPath}/`)) return true;
    return isCredentialPath(path) || isAgentSettingsPath(path) || isWithheld(this.excluded, path);
  }

  /** Counts a file that is about to be copied, and refuses too large a project. */
  count(path: string, bytes: number): void {
    this.files.push(path);
    this.bytes += bytes;
    if (this.files.length <= MAX_FILES && this.bytes <= MAX_MEGABYTES * MEGABYTE) return;
    throw badArgs(
      `${this.original} is too large to copy: the limit is ${MAX_FILES} files and ${MAX_MEGABYTES} MB.`,
      'Run amicus in a smaller directory, or list the large files in .gitignore.',
    );
  }

  /** Makes the directory that a file belongs in, and returns where to write the file. */
  prepare(path: string): string {
    const directory = posix.dirname(path);
    if (!this.directories.has(directory)) {
      mkdirSync(join(this.copy, directory), { recursive: true });
      this.directories.add(directory);
    }
    // `join` would normalise the path again, which adds up over a large copy.
    return `${this.copy}${sep}${path.replaceAll('/', sep)}`;
  }

  /** A link is kept only if it leads to a place in the project that is copied too. */
  addLink(path: string, target: string): void {
    const within = pathWithin(this.original, resolve(this.original, dirname(path), target));
    if (within === undefined || (within !== '' && this.isLeftOut(within))) return;
    this.links.set(this.prepare(path), join(this.copy, within));
  }

  finish(): void {
    this.signal?.throwIfAborted();
    // A run that was committed is known by its run.json, so it can be told only once that has been written.
    const runs = new Set(this.files.filter((path) => /(?:^|\/)run\.json$/.test(path)).map(posix.dirname));
    const besideRuns = runs.size === 0 ? [] : this.files.filter((path) => runs.has(posix.dirname(path)));
    for (const file of besideRuns.map((path) => join(this.copy, path)).filter(isCouncilFile))
      rmSync(file, { force: true });
    // Links come last, so that nothing is written through one. Each is spelt anew, since "link/.." could climb out.
    for (const [link, target] of this.links) {
      try {
        symlinkSync(relative(dirname(link), target) || '.', link);
      } catch {
        // Windows lets few users make links, and git does without them there too.
      }
    }
  }
}
