// Colours are attributes, so that the file needs no style sheet and a page's own rules win over them.
import { type ChartLayout, PADDING, type PlacedEdge, type PlacedNode, TYPE, textSize } from './layout.ts';

const INK = '#1f2328';
const FAINT_INK = '#59636e';
const PAPER = '#ffffff';
const FILLS = { state: '#eef3fb', compound: '#f9fafb', final: '#f0f1f3', any: PAPER, initial: INK };
const DASHES = { initial: undefined, event: undefined, always: '6 3', after: '2 3' };
const HEADING_HEIGHT = 32;

type Attributes = Record<string, string | number | undefined>;

function escaped(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Attributes, ...children: string[]): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${escaped(String(value))}"`,
  );
  return `<${name}${pairs.join('')}${children.length > 0 ? `>${children.join('')}</${name}>` : '/>'}`;
}

function textLines(lines: readonly string[], x: number, top: number, attributes: Attributes): string[] {
  return lines.map((line, index) =>
    element('text', { x, y: top + (index + 1) * TYPE.lineHeight - 3, ...attributes }, escaped(line)),
  );
}

function nodeSvg({ id, kind, label, caption, notes, description, x, y, width, height }: PlacedNode): string {
  const belowTitle = y + PADDING + TYPE.lineHeight + 1;
  const outline = {
    stroke: FAINT_INK,
    'stroke-width': kind === 'final' ? 2.5 : 1,
    'stroke-dasharray': kind === 'any' ? '4 3' : undefined,
  };
  return element(
    'g',
    { class: `state ${kind === 'state' ? '' : kind}`.trim(), 'data-state': id },
    description ? element('title', {}, escaped(description)) : '',
    element('rect', { x, y, width, height, rx: 6, fill: FILLS[kind], ...outline }),
    ...textLines(label ? [label] : [], x + width / 2, y + PADDING, {
      fill: INK,
      'font-size': TYPE.titleSize,
      'font-weight': 'bold',
    }),
    ...textLines(caption, x + width / 2, belowTitle, { fill: INK }),
    ...textLines(notes, x + width / 2, belowTitle + textSize(caption).height, { fill: FAINT_INK }),
  );
}

function edgeSvg({ from, to, kind, labels, path, labelX, labelY }: PlacedEdge, arrowId: string): string {
  const { width, height } = textSize(labels);
  const top = labelY - height / 2;
  return element(
    'g',
    { class: `edge ${kind}`, 'data-from': from, 'data-to': to },
    element('path', {
      d: path,
      fill: 'none',
      stroke: FAINT_INK,
      'stroke-dasharray': DASHES[kind],
      'marker-end': `url(#${arrowId})`,
    }),
    labels.length > 0 ? element('rect', { x: labelX - width / 2, y: top, width, height, fill: PAPER }) : '',
    ...textLines(labels, labelX, top, { fill: INK }),
  );
}

function machineSvg({ name, caption, nodes, edges }: ChartLayout, top: number): string {
  const captionHeight = textSize(caption).height;
  const arrowId = `arrow-${name}`;
  const arrow = {
    id: arrowId,
    markerWidth: 8,
    markerHeight: 8,
    refX: 8,
    refY: 4,
    orient: 'auto',
    markerUnits: 'userSpaceOnUse',
  };
  const heading = {
    class: 'heading',
    x: 16,
    y: -8 - captionHeight,
    fill: INK,
    'font-size': 16,
    'font-weight': 'bold',
    'text-anchor': 'start',
  };
  const parts = [
    element('marker', arrow, element('path', { d: 'M0 0L8 4L0 8z', fill: FAINT_INK })),
    element('text', heading, escaped(name)),
    ...textLines(caption, heading.x, -captionHeight, { fill: INK, 'text-anchor': 'start' }),
    ...nodes.map(nodeSvg),
    ...edges.map((edge) => edgeSvg(edge, arrowId)),
  ];
  return element(
    'g',
    { 'data-machine': name, transform: `translate(0 ${top + HEADING_HEIGHT + captionHeight})` },
    `\n${parts.join('\n')}\n`,
  );
}

/** One image, with the charts one below another. */
export function chartSvg(layouts: readonly ChartLayout[]): string {
  const heightOf = (some: readonly ChartLayout[]): number =>
    some.reduce((sum, one) => sum + one.height + HEADING_HEIGHT + textSize(one.caption).height, 0);
  const width = Math.max(...layouts.map((one) => one.width));
  const height = heightOf(layouts);
  const font = {
    'font-family': 'ui-monospace, Menlo, Consolas, monospace',
    'font-size': TYPE.noteSize,
    'text-anchor': 'middle',
  };
  const description = { role: 'img', 'aria-label': `State chart: ${layouts.map((one) => one.name).join(', ')}` };
  return element(
    'svg',
    { xmlns: 'http://www.w3.org/2000/svg', viewBox: `0 0 ${width} ${height}`, width, height, ...font, ...description },
    element('rect', { class: 'paper', width, height, fill: PAPER }),
    ...layouts.map((one, index) => machineSvg(one, heightOf(layouts.slice(0, index)))),
  );
}
