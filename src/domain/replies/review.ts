import type { ReviewFinding } from '../documents/scoring/finding.ts';
import { fieldsOf, type JsonObject, nonBlank, shown } from '../json.ts';
import { SEVERITIES } from '../scoring/scales.ts';
import { matchChoice } from '../text/choice.ts';
import { extractObject } from './extract.ts';
import { lastFencedBlock } from './fenced-block.ts';
import { type Reading, type ReplyError, readingOf } from './reading.ts';

export interface ReviewReply {
  overall: string;
  findings: ReviewFinding[];
}

const TEXT_FIELDS = ['claim', 'location', 'rationale'] as const;
/** Small models copy the prompt's example. Several such copies would merge into an issue that fails the gate. */
const EXAMPLE_CLAIM = /^\W*one defect,? in (?:a|one) sentence\W*$/i;

function findingErrors(finding: JsonObject, number: number, seenIds: Set<unknown>): ReplyError[] {
  const errors: ReplyError[] = [];
  const add = (code: string, problem: string): number => errors.push({ code, detail: `Finding ${number} ${problem}.` });
  if (seenIds.has(finding.id)) add('DUPLICATE_ID', `repeats the id ${shown(finding.id)}`);
  if (finding.id !== undefined) seenIds.add(finding.id);
  if (finding.id !== number) add('NON_SEQUENTIAL_ID', `has ${shown(finding.id)} as its id, not the number ${number}`);
  if (!SEVERITIES.some((severity) => severity === finding.severity)) {
    add('BAD_SEVERITY', `has ${shown(finding.severity)} as its severity, not one of ${SEVERITIES.join(', ')}`);
  }
  for (const field of TEXT_FIELDS) if (!nonBlank(finding[field])) add('MISSING_FIELD', `has no text in "${field}"`);
  if (EXAMPLE_CLAIM.test(nonBlank(finding.claim) ?? '')) {
    add('MISSING_FIELD', 'has the example\'s words as its "claim"');
  }
  return errors;
}

function reviewErrors({ overall, findings }: JsonObject): ReplyError[] {
  if (!Array.isArray(findings)) return [{ code: 'EMPTY_FINDINGS', detail: '"findings" is not an array.' }];
  if (findings.length === 0 && !nonBlank(overall)) {
    return [{ code: 'EMPTY_FINDINGS', detail: '"findings" is empty, and "overall" does not say why.' }];
  }
  const seenIds = new Set<unknown>();
  return findings.flatMap((finding, index) => findingErrors(fieldsOf(finding), index + 1, seenIds));
}

function checkReview(review: JsonObject, prose: string): Reading<ReviewReply> {
  const errors = reviewErrors(review);
  const findings = (errors.length === 0 ? (review.findings as ReviewFinding[]) : []).map(
    ({ id, severity, claim, location, rationale, quote }) => ({
      id,
      severity,
      claim,
      location,
      rationale,
      ...(nonBlank(quote) ? { quote } : {}),
    }),
  );
  return readingOf({ overall: nonBlank(review.overall) ?? '', findings }, errors, prose);
}

/** The prose may refer to the findings by number, so ids that are only out of order are kept. */
function mendFindings(written: readonly unknown[]): JsonObject[] {
  const idOf = ({ id }: JsonObject): number => (typeof id === 'string' || typeof id === 'number' ? Number(id) : 0);
  const findings = written.map(fieldsOf);
  const byId = findings.toSorted((a, b) => idOf(a) - idOf(b));
  const ordered = byId.every((finding, index) => idOf(finding) === index + 1) ? byId : findings;
  return ordered.map((finding, index) => ({
    ...finding,
    id: index + 1,
    severity: matchChoice(SEVERITIES, finding.severity) ?? finding.severity,
  }));
}

/** `findingCount` is what a repair must keep; it is null when the findings cannot be counted. */
export function readReview(text: string): Reading<ReviewReply> & { findingCount: number | null } {
  const extracted = extractObject(text, 'findings');
  if (!extracted.ok) return { ...extracted, findingCount: null };
  const { value, prose } = extracted;
  const findings = Array.isArray(value.findings) ? mendFindings(value.findings) : undefined;
  return { ...checkReview({ overall: value.overall, findings }, prose), findingCount: findings?.length ?? null };
}

/** With nothing mended. */
export function readReviewStrictly(text: string): Reading<ReviewReply> {
  const block = lastFencedBlock(text);
  return 'code' in block ? { ok: false, errors: [block], prose: text } : checkReview(fieldsOf(block.value), text);
}
