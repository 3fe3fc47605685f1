import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(REPOSITORY, 'dist', 'cli.js');

interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Standard input; with `null` it stays open, for the test to write to. */
  input?: string | Buffer | null;
}

/** A scratch home and project, and the built CLI running in them. */
export function sandbox({ config, env: extraEnv }: { config?: object; env?: RunOptions['env'] } = {}) {
  const root = mkdtempSync(join(process.env.TEST_SCRATCH_ROOT ?? tmpdir(), 'box-'));
  const home = join(root, 'home');
  const project = join(root, 'my projé');
  const configDir = join(home, '.config', 'amicus');
  const env = { ...process.env, HOME: home, USERPROFILE: home, APPDATA: home, ...extraEnv };
  for (const directory of [home, project]) mkdirSync(directory);

  /** Paths are relative to the project. */
  const path = (...segments: string[]) => resolve(project, ...segments);
  const read = (...segments: string[]) => readFileSync(path(...segments), 'utf8');
  const write = (file: string, content: string | Buffer | object) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(
      path(file),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
    return path(file);
  };
  if (config) write(join(configDir, 'config.json'), config);

  function start(args: string[], options: RunOptions = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => {});
    if (options.input !== null) child.stdin.end(options.input);
    const done = new Promise<typeof output & { code: number | null; json(): any }>((finish) => {
      child.on('close', (code) => finish({ ...output, code, json: () => JSON.parse(output.stdout) }));
    });
    return { child, output, done };
  }

  return {
    root,
    home,
    project,
    configDir,
    env,
    path,
    read,
    write,
    start,
    readJson: (...segments: string[]) => JSON.parse(read(...segments)),
    readLines: (...segments: string[]) =>
      read(...segments)
        .split('\n')
        .flatMap((line) => (line ? [JSON.parse(line)] : [])),
    sessionPath: (...segments: string[]) => path('.claude', 'amicus_sessions', ...segments),
    run: (args: string[], options?: RunOptions) => start(args, options).done,
  };
}

export type Sandbox = ReturnType<typeof sandbox>;

/** Polls until `probe` gives something truthy without throwing. */
export async function until<Value>(
  probe: () => Value | Promise<Value>,
  what = 'the condition',
  everyMs = 20,
): Promise<Value> {
  let failure;
  for (const giveUpAt = Date.now() + 60_000; Date.now() < giveUpAt; await sleep(everyMs)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      failure = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}`, { cause: failure });
}
