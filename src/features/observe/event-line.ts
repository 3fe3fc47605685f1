import type { RunEvent } from '../../domain/documents/runs/event.ts';
import { formatCost, formatDuration } from '../../domain/text/format.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';

const MAX_REASON_CHARS = 200;

/** As in `[leg-terminal] 1a2b3c4d-1 openai/gpt complete 4.2s $0.0110`. */
export function formatEvent(event: RunEvent): string {
  const parts = [
    event.legId ?? event.id,
    event.part && `part ${event.part}`,
    event.stage,
    event.issue,
    event.provider,
    event.toModel ? `${event.fromModel} → ${event.toModel}` : event.model,
    (event.bench ?? event.models)?.join(', '),
    event.chair && `chair ${event.chair}`,
    event.retryOf && `retry of ${event.retryOf}`,
    event.status ?? (event.from && `→ ${event.to}`),
    typeof event.limit === 'number' && `limit ${event.limit}`,
    typeof event.delayMs === 'number' && `wait ${formatDuration(event.delayMs)}`,
    typeof event.durationMs === 'number' && formatDuration(event.durationMs),
    event.usage && formatCost(event.usage.cost),
    typeof event.exitCode === 'number' && `exit ${event.exitCode}`,
    event.reason && `(${shorten(String(event.reason), MAX_REASON_CHARS)})`,
  ];
  return oneLine(`[${event.event}] ${parts.filter(Boolean).join(' ')}`);
}
