import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, install } from './programs.ts';

const PACKAGES = [
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.3',
  '@google/gemini-cli@0.72.0',
  '@agentclientprotocol/claude-agent-acp@0.101.0',
  '@agentclientprotocol/codex-acp@2.13.0',
];

/**
 * Installs the three agents, their adapters and the Node 22 that they need into .cache, and returns the directories
 * to put on PATH. A copy that is already on the machine is never used, because it may be logged in.
 */
export function installAgents() {
  const node = join(CACHE, 'node-22');
  const agents = join(CACHE, 'agents');
  const directories = [join(agents, 'node_modules', '.bin'), join(node, 'bin')];
  if (!existsSync(join(node, 'bin', 'node'))) {
    install('micromamba', ['create', '--yes', '--prefix', node, '--channel', 'conda-forge', 'nodejs=22']);
  }
  if (!existsSync(join(agents, 'package-lock.json'))) install('npm', ['install', '--prefix', agents, ...PACKAGES]);
  return directories;
}
