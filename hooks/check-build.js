// A plugin installed from git has no dist/, and its first build may take longer than Claude Code waits for a server.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = dirname(import.meta.dirname);

if (!existsSync(join(root, 'dist', 'cli.js'))) {
  const systemMessage = `The amicus plugin is building itself for its first use. If its tools do not appear, reconnect it with /mcp, or run npm ci in ${root} and restart Claude Code.`;
  console.log(JSON.stringify({ systemMessage }));
}
