import type { RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk/unstable';
import { parse } from 'jsonc-parser';
import { fieldsOf, nonBlank } from '../../domain/json.ts';
import type { CallRequest } from '../../domain/leg/call.ts';
import { confine, pathScopeOf } from '../tools/files/path-scope.ts';

/** Session modes in which an agent asks before it writes, best first. */
export const CAREFUL_MODES = ['read-only', 'default'];

const HARMLESS_KINDS = ['read', 'search', 'think'];
const PATH_FIELDS = ['path', 'file_path', 'filePath', 'absolute_path'];

/** A council's seats have no tools unless the run grants them. */
function mayRead({ role, tools }: CallRequest): boolean {
  return role === 'solo' || role === 'leg' || Boolean(tools?.length);
}

/** Rules for one of OpenCode's own agents beat those for all, and a project can set them: so it gets a new agent. */
function openCodeConfig(request: CallRequest, given = '{}'): string {
  const config: { agent?: object } | undefined = parse(given);
  const reading = { read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny' }, grep: 'allow', glob: 'allow' };
  const amicus = { mode: 'primary', permission: { '*': 'deny', ...(mayRead(request) && reading) } };
  // Naming the session would send the prompt to a second model.
  const agent = { ...config?.agent, amicus, title: { disable: true } };
  return JSON.stringify({ ...config, agent, default_agent: 'amicus' });
}

/**
 * Refusing permission is not enough, because OpenCode and Codex write without asking unless they are told otherwise.
 * Every agent gets these, since one added in config may be either of them under another name.
 */
export function restrainedEnv(request: CallRequest, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (request.mode === 'Build') return env;
  return {
    ...env,
    OPENCODE_PERMISSION: JSON.stringify({ edit: 'deny', bash: 'deny' }),
    OPENCODE_CONFIG_CONTENT: openCodeConfig(request, env.OPENCODE_CONFIG_CONTENT),
    INITIAL_AGENT_MODE: 'read-only',
  };
}

/** Claude Code does not ask about what its settings already allow, so it is not given those tools. */
export function restrainingMeta(request: CallRequest): Record<string, unknown> | undefined {
  if (request.mode === 'Build') return undefined;
  return {
    claudeCode: { options: { tools: mayRead(request) ? ['Read', 'Grep', 'Glob'] : [], strictMcpConfig: true } },
  };
}

/** Held to the same reach as amicus's own tools. */
function isReadable(path: string, project: string): boolean {
  try {
    confine(pathScopeOf(project), path);
    return true;
  } catch {
    return false;
  }
}

export function isPermitted(
  { kind, locations, rawInput }: RequestPermissionRequest['toolCall'],
  { mode, project }: CallRequest,
): boolean {
  if (mode === 'Build') return true;
  // An agent need not fill in `locations`.
  const named = PATH_FIELDS.flatMap((field) => nonBlank(fieldsOf(rawInput)[field]) ?? []);
  const paths = [...named, ...(locations ?? []).map(({ path }) => path)];
  return HARMLESS_KINDS.includes(kind ?? '') && paths.every((path) => isReadable(path, project));
}

/** Never picks an "always" option, which the agent would save in the user's settings. */
export function permissionAnswer({ options }: RequestPermissionRequest, permitted: boolean): RequestPermissionResponse {
  const option = options.find(({ kind }) => kind === (permitted ? 'allow_once' : 'reject_once'));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}
