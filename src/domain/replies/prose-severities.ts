// The severities that a review gives to defects in its prose, which its JSON block may have left out.
import type { Severity } from '../documents/scoring/finding.ts';
import { readSeverity } from './synonyms.ts';

const WORD = 'blocker|critical|major|high|minor|nit|p[0-3]';
/** Ranges stand in for `\p{L}`, which takes milliseconds to compile when case is ignored. */
const NO_LETTER = String.raw`[^a-z\u00c0-\u1fff\u3040-\ud7ff\n]`;
const EMPHASIS = '[*_]{0,2}';
/** As in "Blockers: none", and in quoted code such as `major: 1`. */
const UNLESS_EMPTY = String.raw`(?![\s*_|-]{0,8}(?:(?:none|no|nothing|n/a|true|false)\b|[\d#]|$(?![^])))`;

const LABEL = new RegExp(
  [
    // Severity: high
    String.raw`^${NO_LETTER}{0,16}severity[*: ]{2,6}(\w+)`,
    // 1. BLOCKER: it throws
    String.raw`^${NO_LETTER}{0,16}(?:(?:finding|issue) #?\d{1,3}${NO_LETTER}{1,6})?(${WORD})${EMPHASIS} ?(?:[:\])—–]|- )${UNLESS_EMPTY}`,
    // I missed one. Blocker: it throws
    `[.!] ${EMPHASIS}(blocker)${EMPHASIS}:${UNLESS_EMPTY}`,
    // ### Critical issues
    String.raw`^#{1,6}${NO_LETTER}{1,8}(${WORD})(?:s| issues?| findings?)?${EMPHASIS}:? *\n${UNLESS_EMPTY}`,
    // | 1 | blocker | it throws |
    String.raw`\| {0,8}${EMPHASIS}(${WORD})${EMPHASIS} {0,8}\|${UNLESS_EMPTY}`,
    // 1. It throws (blocker).
    String.raw`\w ${EMPHASIS}[(\[](blocker|critical|major)[)\]]${EMPHASIS}\.? *$`,
  ].join('|'),
  'gim',
);
const FENCED = /^```[^\n]*\n[^`]*^```/gm;

export function severitiesInProse(prose: string): Severity[] {
  // Fenced text is quoted code, unless it is findings written in another format, such as YAML.
  const words = prose.replace(FENCED, (fenced) => (/\bclaim\b/i.test(fenced) ? fenced : ''));
  return [...words.matchAll(LABEL)].flatMap(([, ...labels]) => readSeverity(labels.find(Boolean)) ?? []);
}
