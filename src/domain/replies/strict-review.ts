// The findings format with nothing forgiven, as `council validate` checks it.
import type { ReviewFinding } from '../documents/scoring/finding.ts';
import { fieldsOf, type JsonObject, nonBlank, parseJson, shown } from '../json.ts';
import { SEVERITIES } from '../scoring/scales.ts';
import { EXAMPLE_CLAIM } from './finding-entries.ts';
import { type Reading, type ReplyError, readingOf } from './reading.ts';
import type { ReviewReply } from './review.ts';

const TEXT_FIELDS = ['claim', 'location', 'rationale'] as const;
const FENCE = '```';
const OPENER = '```json';
/** A failed parse is slow, and a model that loops can write a million openers. */
const MAX_OPENERS = 1000;

function lastOpeners(text: string): number[] {
  const openers: number[] = [];
  for (let at = text.lastIndexOf(OPENER); at >= 0 && openers.length < MAX_OPENERS; ) {
    openers.push(at);
    at = at === 0 ? -1 : text.lastIndexOf(OPENER, at - 1);
  }
  return openers.reverse();
}

/** Finds the next fence that leads a line. Asked for rising positions, it reads the text once. */
function leadingFenceFinder(text: string): (from: number) => number {
  const pattern = /\n[ \t]*```/g;
  let found = Number.NEGATIVE_INFINITY;
  return (from) => {
    if (found !== -1 && found < from) {
      pattern.lastIndex = from;
      found = pattern.test(text) ? pattern.lastIndex - FENCE.length : -1;
    }
    return found;
  };
}

/** The last `json` fence whose body parses. */
function lastFencedBlock(text: string): { value: unknown } | ReplyError {
  const nextLeadingFence = leadingFenceFinder(text);
  let last: { value: unknown; end: number } | undefined;
  let anyClosed = false;
  for (const start of lastOpeners(text)) {
    // An opener inside a block that parsed is quoted in one of its strings.
    if (last && start < last.end) continue;
    const body = start + OPENER.length;
    for (const close of new Set([nextLeadingFence(body), text.indexOf(FENCE, body)])) {
      if (close === -1) continue;
      anyClosed = true;
      const value = parseJson(text.slice(body, close));
      if (value === undefined) continue;
      last = { value, end: close + FENCE.length };
      break;
    }
  }
  if (last?.value) return last;
  if (!anyClosed) return { code: 'NO_FENCED_BLOCK', detail: 'There is no closed ```json block.' };
  return { code: 'NOT_PARSEABLE', detail: 'No ```json block holds a valid JSON object.' };
}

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
    ({ id, severity, claim, location, rationale, quote, suggestion }) => ({
      id,
      severity,
      claim,
      location,
      rationale,
      ...(nonBlank(quote) ? { quote, ...(nonBlank(suggestion) ? { suggestion } : {}) } : {}),
    }),
  );
  return readingOf({ overall: nonBlank(review.overall) ?? '', findings }, errors, prose);
}

export function readReviewStrictly(text: string): Reading<ReviewReply> {
  const block = lastFencedBlock(text);
  return 'code' in block ? { ok: false, errors: [block], prose: text } : checkReview(fieldsOf(block.value), text);
}
