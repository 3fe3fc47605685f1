import { version } from '../about.ts';
import type { RegisteredServer } from './status.ts';

const PROBE_TIMEOUT_MS = 15_000;

/** Starts a registered server as its host would, and counts its tools. Rejects with the cause. */
export async function probeServer(server: RegisteredServer): Promise<{ tools: number }> {
  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    import('@modelcontextprotocol/sdk/client/index.js'),
    import('@modelcontextprotocol/sdk/client/stdio.js'),
  ]);
  const client = new Client({ name: 'amicus-doctor', version: version() });
  const limit = { timeout: PROBE_TIMEOUT_MS };
  try {
    await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }), limit);
    return { tools: (await client.listTools({}, limit)).tools.length };
  } finally {
    await client.close();
  }
}
