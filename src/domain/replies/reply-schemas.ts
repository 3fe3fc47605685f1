import type { JsonObject } from '../json.ts';
import { SEVERITIES, VOTES } from '../scoring/scales.ts';

// For servers that constrain output to a schema. Every string and list has a bound, because a small model that
// loops would otherwise never close its object.
const MAX_FINDINGS = 20;

function text(maxLength: number, minLength = 1): JsonObject {
  return { type: 'string', minLength, maxLength };
}

function oneOf(values: readonly string[]): JsonObject {
  return { type: 'string', enum: [...values] };
}

function object(required: JsonObject, optional: JsonObject = {}): JsonObject {
  const properties = { ...required, ...optional };
  return { type: 'object', properties, required: Object.keys(required), additionalProperties: false };
}

const FINDING = object(
  {
    id: { type: 'integer', minimum: 1, maximum: MAX_FINDINGS },
    severity: oneOf(SEVERITIES),
    claim: text(400),
    location: text(200),
    rationale: text(800),
  },
  { quote: text(400, 0), suggestion: text(1200, 0) },
);

export const REVIEW_REPLY_SCHEMA = object({
  overall: text(1200),
  findings: { type: 'array', items: FINDING, maxItems: MAX_FINDINGS },
});

export function judgementReplySchema(labels: readonly string[], findingIds: readonly string[]): JsonObject {
  // An empty enum is not a valid schema.
  const id = findingIds.length > 0 ? oneOf(findingIds) : text(8);
  const vote = object({ id, verdict: oneOf(VOTES), reason: text(400, 0) }, { sameAs: id });
  return object({
    ranking: { type: 'array', items: oneOf(labels), minItems: labels.length, maxItems: labels.length },
    adjudications: { type: 'array', items: vote, maxItems: findingIds.length },
  });
}
