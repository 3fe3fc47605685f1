import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { badArgs } from '../domain/errors.ts';
import { isDirectory, isFile, isWritableDir, realPath } from './files/inspect.ts';

export function configDir(): string {
  return resolve(process.env.AMICUS_CONFIG_DIR || join(homedir(), '.config', 'amicus'));
}

export function spendLedgerPath(): string {
  return join(configDir(), 'spend-ledger.jsonl');
}

export function councilLedgerPath(): string {
  return join(configDir(), 'council-ledger.jsonl');
}

export function decisionLedgerPath(): string {
  return join(configDir(), 'decision-ledger.jsonl');
}

/** Holds what each branch's last review left, and the record of the user's own denials. */
export function reviewMemoryDir(): string {
  return join(configDir(), 'reviews');
}

export function claudeDir(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
}

/** Where Claude Code lists its MCP servers. */
export function claudeConfigPath(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
}

export function codexDir(env = process.env): string {
  return env.CODEX_HOME || join(homedir(), '.codex');
}

export function geminiDir(env = process.env): string {
  return join(env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

/** The absolute project directory: the one given, else AMICUS_PROJECT_DIR, else the working directory. */
export function projectPath(project?: string): string {
  return resolve(project || process.env.AMICUS_PROJECT_DIR || '.');
}

/** As `projectPath`, for a project that has to exist. */
export function resolveProject(project?: string): string {
  const directory = projectPath(project);
  if (isDirectory(directory)) return directory;
  throw badArgs(`The project directory ${directory} does not exist.`, 'Name a directory that exists.');
}

/** Of a council that is given no directory. `runsDir` is the config's. */
export function defaultRunDir(project: string, runId: string, runsDir = '.'): string {
  return resolve(project, runsDir.trim().replace(/^~(?=$|[\\/])/, homedir), `council-${runId}`);
}

export function sessionStoreDir(project: string): string {
  return join(project, '.claude', 'amicus_sessions');
}

/**
 * The directory whose session store has a council's legs and its pointer. That is the project, unless the project is
 * read-only: then the run directory stands in for it, and goes on doing so.
 */
export function sessionsHome({ project, runDir, runId }: { project: string; runDir: string; runId: string }): string {
  return isFile(councilPointerPath(runDir, runId)) || !isWritableDir(sessionStoreDir(project)) ? runDir : project;
}

/** Where the ids of a project's runs are claimed. */
export function idClaims(project: string, id: string): { dir: string; prefix: string } {
  return { dir: join(sessionStoreDir(project), '.claims'), prefix: `${id}.` };
}

/** Of a session, a leg or a wave. The id must have passed `checkId`. */
export function sessionDir(project: string, id: string): string {
  return join(sessionStoreDir(project), id);
}

export function councilPointerPath(project: string, runId: string): string {
  return join(sessionStoreDir(project), `council-${runId}.json`);
}

/** The top of the working tree that holds `project`, or else the project. */
export function repositoryRootOf(project: string): string {
  const start = realPath(project);
  for (let directory = start; ; directory = dirname(directory)) {
    if (existsSync(join(directory, '.git'))) return directory;
    if (dirname(directory) === directory) return start;
  }
}
