// dagre cannot end an edge on a cluster, so each compound state is laid out alone and is then one box in its parent.
import { Graph, layout } from '@dagrejs/dagre';
import { type Box, borderToward, moved, type Point, type Size, smoothPath } from './geometry.ts';
import type { Chart, ChartEdge, ChartNode } from './graph.ts';

/** Text is set in a monospaced font, so that its width is known without measuring. */
export const TYPE = { titleSize: 13, noteSize: 11, lineHeight: 14, advance: 0.61 } as const;
export const PADDING = 10;
const DOT = 12;
const LOOP_REACH = 24;

/** In characters. */
const STATE_CAPTION_WIDTH = 30;

/** `caption` is the description, broken into lines, or nothing in a compact drawing. */
type CaptionedNode = ChartNode & { caption: string[] };

export type PlacedNode = CaptionedNode & Box;

export interface PlacedEdge extends ChartEdge {
  /** SVG path data. */
  path: string;
  /** The centre of the labels. */
  labelX: number;
  labelY: number;
}

export interface ChartLayout extends Size {
  name: string;
  caption: string[];
  /** A compound state comes before the states in it. */
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

interface Route {
  edge: ChartEdge;
  points: Point[];
  label: Point;
}

interface Drawing extends Size {
  nodes: PlacedNode[];
  routes: Route[];
}

export function textSize(lines: readonly string[], fontSize: number = TYPE.noteSize): Size {
  const longest = Math.max(0, ...lines.map((line) => line.length));
  return { width: Math.ceil(longest * fontSize * TYPE.advance), height: lines.length * TYPE.lineHeight };
}

/** Breaks a text at spaces into lines of at most `width` characters. A longer word has a line to itself. */
function wrapLines(text: string | undefined, width: number): string[] {
  return text?.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}

function nodeSize({ kind, label, caption, notes }: CaptionedNode, inside: Size = { width: 0, height: 0 }): Size {
  if (kind === 'initial') return { width: DOT, height: DOT };
  const title = textSize([label], TYPE.titleSize);
  const body = textSize([...caption, ...notes]);
  const width = Math.max(Math.max(title.width, body.width) + 2 * PADDING, inside.width);
  return { width, height: title.height + body.height + 2 * PADDING + inside.height };
}

function movedDrawing({ nodes, routes }: Drawing, by: Point): Pick<Drawing, 'nodes' | 'routes'> {
  const movedRoute = ({ edge, points, label }: Route): Route => ({
    edge,
    points: points.map((point) => moved(point, by)),
    label: moved(label, by),
  });
  return { nodes: nodes.map((node) => moved(node, by)), routes: routes.map(movedRoute) };
}

/** The node in `scope` that is, or holds, the node of that id. */
function memberOf(chart: Chart, scope: string | null, id: string | null): string | undefined {
  const node = chart.nodes.find((candidate) => candidate.id === id);
  return node && (node.parent === scope ? node.id : memberOf(chart, scope, node.parent));
}

/** dagre keeps the room for a loop to the right of its state, but its own points for one are of no use. */
function loopRoute(edge: ChartEdge, { x, y, width, height }: Box): Route {
  const side = { x: x + width, y: y + height / 2 };
  const corners = [
    { x: 0, y: -8 },
    { x: LOOP_REACH, y: -14 },
    { x: LOOP_REACH, y: 14 },
    { x: 0, y: 8 },
  ];
  const label = moved(side, { x: LOOP_REACH + 4 + textSize(edge.labels).width / 2, y: 0 });
  return { edge, points: corners.map((corner) => moved(side, corner)), label };
}

/** An edge that leaves or enters a compound state is carried on from that state's border to its true end. */
function joinedRoute(
  edge: ChartEdge,
  laid: Point & { points: Point[] },
  nodes: PlacedNode[],
  scope: string | null,
): Route {
  const points = laid.points.map((point) => moved(point, { x: 0, y: 0 }));
  const extension = (id: string, end: Point | undefined): Point[] => {
    const node = nodes.find((candidate) => candidate.id === id);
    return node && end && node.parent !== scope ? [borderToward(node, end)] : [];
  };
  const label = { x: laid.x ?? 0, y: laid.y ?? 0 };
  return { edge, points: [...extension(edge.from, points[0]), ...points, ...extension(edge.to, points.at(-1))], label };
}

/** Edges to a state that stands beside a tall one would cut through it, so unseen edges move such states down. */
function clearRank(graph: Graph, tallId: string): void {
  const beside = graph.nodes().filter((id: string) => id !== tallId && graph.node(id).y === graph.node(tallId).y);
  for (const id of beside) graph.setEdge({ v: tallId, w: id, name: 'unseen' }, {});
  if (beside.length > 0) layout(graph);
}

function drawScope(chart: Chart, scope: string | null, compact: boolean): Drawing {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: 28, ranksep: 36, edgesep: 14, marginx: 16, marginy: 12 });
  const members = chart.nodes
    .filter((node) => node.parent === scope)
    .map((node) => ({ ...node, caption: compact ? [] : wrapLines(node.description, STATE_CAPTION_WIDTH) }))
    .map((node) => ({ node, inside: node.kind === 'compound' ? drawScope(chart, node.id, compact) : undefined }));
  for (const { node, inside } of members) graph.setNode(node.id, nodeSize(node, inside));
  const links = chart.edges.flatMap((edge, index) => {
    const v = memberOf(chart, scope, edge.from);
    const w = memberOf(chart, scope, edge.to);
    const drawnDeeper = v === w && edge.from !== v && edge.to !== w;
    return v && w && !drawnDeeper ? { edge, key: { v, w, name: String(index) } } : [];
  });
  for (const { edge, key } of links) {
    const { width, height } = textSize(edge.labels);
    graph.setEdge(key, { width: key.v === key.w ? width + LOOP_REACH : width, height, labelpos: 'c' });
  }
  layout(graph);
  for (const { node } of members.filter(({ inside }) => inside)) clearRank(graph, node.id);
  const placed = members.map(({ node, inside }) => {
    const { x, y, width, height } = graph.node(node.id);
    const box = moved({ ...node, x, y, width, height }, { x: -width / 2, y: -height / 2 });
    const origin = { x: box.x + (width - (inside?.width ?? 0)) / 2, y: box.y + height - (inside?.height ?? 0) };
    return { box, ...(inside ? movedDrawing(inside, origin) : { nodes: [], routes: [] }) };
  });
  const nodes = placed.flatMap((member) => [member.box, ...member.nodes]);
  const routes = links.map(({ edge, key }) => {
    const looped = key.v === key.w && nodes.find((node) => node.id === key.v);
    return looped ? loopRoute(edge, looped) : joinedRoute(edge, graph.edge(key), nodes, scope);
  });
  const rights = routes.map(({ edge, label }) => label.x + textSize(edge.labels).width / 2 + PADDING);
  const { width = 0, height = 0 } = graph.graph();
  const size = { width: Math.ceil(Math.max(width, ...rights)), height: Math.ceil(height) };
  return { ...size, nodes, routes: [...routes, ...placed.flatMap((member) => member.routes)] };
}

/** A compact drawing leaves out the descriptions, for a page that shows them as tooltips. */
export function layOutChart(chart: Chart, { compact = false } = {}): ChartLayout {
  const { width, height, nodes, routes } = drawScope(chart, null, compact);
  const edges = routes.map(({ edge, points, label }) => ({
    ...edge,
    path: smoothPath(points),
    labelX: Math.round(label.x),
    labelY: Math.round(label.y),
  }));
  const columns = Math.floor((width - 4 * PADDING) / (TYPE.noteSize * TYPE.advance));
  const caption = compact ? [] : wrapLines(chart.description, columns);
  return { name: chart.name, caption, width, height, nodes, edges };
}
