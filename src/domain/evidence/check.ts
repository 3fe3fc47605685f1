import type { Evidence } from '../documents/scoring/finding.ts';
import type { Excerpt } from './excerpts.ts';
import { findQuote, hasWords } from './find.ts';
import { sourceLines } from './source-lines.ts';
import { isPlaceholder, spellingsOf } from './spellings.ts';
import { type Place, type Side, View } from './view.ts';

export type EvidenceChecker = (quote: string | undefined, location?: string) => Evidence;

const SIDES: readonly Side[] = ['shown', 'after', 'before'];
/** Without whitespace. A shorter quote could be written without reading, unless it stands in one place only. */
const TELLING_CHARS = 8;
const TELLING_CHARS_IF_UNIQUE = 4;
const MAX_LOCATION_CHARS = 1000;
const KIND_ORDER: readonly Place['kind'][] = ['added', 'kept', 'removed', 'gap'];

/** The repeat that the finding's location points to: by file, then by line, then new code before old. */
function likeliest(places: readonly Place[], location: string): Place | undefined {
  const named = location.slice(0, MAX_LOCATION_CHARS).replaceAll('\\', '/');
  const line = Number(/(?::|\bL|\blines? ?|\bp(?:age|\.)? ?)(\d{1,9})/i.exec(named)?.[1] ?? Number.NaN);
  const fileFit = (path: string | undefined): number => {
    if (path === undefined) return -1;
    return named.includes(path) ? path.length + 1 : Number(named.includes(path.slice(path.lastIndexOf('/') + 1)));
  };
  const distance = (place: Place): number => Math.abs((place.line ?? place.page ?? Number.POSITIVE_INFINITY) - line);
  const compare = (a: Place, b: Place): number =>
    fileFit(b.path) - fileFit(a.path) ||
    distance(a) - distance(b) ||
    KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind);
  return places.length === 0 ? undefined : places.reduce((best, place) => (compare(place, best) < 0 ? place : best));
}

function isTelling(spelling: string, places: readonly Place[]): boolean {
  const solid = spelling.replace(/\.{3}|…/g, '');
  return hasWords(solid) && solid.length >= (places.length === 1 ? TELLING_CHARS_IF_UNIQUE : TELLING_CHARS);
}

/** Looks for quotes in a briefing, and in what seats read of the project. A quote too slight to show anything is `none`. */
export function createEvidenceChecker(material: string, excerpts: readonly Excerpt[] = []): EvidenceChecker {
  // Most quotes are found as shown, so the other sides are built only when one is not.
  const views = new Map<Side, View | null>();
  const viewOf = (side: Side): View | null => {
    if (!views.has(side)) {
      const view = new View(side, sourceLines(material, excerpts));
      views.set(side, view.index.text === views.get('shown')?.index.text ? null : view);
    }
    return views.get(side) ?? null;
  };

  return (quote = '', location = '') => {
    const spellings = spellingsOf(quote);
    if (!spellings.some(hasWords)) return { status: 'none' };
    for (const side of SIDES) {
      const view = viewOf(side);
      if (!view) continue;
      for (const spelling of spellings) {
        const places = findQuote(view.index, spelling).map((offset) => view.placeAt(offset));
        const place = likeliest(places, location);
        if (!place) continue;
        if (!isTelling(spelling, places)) return { status: 'none' };
        const { path, line, page } = place;
        return { status: 'verified', ...(path && { path }), ...(path && line && { line }), ...(page && { page }) };
      }
    }
    return { status: isPlaceholder(quote) ? 'none' : 'not-found' };
  };
}
