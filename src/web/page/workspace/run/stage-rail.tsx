import type { VNode } from 'preact';
import type { StageName } from '../../../../domain/documents/council/council-run.ts';
import type { LiveCouncil } from '../../../../domain/documents/runs/live.ts';
import { Sign, toneOf } from '../../../../features/report/components/marks.tsx';

const STAGE_TITLES: Record<StageName, string> = {
  stage1: 'Reviews',
  stage2: 'Cross-review',
  'tally-provisional': 'First tally',
  'debate-defense': 'Defence',
  'debate-revote': 'Re-vote',
  tally: 'Tally',
  'tally-final': 'Final tally',
  chair: 'Chair',
  verdict: 'Verdict',
};

const PLAIN_RUN: StageName[] = ['stage1', 'stage2', 'tally', 'chair', 'verdict'];

/** The stages that have begun, then those that are sure to follow. */
function stagesAhead(begun: StageName[]): StageName[] {
  const debating = begun.includes('tally-provisional');
  return PLAIN_RUN.map((name) => (name === 'tally' && debating ? 'tally-final' : name)).filter(
    (name) => !begun.includes(name),
  );
}

export function StageRail({ live }: { live: LiveCouncil }): VNode {
  const ahead = stagesAhead(live.stages.map((stage) => stage.name));
  const stages = [
    ...live.stages.map(({ name, status }) => ({
      name,
      status: live.status === 'aborted' && status === 'error' ? 'aborted' : status,
    })),
    ...ahead.map((name) => ({ name, status: live.status === 'running' ? 'waiting' : 'not run' })),
  ];
  return (
    <ol class="rail" aria-label="Stages">
      {stages.map(({ name, status }) => (
        <li key={name} class={toneOf(status)} aria-current={status === 'running' && 'step'}>
          <Sign tone={toneOf(status)} />
          <b>{STAGE_TITLES[name]}</b>
          <span class="meta">
            {status === 'running' && live.legsTotal ? `${live.legsComplete} of ${live.legsTotal} ended` : status}
          </span>
        </li>
      ))}
    </ol>
  );
}
