// No prompt can hold all the parts, so the stages after them are shown the lines that the issues point to.

import { groupBy } from '../../collections.ts';
import type { Evidence } from '../../documents/scoring/finding.ts';
import { readMaterialHeader, readMaterialLine } from '../../material/line-format.ts';
import { paragraphs } from '../../text/plain.ts';
import type { CouncilPlan } from '../plan.ts';

const LINES_AROUND = 20;
const MOST_EXCERPT_CHARS = 100_000;

/** The header and the lines of each wanted file in `material`, with `@@` for those that are far from a wanted line. */
function excerptsIn(
  material: string,
  wanted: Map<string | undefined, Evidence[]>,
): { path: string; lines: string[] }[] {
  const files: { path: string; lines: string[] }[] = [];
  let places: Evidence[] | undefined;
  let number = 1;
  for (const text of material.split('\n')) {
    const path = readMaterialHeader(text);
    if (path !== undefined) {
      places = wanted.get(path);
      number = 1;
      if (places) files.push({ path, lines: [text] });
      continue;
    }
    const lines = files.at(-1)?.lines;
    const line = places && readMaterialLine(text);
    if (!places || !lines || !line) continue;
    number = line.number ?? number;
    if (places.some((place) => Math.abs((place.line ?? 1) - number) <= LINES_AROUND)) lines.push(text);
    else if (lines.at(-1) !== '@@') lines.push('@@');
  }
  return files.filter(({ lines }) => lines.some((text, index) => index > 0 && text !== '@@'));
}

/** The whole material, or of a run in parts its overview and the lines around `places`, which has the gravest first. */
export function materialAround({ material, parts }: CouncilPlan, places: readonly Evidence[]): string {
  if (!parts) return material;
  const wanted = groupBy(places, ({ path }) => path);
  const found = parts
    .filter(({ paths }) => paths.some((path) => wanted.has(path)))
    .flatMap((part) => excerptsIn(part.material, wanted));
  const byPath = groupBy(found, ({ path }): string | undefined => path);
  let room = MOST_EXCERPT_CHARS;
  const excerpts = [...wanted.keys()]
    .flatMap((path) => byPath.get(path) ?? [])
    .flatMap(({ lines }) => {
      const text = lines.join('\n');
      if (text.length > room) return [];
      room -= text.length;
      return text;
    });
  return paragraphs(material, ...excerpts);
}
