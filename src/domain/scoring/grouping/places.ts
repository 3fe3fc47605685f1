import type { RaisedFinding } from '../../documents/scoring/finding.ts';
import { wordsOf } from './words.ts';

const MAX_CHARS = 300;
const MAX_SPOTS = 6;
/** A shorter quote, such as "return null", stands in too many places to point to one. */
const TELLING_QUOTE_CHARS = 12;
// How many lines apart two findings can be and still be about one defect. Models miscount; a verified quote does not.
const VERIFIED_REACH_LINES = 5;
const STATED_REACH_LINES = 15;

interface Spot {
  /** With a leading slash, so that a suffix is whole segments. Empty for lines of no named file. */
  file: string;
  /** 0 when the lines are not known. */
  first: number;
  last: number;
  isVerified: boolean;
}

export interface Place {
  spots: Spot[];
  /** The numbers of the sections that the location names. */
  sections: string[];
  /** Without white space; empty when there is none, or it was invented. */
  quote: string;
  words: string[];
}

const LINES = String.raw`(\d{1,9})(?: ?[-–] ?l?(\d{1,9}))?`;
const FILE_SPOT = new RegExp(
  String.raw`(?<![\p{L}\d_@./-])([\p{L}\d_@./-]+\.([a-z][a-z\d]{0,7}))\b(?!\()(?:(?::|\W{1,3}(?:at )?(?:l|lines? ?))${LINES})?`,
  'gu',
);
const BARE_LINES = new RegExp(String.raw`\b(?:l|lines? ?)${LINES}`);
const SECTION = /(?:§|\b(?:section|chapter|step)) ?(\d{1,4})/g;
/** With no slash and no line, only its ending tells "db.ts" from "user.id". */
const FILE_ENDING =
  /^(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|php|c|h|cc|cpp|cs|sh|sql|md|ya?ml|toml|html|s?css|vue)$/;

function spotOf(path: string, first = '0', last = first): Spot {
  // A diff's "a/" and "b/" are no part of the path.
  const file = path && `/${path.replace(/^(?:\.{0,2}\/)+|^[ab]\//, '')}`;
  return { file, first: Number(first), last: Math.max(Number(first), Number(last)), isVerified: false };
}

function statedSpots(location: string): Spot[] {
  const files = [...location.matchAll(FILE_SPOT)].filter(
    ([, path = '', ending = '', line]) => line || path.includes('/') || FILE_ENDING.test(ending),
  );
  const [, first, last] = BARE_LINES.exec(location) ?? [];
  if (files.length > 1 || files[0]?.[3]) return files.map(([, path = '', , from, to]) => spotOf(path, from, to));
  return files[0] || first ? [spotOf(files[0]?.[1] ?? '', first, last)] : [];
}

function inOneFile(a: Spot, b: Spot): boolean {
  return a.file === b.file || (a.file.length > b.file.length ? a.file.endsWith(b.file) : b.file.endsWith(a.file));
}

function asPath(text: string): string {
  return text.toLowerCase().replaceAll('\\', '/');
}

export function placeOf({
  location = '',
  quote = '',
  evidence,
}: Pick<RaisedFinding, 'location' | 'quote' | 'evidence'>): Place {
  const named = asPath(location.slice(0, MAX_CHARS));
  let spots = statedSpots(named).slice(0, MAX_SPOTS);
  if (evidence?.status === 'verified' && evidence.path) {
    const first = evidence.line ?? 0;
    const last = first && first + quote.trim().split('\n').length - 1;
    const found = { ...spotOf(asPath(evidence.path)), first, last, isVerified: true };
    // Where the quote is outranks where the reviewer says it is, but a defect may be in several places.
    spots = [found, ...(spots.length > 1 ? spots : [])];
  }
  const solidQuote = evidence?.status === 'not-found' ? '' : quote.slice(0, MAX_CHARS).replace(/\s+/g, '');
  return {
    spots,
    sections: [...named.matchAll(SECTION)].slice(0, MAX_SPOTS).map(([, number = '']) => number),
    quote: solidQuote.length >= TELLING_QUOTE_CHARS ? solidQuote : '',
    words: wordsOf(location.slice(0, MAX_CHARS))
      .slice(0, MAX_SPOTS)
      .map(({ stem }) => stem),
  };
}

export type Nearness = 'same' | 'unknown' | 'apart';

function nearnessOfSpots(ofOne: readonly Spot[], ofOther: readonly Spot[]): Nearness {
  let nearness: Nearness = 'apart';
  for (const a of ofOne) {
    for (const b of ofOther) {
      if (!inOneFile(a, b)) continue;
      const gap = a.first && b.first ? Math.max(a.first - b.last, b.first - a.last) : undefined;
      if (gap !== undefined && gap <= 1) return 'same';
      if ((gap ?? 0) <= (a.isVerified && b.isVerified ? VERIFIED_REACH_LINES : STATED_REACH_LINES)) {
        nearness = 'unknown';
      }
    }
  }
  return nearness;
}

function differ(a: readonly string[], b: readonly string[]): boolean {
  return a.length > 0 && b.length > 0 && !a.some((item) => b.includes(item));
}

export function nearnessOf(a: Place, b: Place): Nearness {
  const bySpots = a.spots.length > 0 && b.spots.length > 0 ? nearnessOfSpots(a.spots, b.spots) : undefined;
  if (bySpots === 'same' || bySpots === 'apart') return bySpots;
  const bothQuote = a.quote !== '' && b.quote !== '';
  if (bothQuote && (a.quote.length > b.quote.length ? a.quote.includes(b.quote) : b.quote.includes(a.quote))) {
    return 'same';
  }
  // One place can be described in unlike words, so the quotes must differ as well.
  return differ(a.sections, b.sections) || (bothQuote && !bySpots && differ(a.words, b.words)) ? 'apart' : 'unknown';
}
