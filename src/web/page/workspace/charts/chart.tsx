import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Scroller } from '../../../../features/report/components/marks.tsx';
import type { Actor } from './replay.ts';

const isIn = (state: string | null | undefined, node = ''): boolean => `${state}.`.startsWith(`${node}.`);

/** Lights the actor's state and the way that it came. `svg` is drawn by the server from the machine itself. */
export function Chart({ svg, actor: { steps } }: { svg: string; actor: Actor }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    for (const node of frame.current?.querySelectorAll<SVGElement>('.state') ?? []) {
      const { state } = node.dataset;
      node.classList.toggle('lit', steps.at(-1)?.to === state);
      node.classList.toggle(
        'visited',
        steps.some((step) => isIn(step.to, state)),
      );
    }
    for (const edge of frame.current?.querySelectorAll<SVGElement>('.edge') ?? []) {
      const { from, to } = edge.dataset;
      edge.classList.toggle(
        'visited',
        steps.some((step) => isIn(step.from, from) && isIn(step.to, to)),
      );
    }
  });
  return (
    <Scroller label="State chart">
      <div ref={frame} class="chart" dangerouslySetInnerHTML={{ __html: svg }} />
    </Scroller>
  );
}
