import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import { HOSTED, isHosted } from '../../domain/models/descriptors.ts';
import type { AgentCommand, Route } from '../../domain/route.ts';
import { environmentWithoutKeys } from '../../store/child-environment.ts';

/** Agents read these vendors' addresses from the same variables as amicus. */
const SHARED_ADDRESSES = ['anthropic', 'openai'];

/** The keys of the agent's own vendor. A gateway's key goes with the gateway's address, or not at all. */
function ownKeys({ provider, wireModel }: Route): NodeJS.ProcessEnv {
  const vendor = BUILTIN_AGENTS[provider]?.vendor ?? wireModel.split('/')[0] ?? '';
  if (!isHosted(vendor)) return {};
  const { keyNames, sharedKey } = HOSTED[vendor];
  const keys = Object.fromEntries(keyNames.map((name) => [name, process.env[name]]));
  const gateway = process.env[`${vendor.toUpperCase()}_BASE_URL`];
  // Only Gemini CLI reads that address, so any other agent would send the gateway's key to Google.
  if (sharedKey && process.env[sharedKey.addressName] && provider !== 'gemini') keys[sharedKey.keyName] = undefined;
  if (!gateway || SHARED_ADDRESSES.includes(vendor) || !Object.values(keys).some(Boolean)) return keys;
  if (provider !== 'gemini') return {};
  // Gemini CLI adds the API's version by itself.
  return { ...keys, GOOGLE_GEMINI_BASE_URL: process.env.GOOGLE_GEMINI_BASE_URL || gateway.replace(/\/v1\w*\/?$/, '') };
}

export function agentEnvironment(route: Route, agent: AgentCommand): NodeJS.ProcessEnv {
  // Claude Code will not start where CLAUDECODE says that it is already running.
  return { ...environmentWithoutKeys(), ...ownKeys(route), CLAUDECODE: undefined, ...agent.env };
}
