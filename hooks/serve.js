// Starts the plugin's MCP server. A plugin that came from git has no dist/, so it is built the first time.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const ABANDONED_AFTER_MS = 5 * 60_000;

const root = dirname(import.meta.dirname);
const cli = join(root, 'dist', 'cli.js');
const lock = join(root, '.cache', 'building');

/** Two sessions can start at once, and only one may build. */
function takeLock() {
  const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (age > ABANDONED_AFTER_MS) rmSync(lock, { recursive: true, force: true });
  mkdirSync(dirname(lock), { recursive: true });
  return mkdirSync(lock, { recursive: true }) !== undefined;
}

function build() {
  // Standard output belongs to the protocol.
  const run = (command) => execSync(command, { cwd: root, stdio: ['ignore', 2, 2], windowsHide: true });
  // npm writes this file last. Claude Code may have installed the packages already.
  if (!existsSync(join(root, 'node_modules', '.package-lock.json'))) run('npm ci --include=dev --ignore-scripts');
  run('node --import tsx scripts/build.ts');
}

try {
  while (!existsSync(cli) || existsSync(lock)) {
    if (!takeLock()) await sleep(200);
    else {
      try {
        if (!existsSync(cli)) build();
      } finally {
        rmSync(lock, { recursive: true, force: true });
      }
      break;
    }
  }
} catch (error) {
  console.error(
    `The amicus plugin could not be built: ${error.message}\nRun npm ci in ${root}, then restart Claude Code.`,
  );
  process.exit(1);
}
await import(pathToFileURL(cli).href);
