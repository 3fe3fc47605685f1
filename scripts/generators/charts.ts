import { charts } from '../../src/features/chart/describe-charts.ts';
import { layOutChart } from '../../src/features/chart/layout.ts';
import { chartMermaid } from '../../src/features/chart/mermaid.ts';
import { chartSvg } from '../../src/features/chart/svg.ts';

const INTRO = `# State charts

Generated from the machines in \`src/machines/\` by \`npm run generate\`; CI fails when the two differ.
\`amicus chart [machine]\` prints the same charts as Mermaid, and with \`--svg\` as an image.

A council runs stages. A stage runs waves, repairs, retry units or the chair, each of which runs waves of its own, and a
wave runs legs. The last two charts talk to GitHub, before and after a run.
The \`from\` and \`to\` of a line in \`events.jsonl\` are states of the others.

| In a chart | Meaning |
|---|---|
| \`invoke name\` | Work that runs while the state is active, and ends in \`done\` or \`error\` |
| \`[guard]\` | A condition. Conditions are tried in the order of the source, and \`[else]\` is last |
| A dashed edge | Taken without an event, as soon as its guard holds |
| A dotted edge, \`after name\` | Taken when the delay of that name has passed |
| \`on event\`, \`after name\` or \`[guard]\` inside a state | Handled without leaving the state |
| \`any state\` | What the machine handles wherever it is |
| A thick border | A final state |`;

export function generate(): Record<string, string> {
  const all = charts();
  const sections = all.map((chart) =>
    [
      `## ${chart.name}`,
      chart.description,
      `![The states of the ${chart.name} machine](state-charts/${chart.name}.svg)`,
      [
        '| State | What happens |',
        '|---|---|',
        ...chart.nodes.flatMap(({ id, description }) => (description ? `| \`${id}\` | ${description} |` : [])),
      ].join('\n'),
      '<details><summary>As Mermaid</summary>',
      `\`\`\`mermaid\n${chartMermaid(chart)}\n\`\`\``,
      '</details>',
    ].join('\n\n'),
  );
  const images = all.map((chart) => [`docs/state-charts/${chart.name}.svg`, `${chartSvg([layOutChart(chart)])}\n`]);
  return { 'docs/state-charts.md': `${[INTRO, ...sections].join('\n\n')}\n`, ...Object.fromEntries(images) };
}
