import type { ToolResult } from './message.ts';

export const TOOL_REFUSED = 'The user refused this. Do not try it again.';
export const TOOL_SKIPPED = 'The user stopped the turn, so this was not run.';
export const TOOL_INTERRUPTED = 'The tool was stopped by the user, and may have run in part.';

/** How a tool call ended, in a word or two. It is read from the output, since that is all that a session stores. */
export function toolOutcome({ name, output, isError }: ToolResult): string {
  if (!isError) return 'done';
  if (output === TOOL_REFUSED) return 'refused';
  if (output === TOOL_SKIPPED) return 'not run';
  const lastLine = name === 'shell' ? output.slice(output.lastIndexOf('\n') + 1) : '';
  const exitCode = /^\[Exit code (\d+)\]$/.exec(lastLine)?.[1];
  if (exitCode) return `ran, exit code ${exitCode}`;
  return /^\[(Stopped|Ended by) /.test(lastLine) || output.startsWith('The tool was stopped') ? 'stopped' : 'failed';
}
