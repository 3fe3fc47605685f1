import type { VNode } from 'preact';
import type { LiveDocument } from '../../../../domain/documents/runs/live.ts';
import { formatCost, formatCount, formatDollars } from '../../../../domain/text/format.ts';
import { totalTokens } from '../../../../domain/usage.ts';
import { Status } from '../../../../features/report/components/marks.tsx';
import { Outcome } from '../../../../features/report/components/outcome.tsx';
import { Bar } from '../../../../features/report/components/record.tsx';
import type { ReportView } from '../../../../features/report/view/report.ts';
import type { Namer } from '../../../../features/report/view/seats.ts';
import type { WorkspaceRun } from '../../../../features/workspace/read-run.ts';
import { formatWhen } from '../runs.tsx';
import { Parts } from './parts.tsx';
import { StageRail } from './stage-rail.tsx';

const HEADLINES: Record<string, string> = {
  running: 'In progress',
  complete: 'Complete',
  partial: 'Partly complete',
  aborted: 'Aborted',
  error: 'Failed',
  crashed: 'Crashed',
};

/** The verdict; before there is one, how the run stands. */
export function Headline({
  live,
  status,
  view,
  name,
}: {
  live: LiveDocument;
  status: string;
  view: ReportView | undefined;
  name: Namer;
}): VNode {
  if (view) return <Outcome view={view} />;
  return (
    <div class="outcome">
      <h1>{HEADLINES[status] ?? 'Timed out'}</h1>
      {live.reason && <p>{name(live.reason)}</p>}
      {live.recovery && <p class="lead">{live.recovery}</p>}
    </div>
  );
}

export function Progress({ live, status, legs }: Pick<WorkspaceRun, 'live' | 'status' | 'legs'>): VNode {
  const { usage } = live;
  const isPartlyUnknown = Boolean(usage?.cost.amount) && legs.some((leg) => leg.usage?.cost.amount === null);
  const cap = live.type === 'council-run' ? live.maxCost : null;
  const share = cap ? (usage?.cost.amount ?? 0) / cap : 0;
  return (
    <div class="card progress">
      {live.type === 'council-run' && <StageRail live={live} runStatus={status} />}
      <dl class="facts">
        <div>
          <dt>Status</dt>
          <dd>
            <Status of={status} />
          </dd>
        </div>
        <div>
          {/* Nothing records the moment of a crash, so the time that the run took is not known. */}
          <dt>{status === 'crashed' ? 'Last heard from' : 'Time'}</dt>
          <dd>{status === 'crashed' ? formatWhen(live.completedAt) : live.elapsed}</dd>
        </div>
        <div>
          <dt>Tokens</dt>
          <dd>{usage ? formatCount(totalTokens(usage.tokens)) : '—'}</dd>
        </div>
        <div>
          <dt>{cap ? `Cost, of ${formatDollars(cap)}` : 'Cost'}</dt>
          <dd>
            {formatCost(usage?.cost)}
            {isPartlyUnknown && ' + unpriced legs'}
            {cap && <Bar length={share} tone={share > 0.8 ? 'warn' : 'busy'} />}
          </dd>
        </div>
      </dl>
      {live.type === 'council-run' && live.parts && <Parts parts={live.parts} isRunning={live.status === 'running'} />}
    </div>
  );
}
