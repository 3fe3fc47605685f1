import type { VNode } from 'preact';
import { STAGES, STAGES_OF_EVERY_RUN, type StageName } from '../../../../domain/council/stage-table.ts';
import type { LiveCouncil } from '../../../../domain/documents/runs/live.ts';
import { Sign, toneOf } from '../../../../features/report/components/marks.tsx';

const TASK_LABELS: Partial<Record<StageName, string>> = { stage1: 'Answers', stage2: 'Cross-check', verdict: 'Report' };

/** The stages that have begun, then those that are sure to follow. */
function stagesAhead(begun: StageName[]): StageName[] {
  const debating = begun.includes('tally-provisional');
  return STAGES_OF_EVERY_RUN.map((name) => (name === 'tally' && debating ? 'tally-final' : name)).filter(
    (name) => !begun.includes(name),
  );
}

/** The parts of a large change can be in different stages at once. */
function progressOf({ legs = [] }: LiveCouncil, name: StageName): string {
  const own = legs.filter(({ councilStage }) => councilStage === name);
  return own.length > 0
    ? `${own.filter(({ status }) => status !== 'running').length} of ${own.length} ended`
    : 'running';
}

export function StageRail({ live, runStatus }: { live: LiveCouncil; runStatus: string }): VNode {
  const ahead = stagesAhead(live.stages.map((stage) => stage.name));
  const stages = [
    ...live.stages.map(({ name, status }) => ({
      name,
      status: ['aborted', 'crashed'].includes(runStatus) && status === 'error' ? runStatus : status,
    })),
    ...ahead.map((name) => ({ name, status: live.status === 'running' ? 'waiting' : 'not run' })),
  ];
  return (
    <ol class="rail" aria-label="Stages">
      {stages.map(({ name, status }) => (
        <li key={name} class={toneOf(status)} aria-current={status === 'running' && 'step'}>
          <Sign tone={toneOf(status)} />
          <b>{(live.intent && TASK_LABELS[name]) ?? STAGES[name].label}</b>
          <span class="meta">{status === 'running' ? progressOf(live, name) : status}</span>
        </li>
      ))}
    </ol>
  );
}
