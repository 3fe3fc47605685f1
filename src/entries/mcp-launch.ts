// A run that the MCP server launches. Its request comes over the IPC channel, so that no prompt is in the process list.

import { withInterrupt } from '../features/launch/interrupt.ts';
import type { LaunchRequest } from '../mcp/launch/messages.ts';
import { runLaunch } from '../mcp/launch/run-launch.ts';

const cancellation = new AbortController();

process.on('message', async (message: LaunchRequest | 'cancel') => {
  if (message === 'cancel') return cancellation.abort();
  await withInterrupt((interrupt) => runLaunch(message, AbortSignal.any([interrupt, cancellation.signal])));
  process.channel?.unref();
});
