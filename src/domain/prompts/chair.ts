import type { Issue, TalliedFinding, Tally } from '../documents/scoring/tally.ts';
import { paragraphs } from '../text/plain.ts';
import { DATA_RULE, fields, type Setting, section } from './data.ts';
import { voteLines } from './debate.ts';
import { type Caps, cutTo, NO_CAPS } from './fit.ts';
import { promptOnMaterial } from './prefix.ts';
import { type BlindReview, cutFinding, cutReviews, indexLine, reviewSection } from './reviews.ts';
import { TASK_CHAIR } from './task.ts';
import type { ChairWording } from './wording.ts';

const SCALE = `VERDICT: Ship it
VERDICT: Fix these first
VERDICT: Fundamental rethink
"Ship it" means that nothing blocks; "Fix these first" that there are specific gaps; "Fundamental rethink" that the trouble is structural.`;

const TASK =
  'Write a short synthesis for the author: what is really wrong, worst first, and what to do about it. Trust ' +
  'Confirmed issues with a verified quote most. Where the judges split, check the material and say who is right. ' +
  'A quote that was not found may be invented.';

const TASK_WITHOUT_FINDINGS =
  'The reviewers raised no findings. Write a short synthesis for the author: say whether that is believable, ' +
  'given the material and the reviews, and what they may have missed. Do not invent a defect.';

const TASK_FROM_PROSE =
  'No findings could be taken from the reviews, but some were not in the form asked for and may name defects in ' +
  'prose. Check what they say against the material, and write a short synthesis for the author, worst first.';

const REVIEW_CHAIR: ChairWording = {
  role:
    'You chair a council that has reviewed the material above. Its members reviewed alone, judged each other ' +
    'blind, and code counted their votes.',
  task: TASK,
  taskWithoutFindings: TASK_WITHOUT_FINDINGS,
  taskFromProse: TASK_FROM_PROSE,
  ending: 'Then ask the author 3 to 5 hard questions. End with exactly one of these lines:',
  scale: SCALE,
};

function wordingFor(intent: Setting['intent']): ChairWording {
  return intent === 'task' ? TASK_CHAIR : REVIEW_CHAIR;
}

export interface ChairPacket extends Setting {
  hasUnreadReviews: boolean;
  tally: Tally;
  /** Labels with their mean rank, best first. */
  standings: string[];
  /** Each group of reviews that one model wrote. */
  twinLabels: string[][];
}

const MOST_REASONS_AGAINST = 2;
const STATES = {
  new: '',
  open: ', still open from an earlier review',
  dismissed: ', denied by the team, so leave it out of your verdict',
};

function issueLines(
  issue: Issue,
  findings: Map<string, TalliedFinding>,
  caps: Caps,
  intent: Setting['intent'],
): string[] {
  const { id, tier, severity, evidence, basis, recommended } = issue;
  const members = issue.findingIds.flatMap((findingId) => findings.get(findingId) ?? []);
  const quote = evidence.status === 'none' ? 'no quote' : `quote ${evidence.status}`;
  // A task's claim needs no quote, and is not something to fix.
  const marks = intent
    ? evidence.status === 'none'
      ? ''
      : `, ${quote}`
    : `, ${quote}${recommended ? ', recommended' : ''}`;
  return [
    `${id}: ${tier}, ${severity}, ${basis.a} agree, ${basis.d} dispute${marks}${STATES[issue.state ?? 'new']}`,
    ...members.flatMap((finding) => [
      indexLine(cutFinding(finding, caps)),
      ...voteLines(finding, MOST_REASONS_AGAINST, caps),
      ...fields({ debate: finding.debate && `${finding.debate.action}; it was ${finding.debate.previousTier} before` }),
    ]),
  ];
}

export function chairPrompt(reviews: readonly BlindReview[], packet: ChairPacket, caps = NO_CAPS): string {
  const { date, material, tally, standings, twinLabels } = packet;
  const findings = new Map(tally.findings.map((finding) => [finding.id, finding]));
  const issues = tally.issues
    .slice(0, caps.issues)
    .map((issue) => issueLines(issue, findings, caps, packet.intent).join('\n'));
  const leftOut = tally.issues.length - issues.length;
  const wording = wordingFor(packet.intent);
  const taskWithoutIssues = packet.hasUnreadReviews ? wording.taskFromProse : wording.taskWithoutFindings;
  return promptOnMaterial(
    { date, material: cutTo(material, caps.material) },
    wording.role,
    issues.length > 0 && section('findings', issues.join('\n\n')),
    leftOut > 0 && `${leftOut} less important issues are left out, to fit your context window.`,
    ...cutReviews(reviews, caps).map(reviewSection),
    standings.length > 0 && `Standings, by mean rank among peers (lower is better): ${standings.join(', ')}.`,
    ...twinLabels.map((labels) => `${labels.join(' and ')} come from one model, so their agreement is weak evidence.`),
    issues.length > 0 ? wording.task : taskWithoutIssues,
    `${wording.ending}\n${wording.scale}`,
  );
}

export function closingLinePrompt(synthesis: string, intent?: Setting['intent']): string {
  return paragraphs(
    "The chair's synthesis below lacks its closing line.",
    DATA_RULE,
    section('reply', synthesis),
    `Answer with the one line that the synthesis supports, and nothing else:\n${wordingFor(intent).scale}`,
  );
}
