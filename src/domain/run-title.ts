// The line by which a user tells one run from another.
import { readMaterialHeader } from './material/line-format.ts';
import { oneLine, shorten } from './text/plain.ts';

const FILES_NAMED = 3;
const PART_CHARS = 80;
const TITLE_CHARS = 160;
const REVIEW_BRIEFING = /^Review (?:this code change|these files)\. Report /;

export interface ReviewFacts {
  /** Such as `main @ 1a2b3c4, staged`. */
  source?: string;
  paths: readonly string[];
  focus?: string;
}

function part(text: string): string {
  return shorten(oneLine(text.slice(0, 10 * PART_CHARS)), PART_CHARS);
}

export function reviewTitle({ source = '', paths, focus = '' }: ReviewFacts): string {
  const named = paths.slice(0, FILES_NAMED).map(part).join(', ');
  const files = paths.length > FILES_NAMED ? `${named} and ${paths.length - FILES_NAMED} more` : named;
  return [part(source), part(focus), files].filter(Boolean).join(' · ');
}

/** A briefing's first line. A review that recorded no title gets one from the focus and files in its briefing. */
export function briefingTitle(briefing: string): string {
  if (!REVIEW_BRIEFING.test(briefing)) {
    const firstLine = /^[\s#]*([^\n]{0,1000})/.exec(briefing)?.[1] ?? '';
    return shorten(oneLine(firstLine), TITLE_CHARS);
  }
  const paths = briefing.split('\n').flatMap((line) => readMaterialHeader(line) ?? []);
  return reviewTitle({ paths, focus: /^Focus on: (.*)/m.exec(briefing)?.[1] });
}

export function councilTitle({ title }: { title?: unknown }, briefing: string): string {
  return typeof title === 'string' ? oneLine(title) : briefingTitle(briefing);
}
