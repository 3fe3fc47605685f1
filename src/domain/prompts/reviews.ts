// The labelled reviews, as judges and the chair see them.
import type { RaisedFinding } from '../documents/scoring/finding.ts';
import type { Route } from '../route.ts';
import { oneLine, paragraphs } from '../text/plain.ts';
import { fields, section } from './data.ts';
import { type Caps, cutTo, type Fitted, fitPrompt } from './fit.ts';

export interface BlindReview {
  label: string;
  prose: string;
  findings: RaisedFinding[];
}

export function indexLine({ id, severity, claim = '' }: RaisedFinding): string {
  return `${id} [${severity}] ${oneLine(claim)}`;
}

export function findingDetails({ location, rationale, quote }: RaisedFinding): string[] {
  return fields({ location, rationale, quote });
}

export function reviewSection({ label, prose, findings }: BlindReview): string {
  const details = findings.map((finding) => {
    const lines = findingDetails(finding);
    return lines.length > 0 && [`Finding ${finding.id}:`, ...lines].join('\n');
  });
  return section('review', paragraphs(prose, ...details), label);
}

export function cutDetail(text: string | undefined, caps: Caps): string | undefined {
  return text && caps.details > 0 ? cutTo(text, caps.details) : undefined;
}

export function cutFinding<Finding extends RaisedFinding>(finding: Finding, caps: Caps): Finding {
  return {
    ...finding,
    claim: finding.claim && cutTo(finding.claim, caps.claims),
    location: cutDetail(finding.location, caps),
    rationale: cutDetail(finding.rationale, caps),
    quote: cutDetail(finding.quote, caps),
  };
}

export function cutReviews(reviews: readonly BlindReview[], caps: Caps): BlindReview[] {
  return reviews.map(({ label, prose, findings }) => ({
    label,
    prose: cutTo(prose, caps.prose),
    findings: findings.map((finding) => cutFinding(finding, caps)),
  }));
}

/** Builds a prompt that fits the model's window by shortening the reviews. Every finding stays in it. */
export function fitToWindow(
  reviews: readonly BlindReview[],
  route: Pick<Route, 'contextTokens'>,
  build: (reviews: readonly BlindReview[]) => string,
): Fitted {
  return fitPrompt(route, (caps) => build(cutReviews(reviews, caps)));
}
