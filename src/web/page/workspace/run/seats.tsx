import type { VNode } from 'preact';
import { formatCost, formatCount } from '../../../../domain/text/format.ts';
import { sumUsage, totalTokens } from '../../../../domain/usage.ts';
import { Sign, Status, toneOf } from '../../../../features/report/components/marks.tsx';
import type { Namer } from '../../../../features/report/view/seats.ts';
import { latestOf, type SeatRow, workOf } from './seat-rows.ts';

interface SeatsProps {
  runId: string;
  rows: SeatRow[];
  blind: boolean;
  name: Namer;
}

function SeatCard({ runId, seat, blind, name }: Omit<SeatsProps, 'rows'> & { seat: SeatRow }): VNode {
  const latest = latestOf(seat.legs);
  const usages = seat.legs.flatMap((leg) => leg.usage ?? []);
  const { tokens, cost } = sumUsage(usages);
  const isLive = latest?.status === 'running';
  // A finished seat is remembered for its review, not for its judging.
  const text = isLive ? latest.excerpt : seat.legs.find((leg) => leg.status === 'complete')?.excerpt;
  const placeholder = seat.status === 'waiting' || isLive ? (latest?.latestActivity ?? 'Not started') : 'No reply';
  return (
    <li class="card seat">
      <header>
        <h2>{seat.name}</h2>
        {seat.role && <span class="tag busy">{seat.role}</span>}
        {seat.retried && <span class="tag warn">retried</span>}
        {seat.legs.some((leg) => leg.truncated) && <span class="tag warn">cut off</span>}
        {Boolean(seat.unreadable?.length) && <span class="tag warn">unreadable</span>}
        <Status of={seat.status}>{latest?.stalled ? `stalled ${latest.stalledForSeconds}s` : seat.status}</Status>
      </header>
      <p class="meta">{blind ? 'Model hidden' : latest?.model}</p>
      <div class={isLive && text ? 'stream live' : 'stream'}>
        <p>{latest?.reason ? name(latest.reason) : text?.replace(/\s+/g, ' ') || placeholder}</p>
      </div>
      {latest?.remedy && <p class="remedy">Try: {name(latest.remedy)}</p>}
      <footer>
        {seat.legs.map((leg) => (
          <a
            key={leg.taskId}
            href={`#/runs/${runId}/replies/${leg.taskId}`}
            aria-label={`${workOf(seat, leg)} by ${seat.name}: ${leg.status}`}
          >
            <Sign tone={toneOf(leg.status)} /> {workOf(seat, leg)}
          </a>
        ))}
        {usages.length > 0 && (
          <span class="figure">
            {formatCount(totalTokens(tokens))} tokens · {formatCost(cost)}
          </span>
        )}
      </footer>
    </li>
  );
}

export function Seats({ rows, ...shared }: SeatsProps): VNode {
  return (
    <ul class="seats">
      {rows.map((seat) => (
        <SeatCard key={seat.key} seat={seat} {...shared} />
      ))}
    </ul>
  );
}
