// Fits a prompt to a model's context window, by shortening what matters least first.

import type { Route } from '../route.ts';
import { wholeCharacters } from '../text/plain.ts';

/** The most characters of each kind of text, and the most issues. A prompt ignores a cap on what it must keep whole. */
export type Caps = Record<'prose' | 'details' | 'claims' | 'material' | 'issues', number>;

export interface Fitted {
  prompt: string;
  /** What was shortened, in words for a note. Null if the prompt is whole. */
  shortened: string[] | null;
  /** For a prompt that the provider refused as too long: about half of it, or undefined if nothing more can go. */
  shorter(): Fitted | undefined;
}

export const NO_CAPS: Caps = {
  prose: Infinity,
  details: Infinity,
  claims: Infinity,
  material: Infinity,
  issues: Infinity,
};

/** Fewer than most text has, so that a fitted prompt errs on the short side. */
const BYTES_PER_TOKEN = 3;
const REPLY_TOKENS = 4000;
const CUT_MARK = ' [cut to fit]';

const WORDS: Record<keyof Caps, string> = {
  prose: "the reviews' prose",
  details: "the findings' rationales, quotes and other details",
  claims: 'the longest claims',
  material: 'the material',
  issues: 'the list of issues, from its least important end',
};

/** Each cap in turn is lowered as far as needed, but not below the figure beside it. */
function stepsFor(roomBytes: number): [keyof Caps, number][] {
  return [
    ['prose', 0],
    ['details', 120],
    ['claims', 200],
    ['material', Math.floor(roomBytes / 2)],
    ['details', 0],
    ['material', Math.floor(roomBytes / 4)],
    ['issues', 1],
  ];
}

export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function cutTo(text: string, cap: number): string {
  return text.length <= cap + CUT_MARK.length ? text : wholeCharacters(text.slice(0, cap)) + CUT_MARK;
}

/** Close to the greatest value from `least` to `most` that fits, or `least` if none does. */
function greatestFitting(least: number, most: number, fits: (value: number) => boolean): number {
  if (!fits(least)) return least;
  let [low, high] = [least, most];
  while (high - low > Math.max(1, low / 20)) {
    const middle = Math.floor((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

function fitToBytes(roomBytes: number, build: (caps: Caps) => string): Fitted {
  const caps = { ...NO_CAPS };
  const shortened = new Set<string>();
  let prompt = build(caps);
  for (const [name, least] of roomBytes < Infinity ? stepsFor(roomBytes) : []) {
    if (bytesOf(prompt) <= roomBytes) break;
    const fits = (cap: number): boolean => bytesOf(build({ ...caps, [name]: cap })) <= roomBytes;
    caps[name] = greatestFitting(least, Math.min(caps[name], roomBytes), fits);
    const cut = build(caps);
    if (cut !== prompt) shortened.add(WORDS[name]);
    prompt = cut;
  }
  const shorter = (): Fitted | undefined => {
    const half = fitToBytes(Math.floor(bytesOf(prompt) / 2), build);
    return half.prompt.length < prompt.length ? half : undefined;
  };
  return { prompt, shortened: shortened.size > 0 ? [...shortened] : null, shorter };
}

/** What a model's window holds beside a reply. Infinite when the window is not known. */
export function promptRoomBytes({ contextTokens }: Pick<Route, 'contextTokens'>): number {
  if (contextTokens === null) return Infinity;
  return Math.floor(contextTokens - Math.min(REPLY_TOKENS, contextTokens / 4)) * BYTES_PER_TOKEN;
}

/** With no window known, the prompt is whole. One that cannot be made to fit is made as short as it can be. */
export function fitPrompt(route: Pick<Route, 'contextTokens'>, build: (caps: Caps) => string): Fitted {
  return fitToBytes(promptRoomBytes(route), build);
}
