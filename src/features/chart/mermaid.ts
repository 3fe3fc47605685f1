import type { Chart, ChartEdge, ChartNode } from './graph.ts';

function mermaidId(id: string): string {
  if (id.endsWith('(initial)')) return '[*]';
  return id === '*' ? 'any_state' : id.replace(/\W/g, '_');
}

function edgeLine({ from, to, labels }: ChartEdge): string {
  return `${mermaidId(from)} --> ${mermaidId(to)}${labels.length > 0 ? `: ${labels.join('<br>')}` : ''}`;
}

function nodeLines(chart: Chart, node: ChartNode): string[] {
  const id = mermaidId(node.id);
  if (node.kind === 'initial') return [];
  const title = [node.label, ...node.notes];
  if (node.kind === 'compound') return [`state "${title.join(', ')}" as ${id} {`, ...scopeLines(chart, node.id), '}'];
  return title.length === 1 && node.label === id ? [] : [`state "${title.join('<br>')}" as ${id}`];
}

/** An edge is written in the compound state that holds both its ends, and otherwise at the top. */
function scopeLines(chart: Chart, scope: string | null): string[] {
  const parentOf = (id: string): string | null => chart.nodes.find((node) => node.id === id)?.parent ?? null;
  const scopeOf = ({ from, to }: ChartEdge): string | null => (parentOf(from) === parentOf(to) ? parentOf(from) : null);
  const nodes = chart.nodes.filter((node) => node.parent === scope);
  return [
    ...nodes.flatMap((node) => nodeLines(chart, node)),
    ...chart.edges.filter((edge) => scopeOf(edge) === scope).map(edgeLine),
    ...nodes.flatMap((node) => (node.kind === 'final' ? `${mermaidId(node.id)} --> [*]` : [])),
  ].map((line) => `  ${line}`);
}

export function chartMermaid(chart: Chart): string {
  const comments = [
    chart.name,
    chart.description ?? [],
    chart.nodes.flatMap(({ id, description }) => (description ? `${id}: ${description}` : [])),
  ];
  return ['stateDiagram-v2', ...comments.flat().map((line) => `  %% ${line}`), ...scopeLines(chart, null)].join('\n');
}
