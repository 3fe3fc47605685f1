import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { MachineName, RunEvent } from '../../../../domain/documents/runs/event.ts';
import { formatDuration } from '../../../../domain/text/format.ts';
import type { Namer } from '../../../../features/report/view/seats.ts';
import { useLoaded } from '../../api.ts';
import { Alert, Empty } from '../../frame.tsx';
import { Chart } from './chart.tsx';
import { actorIdOf, actorsAfter } from './replay.ts';

const STEP_MS = 250;

interface SliderProps {
  total: number;
  count: number;
  caption: string;
  onMove(count: number): void;
}

function Slider({ total, count, caption, onMove }: SliderProps): VNode {
  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    if (!playing) return;
    if (count >= total) return setPlaying(false);
    const timer = setTimeout(() => onMove(count + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, count, total]);
  const toggle = (): void => {
    if (!playing && count >= total) onMove(1);
    setPlaying(!playing);
  };
  return (
    <div class="card replay">
      <button type="button" class="button" onClick={toggle}>
        {playing ? 'Pause' : 'Replay'}
      </button>
      <input
        type="range"
        aria-label="Transition"
        aria-valuetext={caption}
        min={1}
        max={total}
        value={count}
        onInput={(event) => onMove(Number(event.currentTarget.value))}
      />
      <span class="figure">
        {count} / {total}
      </span>
      <p class="place">{caption}</p>
    </div>
  );
}

export function Charts({ runId, running, name }: { runId: string; running: boolean; name: Namer }): VNode {
  const { data: drawings } = useLoaded<Record<MachineName, string>>('charts');
  // The last transitions are written just after the result, so the file is read after the end too.
  const { data: events, error } = useLoaded<RunEvent[]>(`runs/${runId}/events`, running ? 400 : 2000);
  // Unset at the end of the slider, where it keeps up with a live run.
  const [heldAt, holdAt] = useState<number>();
  const [chosenId, choose] = useState<string>();
  const total = events?.length ?? 0;
  const count = Math.min(heldAt ?? total, total);
  const actors = useMemo(() => actorsAfter(events ?? [], count, runId), [events, count]);
  const first = events?.[0];
  const latest = events?.[count - 1];
  const chosen = actors.find((actor) => actor.id === chosenId) ?? actors[0];
  if (!events) return <Alert text={error} />;
  if (!first || !latest || !chosen) return <Empty title="This run has recorded no transitions" />;
  const mover = actors.find((actor) => actor.id === actorIdOf(latest));
  const when = formatDuration(Date.parse(latest.ts) - Date.parse(first.ts));
  const caption = `+${when}  ${name(mover?.label ?? '')}: ${latest.from ?? 'start'} → ${latest.to}`;
  return (
    <>
      <Slider total={total} count={count} caption={caption} onMove={(to) => holdAt(to < total ? to : undefined)} />
      <div class="split">
        <nav class="card picker actors" aria-label="Actors">
          {actors.map((actor) => (
            <button
              key={actor.id}
              type="button"
              class={actor === mover ? `${actor.machine} moved` : actor.machine}
              aria-current={actor === chosen}
              onClick={() => choose(actor.id)}
            >
              <b>{name(actor.label)}</b> <span class="meta">{actor.steps.at(-1)?.to ?? '—'}</span>
            </button>
          ))}
        </nav>
        <article class="card reply">
          <header>
            <h2>{name(chosen.label)}</h2>
            <span class="meta">{chosen.steps.at(-1) ? `is in ${chosen.steps.at(-1)?.to}` : 'has not started'}</span>
          </header>
          {drawings && <Chart svg={drawings[chosen.machine]} actor={chosen} />}
        </article>
      </div>
    </>
  );
}
