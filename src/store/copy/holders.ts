// Each copy lies in a temporary directory, its holder, which names the process that made it.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { chmod, lstat, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fieldsOf, parseJson } from '../../domain/json.ts';
import { DAY_MS } from '../../domain/units.ts';
import { isAlive, isElsewhere, thisProcess } from '../runs/owner.ts';

export const HOLDER_NAME = /^amicus-copy-(\d+)-\w{6}$/;

const OWNER_FILE = join('.git', 'owner.json');
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

const held = new Set<string>();

function removeHeldAtExit(): void {
  for (const holder of held) {
    try {
      rmSync(holder, REMOVAL);
    } catch {
      // The next run tries again.
    }
  }
}

export function makeHolder(): string {
  const owner = thisProcess();
  const holder = realpathSync.native(mkdtempSync(join(tmpdir(), `amicus-copy-${owner.pid}-`)));
  if (held.size === 0) process.on('exit', removeHeldAtExit);
  held.add(holder);
  // An empty repository ends git's search upwards, which would find the project's own if TMPDIR lay inside it.
  for (const name of ['objects', 'refs']) mkdirSync(join(holder, '.git', name), { recursive: true });
  writeFileSync(join(holder, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  writeFileSync(join(holder, OWNER_FILE), JSON.stringify(owner));
  return holder;
}

async function makeWritable(directory: string): Promise<void> {
  await chmod(directory, 0o700);
  for (const entry of await readdir(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(directory, entry.name));
  }
}

export async function removeHolder(holder: string): Promise<void> {
  const { execFile } = await import('node:child_process');
  // Node's own removal is several times slower on a large copy, so it only takes what is left.
  if (process.platform !== 'win32') await new Promise((done) => execFile('/bin/rm', ['-rf', '--', holder], done));
  await rm(holder, REMOVAL)
    // Some tools, such as Go, leave read-only directories.
    .catch(() => makeWritable(holder).then(() => rm(holder, REMOVAL)))
    // What is still in use goes with the next run.
    .catch(() => {});
  if (held.delete(holder) && held.size === 0) process.off('exit', removeHeldAtExit);
}

/** Removes this user's copies whose process has gone, as after a kill. It never rejects. */
export async function removeAbandonedCopies(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const pid = HOLDER_NAME.exec(name)?.[1];
    if (!pid) continue;
    const holder = join(tmpdir(), name);
    const stats = await lstat(holder).catch(() => undefined);
    if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    const recorded = await readFile(join(holder, OWNER_FILE), 'utf8').catch(() => '{}');
    const owner = { ...fieldsOf(parseJson(recorded)), pid: Number(pid) };
    // Another container may share this directory, and there only age can tell that a copy was abandoned.
    const isAbandoned = isElsewhere(owner) ? Date.now() - stats.mtimeMs > DAY_MS : !isAlive(owner);
    if (isAbandoned) await removeHolder(holder);
  }
}
