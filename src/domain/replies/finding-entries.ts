// Finds the findings in a JSON value of any likely shape, and reads each one's fields.
import type { ReviewFinding, Severity } from '../documents/scoring/finding.ts';
import { isPlaceholder } from '../evidence/spellings.ts';
import { nonBlank, shown } from '../json.ts';
import { SEVERITIES } from '../scoring/scales.ts';
import { worstSeverity } from '../scoring/tiers.ts';
import { LooseObject, parseLooseJson } from './loose-json.ts';
import type { ReplyError } from './reading.ts';
import { readSeverity } from './synonyms.ts';

const keys = (names: string): string[] => names.split(' ');

export const LIST_KEYS = keys('findings issues defects problems bugs concerns comments');
const LIST_SUFFIX = new RegExp(`(?:${LIST_KEYS.join('|')})$`);
const OVERALL_KEYS = keys('overall summary overallassessment assessment verdict');
const SEVERITY_KEYS = keys('severity priority level');
const CLAIM_KEYS = keys('claim title issue problem finding defect summary message description comment text');
const RATIONALE_KEYS = keys('rationale reason reasoning explanation why details detail description impact body');
const QUOTE_KEYS = keys('quote excerpt snippet codesnippet');
const SUGGESTION_KEYS = keys('suggestion replacement suggestedcode');
const LOCATION_KEYS = keys('location locations where loc');
const PATH_KEYS = keys('file path filepath filename section function symbol');
const LINE_KEYS = keys('line lines linenumber startline linestart start');

/** Small models copy the prompt's example. Several such copies would merge into an issue that fails the gate. */
export const EXAMPLE_CLAIM = /^\W*one defect,? in (?:a|one) sentence\W*$/i;

const EXAMPLE_SUGGESTION = /^the text that should replace the quote/i;

/** An entry of a list of findings. It is sound when it has no problems. */
export interface FindingEntry extends Omit<ReviewFinding, 'severity'> {
  severity: Severity | undefined;
  problems: ReplyError[];
  /** It has the prompt's own key for a claim, which code that a review quotes is unlikely to have. */
  hasClaimKey: boolean;
}

/** What a JSON value holds of a review. */
export interface ReviewParts {
  overall: string | undefined;
  entries: FindingEntry[];
  /** The keys of its lists of findings, empty lists included. */
  listKeys: string[];
}

/** Text, or text given as a list of lines. */
function textOf(value: unknown, separator: string): string {
  return [value]
    .flat()
    .flatMap((part) => nonBlank(part) ?? [])
    .join(separator);
}

function placeText(value: unknown): string {
  if (Array.isArray(value)) return value.map(placeText).filter(Boolean).join(', ');
  if (typeof value === 'number') return `line ${value}`;
  return value instanceof LooseObject ? locationOf(value) : (nonBlank(value) ?? '');
}

function locationOf(fields: LooseObject): string {
  const [location] = fields.first(LOCATION_KEYS);
  const path = placeText(fields.first(PATH_KEYS));
  if (location !== undefined && typeof location !== 'number') return placeText(location) || path;
  const [line] = [location ?? fields.first(LINE_KEYS)[0]].flat();
  if (typeof line !== 'number' && typeof line !== 'string') return path;
  return path ? `${path}:${line}` : `line ${line}`;
}

/** A sentence of advice, such as "Check the amount first.", which models put where the replacement belongs. */
const ADVICE = /^[A-Z][a-z]+ [^\n]{3,2000}(?:[\w)`]\.|[a-z] [a-z]+ [a-z]+)$/;

/** Its indentation is kept. */
function suggestionOf(fields: LooseObject, quote: string): string | undefined {
  const lines = fields.first(SUGGESTION_KEYS).slice(0, 1).flat();
  if (!lines.every((line) => typeof line === 'string')) return undefined;
  const written = lines.join('\n');
  const text = /^\s*```[\w+-]{0,20}\n(.*)\n```\s*$/s.exec(written)?.[1] ?? written;
  const isAdvice = ADVICE.test(text.trim()) && /[;{}=()]/.test(quote) && !/^[A-Z]/.test(quote.trim());
  // "null" and "None" are code as well as placeholders, but seldom the whole of a replacement.
  return text.trim() === '' || isPlaceholder(text) || isAdvice || EXAMPLE_SUGGESTION.test(text) ? undefined : text;
}

function entryOf(fields: LooseObject, listSeverity: Severity | undefined): FindingEntry {
  const problems: ReplyError[] = [];
  const labels = fields.first(SEVERITY_KEYS);
  const severities = new Set(labels.length > 0 ? labels.flat().map(readSeverity) : [listSeverity]);
  if (severities.size !== 1 || severities.has(undefined)) {
    const written = labels.length > 1 ? 'several values' : shown(labels[0]);
    problems.push({
      code: 'BAD_SEVERITY',
      detail: `has ${written} as its severity, not one of ${SEVERITIES.join(', ')}`,
    });
  }
  const claims = fields.first(CLAIM_KEYS);
  const claim = textOf(claims[0], ' ');
  const claimProblem =
    (!claim && 'has no text in "claim"') ||
    (claims.length > 1 && 'has several claims, and each needs a finding of its own') ||
    (EXAMPLE_CLAIM.test(claim) && 'has the example\'s words as its "claim"');
  if (claimProblem) problems.push({ code: 'MISSING_FIELD', detail: claimProblem });
  const rationales = fields.all(RATIONALE_KEYS).map((value) => textOf(value, ' '));
  const quote = textOf(fields.first(QUOTE_KEYS)[0], '\n');
  const suggestion = suggestionOf(fields, quote);
  return {
    id: Number.parseInt(
      textOf(
        fields.first(['id']).map((id) => (typeof id === 'number' ? `${id}` : id)),
        '',
      ),
      10,
    ),
    severity: worstSeverity([...severities]),
    claim,
    location: locationOf(fields),
    rationale:
      rationales.find((text) => text && text !== claim) ?? (fields.has(['rationale']) ? (rationales[0] ?? '') : ''),
    ...(quote && !isPlaceholder(quote) && { quote, ...(suggestion && { suggestion }) }),
    problems,
    hasClaimKey: fields.has(['claim']),
  };
}

function isFinding(fields: LooseObject, isInList: boolean): boolean {
  const hasClaim = fields.all(CLAIM_KEYS).some((value) => !(value instanceof LooseObject));
  if (fields.all(LIST_KEYS).some(Array.isArray)) return fields.has(['claim']);
  if (isInList) return hasClaim || fields.has([...SEVERITY_KEYS, 'rationale', 'quote']);
  // A level and a message alone are a line of a log that the review quotes.
  if (fields.entries.length === 2 && fields.has(['level']) && fields.has(['message'])) return false;
  return (hasClaim && fields.has(SEVERITY_KEYS)) || (fields.has(['rationale']) && fields.has(['claim', 'severity']));
}

/** Lists may be wrapped, repeated, keyed by id, or grouped by file or by severity. */
export function reviewPartsOf(block: unknown): ReviewParts {
  const parts: ReviewParts = { overall: undefined, entries: [], listKeys: [] };

  function visitText(text: string, severity: Severity | undefined): void {
    const encoded = /^\s*[[{]/.test(text) ? parseLooseJson(text) : undefined;
    if (encoded?.value && text.slice(encoded.end).trim() === '') visit(encoded.value, true, severity);
    else if (text.trim() && !isPlaceholder(text)) {
      const fields = new LooseObject();
      fields.entries.push({ key: 'text', value: text });
      parts.entries.push(entryOf(fields, severity));
    }
  }

  function visitObject(fields: LooseObject, isInList: boolean, severity: Severity | undefined): void {
    const isEntry = isFinding(fields, isInList);
    const countBefore = parts.entries.length + parts.listKeys.length;
    if (isEntry) parts.entries.push(entryOf(fields, severity));
    else parts.overall ??= nonBlank(fields.first(OVERALL_KEYS).at(-1));
    for (const { key, value } of fields.entries) {
      // Under any key but "findings", text is a remark and not a list.
      if (key === 'findings' || (LIST_KEYS.includes(key) && Array.isArray(value) && !isEntry)) {
        parts.listKeys.push(key);
        visit(value, key === 'findings' || !fields.has(['findings']), severity);
      } else if (typeof value === 'object') {
        const ofGroup = isEntry ? undefined : readSeverity(key.replace(LIST_SUFFIX, ''));
        // As in "blockers": ["it throws"], beside the list that was asked for.
        const isSecondList = (ofGroup === 'blocker' || ofGroup === 'major') && fields.has(['findings']);
        visit(value, (isInList || isSecondList) && !isEntry, ofGroup ?? severity);
      }
    }
    const gaveNothing = parts.entries.length + parts.listKeys.length === countBefore;
    const hasText = fields.entries.some(({ value }) => nonBlank(value));
    if (isInList && gaveNothing && hasText) parts.entries.push(entryOf(fields, severity));
  }

  function visit(value: unknown, isInList: boolean, severity: Severity | undefined): void {
    if (Array.isArray(value)) for (const item of value) visit(item, isInList, severity);
    else if (value instanceof LooseObject) visitObject(value, isInList, severity);
    else if (isInList && value) visitText(String(value), severity);
  }

  visit(block, false, undefined);
  // A bare list with one finding in it is a list of findings, and its other entries are broken ones.
  if (!Array.isArray(block) || parts.entries.length === 0 || parts.listKeys.length > 0) return parts;
  parts.entries = [];
  visit(block, true, undefined);
  return parts;
}
