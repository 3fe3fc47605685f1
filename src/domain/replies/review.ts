// Reads a review: every sound finding in every block, and an account of what could not be read.
import type { ReviewFinding, Severity } from '../documents/scoring/finding.ts';
import { severityRank, worstSeverity } from '../scoring/tiers.ts';
import {
  type Block,
  isPlacedAsAnswer,
  jsonBlocks,
  proseAround,
  textAround,
  unfinishedAnswer,
  withoutThinking,
} from './blocks.ts';
import { EXAMPLE_CLAIM, type FindingEntry, LIST_KEYS, type ReviewParts, reviewPartsOf } from './finding-entries.ts';
import { severitiesInProse } from './prose-severities.ts';
import { type Reading, type ReplyError, readingOf } from './reading.ts';
import { readSeverity } from './synonyms.ts';

export interface ReviewReply {
  overall: string;
  findings: ReviewFinding[];
}

export type ReviewReading = Reading<ReviewReply> & {
  /** What could be read, even if the rest could not. */
  sound: ReviewReply;
  /** Sound and broken findings together; null when they cannot be counted. */
  findingCount: number | null;
  /** The review has at least this many findings. */
  leastCount: number;
  /** The worst severity that it gives anything, in a part that was read or not. */
  worst: Severity | undefined;
};

type ReviewBlock = Block & ReviewParts;

const CLAIM_START_CHARS = 40;
// These look at JSON that is broken, so any one of the marks round a key may be missing.
const CLAIM_FIELD = /["'{,]\s{0,20}claim(?:["']?\s{0,4}:\s{0,4}["']?|["']\s{0,4}["'])((?:[^"\\\n]|\\.){0,80})/gi;
const SEVERITY_FIELD =
  /["'{,]\s{0,20}(?:severity|priority)(?:["']?\s{0,4}:\s{0,4}["']?|["']\s{0,4}["'])([^"',}\n]{1,30})/gi;
const OTHER_FIELD = /["'](?:findings|issue|problem|rationale|location|title|description)["']\s*:|\brationale:\s*["']/i;
const ALL_CLEAR =
  /\b(?:no|not (?:find|see|spot) any|n't (?:find|see|spot) any) (?:\w+ )?(?:issues?|problems?|defects?|bugs?|findings?|concerns?)\b|\bnothing (?:is )?(?:wrong|to (?:report|flag|fix|raise))|\bfound nothing|\blgtm\b|\blooks? (?:good|fine|correct)\b/i;
const RESERVATION = /\b(?:but|however|except|although|though|apart from|aside from|otherwise|other|else)\b/i;

/** The same for two spellings of one text. */
export function wordsOf(text: string): string {
  return text.toLowerCase().replace(/[\s"'`*\\]|\.$/g, '');
}

/** Leaves out JSON that the prose only quotes, and a copy of the prompt's example beside the real answer. */
function reviewBlocks(text: string): ReviewBlock[] {
  const candidates = jsonBlocks(text).map((block) => ({ ...block, ...reviewPartsOf(block.value) }));
  const hasPromptShape = ({ listKeys, overall, entries }: ReviewBlock): boolean =>
    listKeys.includes('findings')
      ? overall !== undefined || entries.some(({ hasClaimKey }) => hasClaimKey)
      : entries.some(({ hasClaimKey, severity, rationale }) => hasClaimKey && (severity || rationale));
  const hasPromptShapedBlock = candidates.some(hasPromptShape);
  const blocks = candidates.filter((block) => {
    if (hasPromptShape(block)) return true;
    const isRated = block.entries.some(({ severity }) => severity);
    if (!isPlacedAsAnswer(text, block)) return isRated && (block.isFragment || !hasPromptShapedBlock);
    if (isRated || block.listKeys.includes('findings')) return true;
    const isEmptyList = Array.isArray(block.value) && block.value.length === 0;
    const standsAlone = block.fence !== undefined || block.start === 0;
    return !hasPromptShapedBlock && (block.listKeys.length > 0 || (isEmptyList && standsAlone));
  });
  const isExample = ({ entries }: ReviewBlock): boolean =>
    entries.length > 0 && entries.every(({ claim }) => EXAMPLE_CLAIM.test(claim));
  return blocks.every(isExample)
    ? blocks
    : blocks.map((block) => (isExample(block) ? { ...block, entries: [] } : block));
}

/** The prose may refer to the findings by number, so ids that are only out of order are kept. */
function inIdOrder(entries: readonly FindingEntry[]): readonly FindingEntry[] {
  const byId = entries.toSorted((a, b) => a.id - b.id);
  return byId.every(({ id }, index) => id === index + 1) ? byId : entries;
}

/**
 * The entries of all blocks. One that a later block repeats counts once, at its worse severity. The last block comes
 * first, because stored runs numbered that block alone and their judges voted on those numbers.
 */
function entriesOf(blocks: readonly ReviewBlock[]): FindingEntry[] {
  const lists: FindingEntry[][] = [];
  for (const [index, block] of blocks.entries()) {
    // Findings that stand each by itself, as in JSON Lines or in a broken list, are one list.
    const continues = block.listKeys.length === 0 && blocks[index - 1]?.listKeys.length === 0;
    if (continues) for (const entry of block.entries) lists.at(-1)?.push(entry);
    else lists.push([...block.entries]);
  }
  const keyOf = ({ claim, location }: FindingEntry): string => `${wordsOf(claim)} ${wordsOf(location)}`;
  const later = new Map<string, FindingEntry>();
  return lists.reverse().flatMap((list) => {
    const fresh = inIdOrder(list).filter((entry) => {
      const repeat = later.get(keyOf(entry));
      if (repeat) repeat.severity = worstSeverity([repeat.severity, entry.severity]);
      return !repeat;
    });
    for (const entry of fresh) if (entry.problems.length === 0) later.set(keyOf(entry), entry);
    return fresh;
  });
}

/** The findings that were begun in JSON too broken to parse, less those that a sound block repeats. */
function brokenFindings(around: readonly string[], read: readonly FindingEntry[]): { count: number; worst?: Severity } {
  const startOf = (claim: string): string => wordsOf(claim).slice(0, CLAIM_START_CHARS);
  const known = new Set(read.map(({ claim }) => startOf(claim)));
  let count = 0;
  let worst: Severity | undefined;
  for (const text of around) {
    const claims = [...text.matchAll(CLAIM_FIELD)].map(([, claim = '']) => claim);
    const severities = [...text.matchAll(SEVERITY_FIELD)].flatMap(([, label]) => readSeverity(label) ?? []);
    if ([claims.length > 0, severities.length > 0, OTHER_FIELD.test(text)].filter(Boolean).length < 2) continue;
    const unknown = claims.filter((claim) => !known.has(startOf(claim)) && !EXAMPLE_CLAIM.test(claim));
    count += new Set(unknown).size + Math.max(0, severities.length - claims.length);
    worst = worstSeverity([worst, ...severities]);
  }
  return { count, worst };
}

/**
 * The severities in the prose, if they show that the blocks lack a defect. A block may rate a finding one step milder
 * than the prose does, and then the block counts.
 */
function listedOnlyInProse(prose: readonly string[], entries: readonly FindingEntry[]): Severity[] {
  const listed = prose.flatMap(severitiesInProse);
  const [inProse, inBlocks] = [worstSeverity(listed), worstSeverity(entries.map(({ severity }) => severity))];
  if (entries.length === 0) return listed;
  if (!inBlocks || (inProse !== 'blocker' && inProse !== 'major')) return [];
  const steps = severityRank(inBlocks) - severityRank(inProse);
  return steps > 1 || (steps === 1 && listed.length > entries.length) ? listed : [];
}

export function numbered(findings: readonly Omit<ReviewFinding, 'id'>[]): ReviewFinding[] {
  return findings.map((finding, index) => ({ ...finding, id: index + 1 }));
}

function soundFindings(entries: readonly FindingEntry[]): ReviewFinding[] {
  return numbered(
    entries.flatMap(({ problems, hasClaimKey: _, ...finding }) =>
      problems.length === 0 && finding.severity ? { ...finding, severity: finding.severity } : [],
    ),
  );
}

export function readReview(reply: string): ReviewReading {
  const text = withoutThinking(reply).trim();
  const blocks = reviewBlocks(text);
  const entries = entriesOf(blocks);
  const prose = proseAround(text, blocks);
  const broken = brokenFindings(textAround(text, blocks), entries);
  const overall = blocks.findLast((block) => block.overall)?.overall ?? '';
  const listed = listedOnlyInProse([prose, overall], entries);

  let unread = unfinishedAnswer(text, blocks, LIST_KEYS.join('|'));
  if (broken.count > 0) unread ??= { code: 'NOT_PARSEABLE', detail: 'A block with findings is not valid JSON.' };
  if (listed.length > 0) {
    const detail = `The prose lists a ${worstSeverity(listed)} defect that the block lacks.`;
    unread ??= { code: 'EMPTY_FINDINGS', detail };
  }
  const errors: ReplyError[] = entries.flatMap(({ problems }, index) =>
    problems.map(({ code, detail }) => ({ code, detail: `Finding ${index + 1} ${detail}.` })),
  );

  const sound = { overall, findings: soundFindings(entries) };
  // Prose with no block is taken to report something, unless it plainly says that all is well.
  const mayBeClean = blocks.length > 0 || (ALL_CLEAR.test(text) && !RESERVATION.test(text));
  return {
    ...readingOf(sound, unread ? [unread, ...errors] : errors, unread ? text : prose),
    sound,
    findingCount: unread ? null : entries.length,
    leastCount: Math.max(entries.length + broken.count, listed.length > 0 || !mayBeClean ? 1 : 0),
    worst: worstSeverity([broken.worst, ...listed, ...entries.map(({ severity }) => severity)]),
  };
}
