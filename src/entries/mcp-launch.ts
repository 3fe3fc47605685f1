// A run that the MCP server launches. Its request comes over the IPC channel, so that no prompt is in the process list.

import type { LaunchRequest } from '../mcp/launch/messages.ts';
import { runLaunch } from '../mcp/launch/run.ts';
import { withInterrupt } from '../operations/launch/interrupt.ts';

const cancellation = new AbortController();

process.on('message', async (message: LaunchRequest | 'cancel') => {
  if (message === 'cancel') return cancellation.abort();
  await withInterrupt((interrupt) => runLaunch(message, AbortSignal.any([interrupt, cancellation.signal])));
  process.channel?.unref();
});
