import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { SandboxSettings } from '../../domain/config/config.ts';
import { loadConfig } from '../config/config.ts';

/** From the user's own config alone, with its paths made absolute. */
export function sandboxSettings(): SandboxSettings & { read: string[]; agentPaths: string[] } {
  const { sandbox = {} } = loadConfig();
  const absolute = (paths: string[] = []): string[] =>
    paths.map((path) => resolve(homedir(), path.replace(/^~[\\/]/, '')));
  return { ...sandbox, read: absolute(sandbox.read), agentPaths: absolute(sandbox.agentPaths) };
}
