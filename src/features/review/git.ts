import { execFile, spawn } from 'node:child_process';
import { badArgs, systemCodeOf } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { MEGABYTE } from '../../domain/units.ts';

export const MAX_DIFF_BYTES = 50 * MEGABYTE;

// Plumbing ignores most of a user's settings; these are the ones that it heeds.
const SETTINGS = ['core.fsmonitor=false', 'core.bigFileThreshold=512m', 'log.showSignature=false'];
const LF = 10;

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

export interface Blob {
  /** At most as many as were asked for. */
  bytes: Buffer;
  size: number;
}

/** Runs git in one directory, without a shell and without writing to the repository. */
export class Git {
  readonly directory: string;
  private readonly env: NodeJS.ProcessEnv;

  constructor(directory: string, isNested = false) {
    const { GIT_DIFF_OPTS, GIT_GLOB_PATHSPECS, GIT_ICASE_PATHSPECS, GIT_NOGLOB_PATHSPECS, ...inherited } = process.env;
    // In a hook these name the outer repository, and the index of the commit that is being made.
    const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, ...forNested } = inherited;
    this.directory = directory;
    this.env = { ...(isNested ? forNested : inherited), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
  }

  /** A missing git is a failed result. */
  attempt(args: readonly string[]): Promise<GitResult> {
    const options = { env: this.env, encoding: 'buffer', maxBuffer: MAX_DIFF_BYTES, windowsHide: true } as const;
    return new Promise((resolve, reject) => {
      const child = execFile('git', this.words(args), options, (error, stdout, stderr) => {
        const code = systemCodeOf(error);
        if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
          const hint = 'Name the paths to review, and review the change a part at a time.';
          reject(badArgs(`The changes are over the limit of ${MAX_DIFF_BYTES / MEGABYTE} MB.`, hint));
        } else {
          resolve({ ok: !error, stdout, stderr: code === 'ENOENT' ? 'git is not installed' : oneLine(`${stderr}`) });
        }
      });
      child.stdin?.on('error', () => {}).end();
    });
  }

  async run(args: readonly string[]): Promise<Buffer> {
    const { ok, stdout, stderr } = await this.attempt(args);
    if (ok) return stdout;
    throw badArgs(
      `git ${args[0]} failed: ${stderr}`,
      phrase`Check that git status works here, or pass a diff with ${option('diffFile')}.`,
    );
  }

  /** The one line that git prints, or nothing if it fails. */
  async line(args: readonly string[]): Promise<string | undefined> {
    const { ok, stdout } = await this.attempt(args);
    return ok ? `${stdout}`.replace(/\r?\n$/, '') : undefined;
  }

  /** For a command that was given -z. */
  async list(args: readonly string[]): Promise<string[]> {
    return `${await this.run(args)}`.split('\0').filter((entry) => entry !== '');
  }

  /** The start of each blob in turn, from one process, and undefined for a blob that the repository lacks. */
  async *blobs(ids: readonly string[], maxBytes: number): AsyncGenerator<Blob | undefined, undefined> {
    if (ids.length === 0) return;
    const stdio = ['pipe', 'pipe', 'ignore'] as ['pipe', 'pipe', 'ignore'];
    const child = spawn('git', this.words(['cat-file', '--batch']), { env: this.env, stdio, windowsHide: true });
    child.on('error', () => {});
    child.stdin.on('error', () => {}).end(`${ids.join('\n')}\n`);
    // Each answer is a line "<id> blob <size>", the content and a line feed; or a line "<id> missing".
    let header = '';
    let open: { pieces: Buffer[]; size: number; read: number } | undefined;
    for await (let chunk of child.stdout as AsyncIterable<Buffer>) {
      while (chunk.length > 0) {
        const taken = open ? open.size + 1 - open.read : chunk.indexOf(LF) + 1 || chunk.length;
        const piece = chunk.subarray(0, taken);
        chunk = chunk.subarray(taken);
        if (open) {
          if (open.read < maxBytes) open.pieces.push(piece);
          open.read += piece.length;
          if (open.read <= open.size) continue;
          yield { bytes: Buffer.concat(open.pieces, Math.min(open.size, maxBytes)), size: open.size };
          open = undefined;
          continue;
        }
        header += piece;
        if (!header.endsWith('\n')) continue;
        const size = / (\d+)\n$/.exec(header)?.[1];
        header = '';
        if (size === undefined) yield undefined;
        else open = { pieces: [], size: Number(size), read: 0 };
      }
    }
  }

  private words(args: readonly string[]): string[] {
    return ['-C', this.directory, '--literal-pathspecs', ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
  }
}
