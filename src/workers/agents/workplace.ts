// Where an agent works: in Build mode the project, and otherwise a throwaway copy of it.
import { mkdirSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import { AmicusError } from '../../domain/errors.ts';
import type { CallRequest } from '../../domain/leg/call.ts';
import type { AgentCommand } from '../../domain/route.ts';
import { makeProjectCopy, type ProjectCopy } from '../../store/copy/project-copy.ts';
import { isFile } from '../../store/files/inspect.ts';
import { CallError } from '../providers/failures/call-error.ts';
import { confineAgent } from './confine-agent.ts';
import { agentEnvironment } from './environment.ts';
import { restrain } from './restraints.ts';

export interface Workplace {
  command: AgentCommand;
  /** It runs in the sandbox, where most of the home is hidden. */
  isConfined?: boolean;
  cwd: string;
  env: NodeJS.ProcessEnv;
  sessionMeta?: Record<string, unknown>;
  toCopyPaths(text: string): string;
  toProjectPaths(text: string): string;
  close(): Promise<void>;
}

/** These would lead an agent back to the real project, or to the editor that has it open. */
const PROJECT_POINTERS =
  /^(?:GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)|OLDPWD|INIT_CWD|\w+_PROJECT_DIR|GEMINI_CLI_IDE_\w+|CLAUDE_CODE_SSE_PORT)$/;

function isSession({ role }: CallRequest): boolean {
  return role === 'solo' || role === 'leg';
}

/** A council's seats have no tools unless the run grants them. */
function mayRead(request: CallRequest): boolean {
  return (isSession(request) && request.mode !== 'Answer') || Boolean(request.tools?.length);
}

/** amicus cannot take the tools from an agent that it does not know, so such a reviewer may read in any case. */
function willRead(request: CallRequest): boolean {
  if (request.mode === 'Answer') return false;
  const isUnknown = !Object.hasOwn(BUILTIN_AGENTS, request.route.provider);
  return mayRead(request) || (isUnknown && request.role !== 'repair' && request.role !== 'chair');
}

/** A command in config.json may name its program or script from the project, which is no longer where it starts. */
function anchored(agent: AgentCommand, project: string): AgentCommand {
  const anchor = (word: string): string =>
    /[./\\]/.test(word) && isFile(resolve(project, word)) ? resolve(project, word) : word;
  return {
    ...agent,
    command: /[/\\]/.test(agent.command) ? anchor(agent.command) : agent.command,
    args: agent.args?.map(anchor),
  };
}

/** A finding's location is from the project, as in the material. Other answers get the project's full path. */
function withProjectPaths(text: string, copy: string, request: CallRequest): string {
  const { project } = request;
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const inProject = isSession(request) ? project + sep : '';
  return text
    .replaceAll(pathToFileURL(copy).href, () => pathToFileURL(project).href)
    .replaceAll(inJson(copy + sep), () => inJson(inProject))
    .replaceAll(copy + sep, () => inProject)
    .replaceAll(copy, () => project);
}

async function copyFor(request: CallRequest, signal: AbortSignal): Promise<ProjectCopy> {
  try {
    const { project, readFrom, reviewed = 'working-tree', excluded } = request;
    if (!willRead(request)) return await makeProjectCopy(project, 'empty', signal);
    // The directory of the run's tools already holds what is under review.
    return await makeProjectCopy(readFrom ?? project, readFrom ? 'working-tree' : reviewed, signal, excluded);
  } catch (error) {
    if (!(error instanceof AmicusError)) throw error;
    throw new CallError({
      class: 'other',
      message: `was not started: ${error.message}`,
      remedy: error.hint ?? undefined,
    });
  }
}

export async function openWorkplace(
  request: CallRequest,
  agent: AgentCommand,
  signal: AbortSignal,
): Promise<Workplace> {
  const { project, route } = request;
  const given = agentEnvironment(route, agent);
  if (request.mode === 'Build') {
    const same = (text: string): string => text;
    // A saved session would be the one that `claude -c` and the sidecar pick up next.
    const sessionMeta = { claudeCode: { options: { persistSession: false } } };
    return {
      command: agent,
      cwd: project,
      env: given,
      sessionMeta,
      toCopyPaths: same,
      toProjectPaths: same,
      close: async () => {},
    };
  }
  const copy = await copyFor(request, signal);
  try {
    // Its temporary files go when the copy does.
    const temp = join(copy.holder, '.tmp');
    mkdirSync(temp);
    const kept = Object.fromEntries(Object.entries(given).filter(([name]) => !PROJECT_POINTERS.test(name)));
    const env = { ...kept, PWD: copy.path, TMPDIR: temp };
    const command = anchored(agent, project);
    const restraints = restrain(route.provider, { command, project, copy, env, mayRead: mayRead(request) });
    const confined = await confineAgent({
      id: route.provider,
      command,
      project,
      holder: copy.holder,
      cwd: copy.path,
      env,
    });
    return {
      command: confined ?? command,
      isConfined: confined !== undefined,
      cwd: copy.path,
      env: { ...env, ...restraints.env },
      sessionMeta: restraints.sessionMeta,
      toCopyPaths: (text) => text.replaceAll(project, () => copy.path),
      toProjectPaths: (text) => withProjectPaths(text, copy.path, request),
      close: copy.remove,
    };
  } catch (error) {
    await copy.remove();
    throw error;
  }
}
