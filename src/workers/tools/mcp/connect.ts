import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { messageOf, systemCodeOf } from '../../../domain/errors.ts';
import type { McpServerSpec } from '../../../domain/leg/tools.ts';
import { DAY_MS } from '../../../domain/units.ts';
import { environmentWithoutKeys } from '../../../store/child-environment.ts';
import { packageVersion } from '../../../store/install.ts';
import { endProcessTree } from '../../../store/process-tree.ts';

const START_LIMIT_MS = 30_000;
const EXIT_GRACE_MS = 500;
/** The leg stops a call that hangs, so the SDK's own limit of a minute is moved out of the way. */
export const CALL_LIMIT_MS = DAY_MS;
/** OpenAI takes 128 tools in a request, and six are built in. */
export const MAX_TOOLS = 120;

/** To be tried in turn: an address does not say which of the two HTTP transports it speaks. */
async function transportsFor(server: McpServerSpec, cwd: string, onLog: (text: string) => void): Promise<Transport[]> {
  if ('command' in server) {
    const env = { ...environmentWithoutKeys(), ...server.env };
    const transport = new StdioClientTransport({
      command: server.command,
      args: server.args,
      env,
      cwd,
      stderr: 'pipe',
    });
    transport.stderr?.on('data', (piece) => onLog(String(piece)));
    return [transport];
  }
  const [{ StreamableHTTPClientTransport }, { SSEClientTransport }] = await Promise.all([
    import('@modelcontextprotocol/sdk/client/streamableHttp.js'),
    import('@modelcontextprotocol/sdk/client/sse.js'),
  ]);
  const url = new URL(server.url);
  const options = { requestInit: { headers: server.headers } };
  return [new StreamableHTTPClientTransport(url, options), new SSEClientTransport(url, options)];
}

/** A server gets a moment to leave by itself once its input closes. */
export async function disconnect(transport: Transport): Promise<void> {
  const pid = transport instanceof StdioClientTransport ? transport.pid : null;
  const timer = setTimeout(() => pid && endProcessTree(pid), EXIT_GRACE_MS);
  await transport.close().catch(() => {});
  clearTimeout(timer);
}

async function listTools(client: Client, transport: Transport): Promise<Tool[]> {
  await client.connect(transport, { timeout: CALL_LIMIT_MS });
  const tools: Tool[] = [];
  let cursor: string | undefined;
  while (client.getServerCapabilities()?.tools && tools.length <= MAX_TOOLS) {
    const page = await client.listTools({ cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
    if (!cursor) break;
  }
  return tools;
}

type Connection = { client: Client; transport: Transport; tools: Tool[] };

export async function connect(server: McpServerSpec, cwd: string, closed: AbortSignal): Promise<Connection> {
  let log = '';
  let timer: NodeJS.Timeout | undefined;
  const givenUp = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${START_LIMIT_MS / 1000} seconds`)), START_LIMIT_MS);
    closed.addEventListener('abort', () => reject(closed.reason));
  });
  givenUp.catch(() => {});
  let failure: unknown;
  try {
    for (const transport of await transportsFor(server, cwd, (text) => (log = (log + text).slice(-2000)))) {
      closed.throwIfAborted();
      const client = new Client({ name: 'amicus', version: packageVersion() });
      try {
        return { client, transport, tools: await Promise.race([listTools(client, transport), givenUp]) };
      } catch (error) {
        failure ??= error;
        await disconnect(transport);
      }
    }
  } finally {
    clearTimeout(timer);
  }
  if (systemCodeOf(failure) === 'ENOENT') throw new Error('its command was not found');
  const lines = log.trim().split('\n');
  throw new Error(lines.find((line) => /error\b.*:/i.test(line)) || lines.at(-1) || messageOf(failure));
}
