import type { ConversationLine } from '../../domain/documents/runs/metadata.ts';
import type { RunDocument } from '../../domain/documents/runs/run.ts';
import { paragraphs } from '../../domain/text/plain.ts';

function entry({ role, content, timestamp, type, toolCall, isError }: ConversationLine): string {
  const speaker = type === 'tool_result' ? `tool result${isError ? ', error' : ''}` : (role ?? type);
  const call = toolCall && `[tool_use: ${toolCall.name}] ${JSON.stringify(toolCall.input) ?? ''}`;
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  return `[${speaker}${timestamp ? ` @ ${timestamp}` : ''}] ${[text, call].filter(Boolean).join('\n')}`;
}

export function conversationText(lines: readonly ConversationLine[]): string {
  return lines.map(entry).join('\n\n') || 'No conversation has been recorded.';
}

/** Why an answer may not be what was asked for. */
export function caveatsOf({ truncated, fallback }: Pick<RunDocument, 'truncated' | 'fallback'>): string[] {
  return [
    ...(truncated ? ['cut at the output cap'] : []),
    ...(fallback ? [`in place of ${fallback.from} (${fallback.reason})`] : []),
  ];
}

export function statusText(run: Pick<RunDocument, 'status' | 'truncated' | 'fallback'>): string {
  return [run.status, ...caveatsOf(run)].join(', ');
}

/** The summary; and for a session that did not complete, why. */
export function summaryText(run: RunDocument): string {
  const { taskId, status, summary, error } = run;
  if (status === 'complete') {
    const caveats = caveatsOf(run).join(', ');
    return paragraphs(
      caveats && `[The answer of ${run.model}: ${caveats}]`,
      summary?.trim() || `${taskId} completed, and left no summary.`,
    );
  }
  if (status === 'running') return `${taskId} is still running, and has no summary yet.`;
  const outcome = `${taskId} ended as ${status}${error && error !== status ? `: ${error}` : '.'}`;
  return summary?.trim() ? `${outcome}\n\n${summary.trim()}` : outcome;
}

export function legHeading(leg: Pick<RunDocument, 'taskId' | 'model' | 'status'> & { role?: string }): string {
  return `## ${leg.taskId}: ${leg.model} (${leg.role ? `${leg.role}, ` : ''}${leg.status})`;
}
