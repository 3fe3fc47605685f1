import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../domain/errors.ts';
import { nonBlank } from '../domain/json.ts';
import { CLIENTS, type Client } from '../domain/leg/session-choices.ts';
import { log } from '../features/about.ts';
import { projectFor } from '../features/hosts/agent-paths.ts';

const ROOTS_TIMEOUT_MS = 3000;
const CLIENT_NAMES: [Client, RegExp][] = [
  ['code-local', /claude[-_ ]?code/i],
  ['codex', /codex/i],
  ['gemini', /gemini[-_ ]?cli/i],
];

/** The host, as one call of a tool sees it. */
export interface Caller {
  client: Client;
  /** Codex names its conversation in each call. */
  threadId?: string;
  /** Aborted when the host cancels the call. */
  signal: AbortSignal;
  /** Aborted when the host has closed its end. */
  gone: AbortSignal;
  project(given: string | undefined): Promise<string>;
  /** Does nothing unless the host asked for progress. */
  progress(done: number, total: number, message: string): void;
  /** A log notification, which may follow the reply. */
  notify(data: unknown): void;
}

function unsent(error: unknown): void {
  log('debug', `A notification was not sent: ${messageOf(error)}`);
}

async function rootsOf(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    return roots.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => fileURLToPath(uri));
  } catch (error) {
    log('warn', `The client did not give its roots: ${messageOf(error)}`);
    return [];
  }
}

function clientOf(server: Server): Caller['client'] {
  const named = CLIENTS.find((client) => client === process.env.AMICUS_MCP_CLIENT);
  const name = server.getClientVersion()?.name ?? '';
  return named ?? CLIENT_NAMES.find(([, pattern]) => pattern.test(name))?.[0] ?? 'cowork';
}

export function callerOf(
  server: Server,
  request: RequestHandlerExtra<ServerRequest, ServerNotification>,
  gone: AbortSignal,
): Caller {
  const progressToken = request._meta?.progressToken;
  return {
    client: clientOf(server),
    threadId: nonBlank(request._meta?.threadId),
    signal: request.signal,
    gone,
    project: (given) => projectFor(given, () => rootsOf(server)),
    progress(progress, total, message): void {
      if (progressToken === undefined) return;
      const params = { progressToken, progress, total, message };
      request.sendNotification({ method: 'notifications/progress', params }).catch(unsent);
    },
    notify(data): void {
      server.sendLoggingMessage({ level: 'info', logger: 'amicus', data }).catch(unsent);
    },
  };
}
