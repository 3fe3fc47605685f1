import { expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { chartLayouts } from '../../src/features/chart/describe-charts.ts';
import { chartOf } from '../../src/features/chart/graph.ts';
import { layOutChart } from '../../src/features/chart/layout.ts';
import { chartMermaid } from '../../src/features/chart/mermaid.ts';
import { chartSvg } from '../../src/features/chart/svg.ts';
import { allMachines as machines } from '../../src/machines/index.ts';
import { sandbox } from '../support/sandbox.ts';

const door = chartOf(
  'door',
  createMachine({
    initial: 'shut',
    on: { smash: '.broken' },
    states: {
      shut: { on: { push: 'open', pull: 'open', knock: {} } },
      open: {
        initial: 'ajar',
        after: { 500: 'shut' },
        states: { ajar: { always: [{ guard: 'windy', target: 'wide' }] }, wide: { on: { slam: '#broken' } } },
      },
      broken: { id: 'broken', type: 'final' },
    },
  }),
);

it('finds initial, event, always and after edges, at every depth', () => {
  expect(door.edges.map(({ from, to, kind, labels }) => `${from} > ${to} ${kind} ${labels}`.trim()).sort()).toEqual([
    '(initial) > shut initial',
    '* > broken event smash',
    'open > shut after after 500',
    'open.(initial) > open.ajar initial',
    'open.ajar > open.wide always [windy]',
    'open.wide > broken event slam',
    'shut > open event push,pull',
  ]);
  expect(door.nodes.find((node) => node.id === 'shut')?.notes).toEqual(['on knock']);
});

it('nests compound states in Mermaid', () => {
  expect(chartMermaid(door)).toMatch(
    /as open \{\n.*\[\*\] --> open_ajar\n +open_ajar --> open_wide: \[windy\]\n +\}.*broken --> \[\*\]/s,
  );
});

it('draws every edge, and every state inside its parent and clear of its siblings', () => {
  expect(layOutChart(door).edges).toHaveLength(door.edges.length);
  for (const { nodes, edges, width, height } of [layOutChart(door), ...chartLayouts()]) {
    for (const edge of edges) expect(edge.path).toMatch(/^M[\d LQ-]+$/);
    for (const node of nodes) {
      const frame = nodes.find(({ id }) => id === node.parent) ?? { x: 0, y: 0, width, height };
      const margins = [
        node.x - frame.x,
        node.y - frame.y,
        frame.x + frame.width - node.x - node.width,
        frame.y + frame.height - node.y - node.height,
      ];
      expect(Math.min(...margins), node.id).toBeGreaterThan(0);
      const touching = nodes.filter(
        (other) =>
          other.parent === node.parent &&
          other.x < node.x + node.width &&
          node.x < other.x + other.width &&
          other.y < node.y + node.height &&
          node.y < other.y + other.height,
      );
      expect(touching).toEqual([node]);
    }
  }
});

it('prints every machine, or one, and names them when asked for another', async () => {
  const box = sandbox();
  expect((await box.run(['chart'])).stdout.match(/^stateDiagram-v2$/gm)).toHaveLength(Object.keys(machines).length);
  const svg = (await box.run(['chart', 'council', '--svg'])).stdout;
  for (const state of Object.keys(machines.council.root.states)) expect(svg).toContain(`data-state="${state}"`);
  expect(await box.run(['chart', 'seat'])).toMatchObject({ code: 1, stderr: expect.stringContaining('retry-unit') });
});

it.each(['council', 'stage', 'repair', 'chair', 'retry-unit'])(
  'says what each state of the %s chart is for',
  (name) => {
    const chart = chartOf(name, machines[name]);
    const [mermaid, svg] = [chartMermaid(chart), chartSvg([layOutChart(chart)])];
    const states = Object.keys(machines[name].root.states);
    for (const state of states) expect(mermaid).toMatch(new RegExp(`%% ${state}: \\w`));
    expect(svg.match(/<title>/g)).toHaveLength(states.length);
    const drawn = [...svg.matchAll(/<text[^>]*>([^<]*)/g)].map(([, line]) => line).join(' ');
    for (const { description = '' } of [chart, ...chart.nodes]) expect(drawn).toContain(description);
  },
);
