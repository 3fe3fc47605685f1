// The labelled reviews, as judges and the chair see them.
import type { RaisedFinding } from '../documents/scoring/finding.ts';
import type { Route } from '../route.ts';
import { oneLine, paragraphs, wholeCharacters } from '../text/plain.ts';
import { fields, section } from './data.ts';

export interface BlindReview {
  label: string;
  prose: string;
  findings: RaisedFinding[];
}

const BYTES_PER_TOKEN = 3;
const REPLY_TOKENS = 4000;
const CUT_MARK = ' [cut to fit]';

export function indexLine({ id, severity, claim = '' }: RaisedFinding): string {
  return `${id} [${severity}] ${oneLine(claim)}`;
}

export function findingDetails({ location, rationale, quote }: RaisedFinding): string[] {
  return fields({ location, rationale, quote });
}

export function reviewSection({ label, prose, findings }: BlindReview): string {
  const details = findings.map((finding) => [`Finding ${finding.id}:`, ...findingDetails(finding)].join('\n'));
  return section('review', paragraphs(prose, ...details), label);
}

const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

/** Builds a prompt that fits the model's window, where that is known, by cutting prose and never a finding. */
export function fitToWindow(
  reviews: readonly BlindReview[],
  { contextTokens }: Pick<Route, 'contextTokens'>,
  build: (reviews: readonly BlindReview[]) => string,
): { prompt: string; shortened: boolean } {
  const whole = build(reviews);
  if (contextTokens === null) return { prompt: whole, shortened: false };
  const roomBytes = (contextTokens - Math.min(REPLY_TOKENS, contextTokens / 4)) * BYTES_PER_TOKEN;
  const excessBytes = bytesOf(whole) - roomBytes;
  const proseBytes = reviews.reduce((sum, review) => sum + bytesOf(review.prose), 0);
  if (excessBytes <= 0 || proseBytes === 0) return { prompt: whole, shortened: false };
  const kept = Math.max(0, 1 - (excessBytes + reviews.length * CUT_MARK.length) / proseBytes);
  const cut = (prose: string): string => wholeCharacters(prose.slice(0, prose.length * kept)) + CUT_MARK;
  return { prompt: build(reviews.map((review) => ({ ...review, prose: cut(review.prose) }))), shortened: true };
}
