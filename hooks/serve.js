// Starts the plugin's MCP server. A plugin that came from git has no dist/, so it is built the first time.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const root = dirname(import.meta.dirname);
const cli = join(root, 'dist', 'cli.js');
const lock = join(root, '.cache', 'building');

function isBuilding() {
  try {
    return process.kill(Number(readFileSync(lock, 'utf8')), 0);
  } catch {
    return false;
  }
}

function build() {
  // Standard output belongs to the protocol.
  const run = (command) => execSync(command, { cwd: root, stdio: ['ignore', 2, 2], windowsHide: true });
  // npm writes this file last. Claude Code may have installed the packages already.
  if (!existsSync(join(root, 'node_modules', '.package-lock.json'))) run('npm ci --include=dev --ignore-scripts');
  run('node --import tsx scripts/build.ts');
}

// Another session may have started first.
while (isBuilding()) await sleep(200);
try {
  // A lock that is still there is that of a build that was cut short.
  if (!existsSync(cli) || existsSync(lock)) {
    mkdirSync(dirname(lock), { recursive: true });
    writeFileSync(lock, String(process.pid));
    build();
    rmSync(lock, { force: true });
  }
} catch (error) {
  console.error(
    `The amicus plugin could not be built: ${error.message}\nRun npm ci in ${root}, then restart Claude Code.`,
  );
  process.exit(1);
}
await import(pathToFileURL(cli).href);
