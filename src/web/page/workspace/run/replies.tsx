import type { VNode } from 'preact';
import { formatCost, formatDuration } from '../../../../domain/text/format.ts';
import { Sign, Status, toneOf } from '../../../../features/report/components/marks.tsx';
import type { Namer } from '../../../../features/report/view/seats.ts';
import type { WorkspaceLeg } from '../../../../features/workspace/read-run.ts';
import { useLoaded } from '../../api.ts';
import { Alert, Empty } from '../../frame.tsx';
import { Markdown } from '../../markdown.tsx';
import { type SeatRow, workOf } from './seat-rows.ts';

/** What spoils a reply whose call went well. */
function flawOf(seat: SeatRow, leg: WorkspaceLeg): string | undefined {
  if (seat.unreadable?.includes(leg)) return 'unreadable';
  return leg.status === 'complete' && leg.truncated ? 'cut off' : undefined;
}

function Reply({ seat, leg, name }: { seat: SeatRow; leg: WorkspaceLeg; name: Namer }): VNode {
  const flaw = flawOf(seat, leg);
  const { data, error } = useLoaded<string>(`runs/${leg.taskId}/reply`, undefined, leg.status);
  const arriving = leg.excerpt ? `…${leg.excerpt}` : leg.latestActivity;
  return (
    <article class="card reply">
      <header>
        <h2>{`${workOf(seat, leg)} by ${seat.name}`}</h2>
        <span class="meta">
          {formatDuration(leg.durationMs ?? 0)} · {formatCost(leg.usage?.cost)}
        </span>
        <Status of={flaw ? 'partial' : leg.status}>{flaw}</Status>
      </header>
      <div class="padded">
        <Alert text={leg.reason ? name(leg.reason) : error} />
        {leg.remedy && <p class="remedy">Try: {name(leg.remedy)}</p>}
        {leg.status === 'running' ? <pre>{arriving}</pre> : data && <Markdown text={data} />}
        {leg.truncated && <p class="remedy">This reply was cut off at the output limit.</p>}
      </div>
    </article>
  );
}

interface RepliesProps {
  runId: string;
  rows: SeatRow[];
  legId: string | undefined;
  name: Namer;
}

export function Replies({ runId, rows, legId, name }: RepliesProps): VNode {
  const replies = rows.flatMap((seat) => seat.legs.map((leg) => ({ leg, seat })));
  const chosen = replies.find(({ leg }) => leg.taskId === legId) ?? replies[0];
  if (!chosen) return <Empty title="No model has been called yet" />;
  return (
    <div class="split">
      <nav class="card picker" aria-label="Replies">
        {replies.map(({ leg, seat }) => (
          <a key={leg.taskId} href={`#/runs/${runId}/replies/${leg.taskId}`} aria-current={leg === chosen.leg}>
            <Sign tone={flawOf(seat, leg) ? 'warn' : toneOf(leg.status)} /> <b>{seat.name}</b>{' '}
            <span class="meta">{workOf(seat, leg)}</span>
          </a>
        ))}
      </nav>
      <Reply {...chosen} name={name} />
    </div>
  );
}
