import type { Seat } from '../documents/council/seat.ts';
import { oneLine } from '../text/plain.ts';
import type { Setting } from './data.ts';
import { promptOnMaterial } from './prefix.ts';
import { TASK_SEAT } from './task.ts';
import type { SeatWording } from './wording.ts';

const REVIEWER =
  'You are one of several independent reviewers of the material above. Find what is really wrong with it: ' +
  'what would fail, mislead or do harm. Other reviewers will check each of your claims against the material.';

const CRITIC = `You are the critic among several independent reviewers of the material above. Go through it four times:
1. Assumptions: what does it take for granted, and what happens when that is false?
2. Edge cases: empty, huge, concurrent, hostile and failing inputs.
3. Consistency: where does it contradict itself or what it says it does?
4. Actionability: could someone act on it as it stands, without guessing?
There is no quota. A pass that finds nothing adds nothing.`;

const CANDOUR =
  'Be candid. Put the worst problem first. Do not flatter, do not pad, and do not raise a point that you cannot ' +
  'support from the material. If nothing is wrong, say so.';

const TOOLS = "You can read the project's files with your tools. Use them to check a claim before you make it.";

const REVIEW_SHAPE = `\`\`\`json
{
  "overall": "your judgement in one or two sentences",
  "findings": [
    {
      "id": 1,
      "severity": "blocker | major | minor | nit",
      "claim": "one defect, in one sentence",
      "location": "path:line, or the section",
      "rationale": "why it is wrong, and what follows from it",
      "quote": "a short excerpt of the material, copied exactly",
      "suggestion": "the text that should replace the quote"
    }
  ]
}
\`\`\`
Number the ids from 1. "severity" is one word: blocker (must not ship), major (a real defect), minor (worth fixing) or nit (taste). Code looks each "quote" up in the material, so copy it exactly, or leave it out. Give a "suggestion" only when putting it in place of the quote is the whole fix: it is applied as written, so it holds no advice and no line numbers. With nothing to report, give "findings": [].`;

const REVIEW_SEAT: SeatWording = {
  member: REVIEWER,
  critic: CRITIC,
  lens: 'Review it from this one perspective',
  manner: CANDOUR,
  form: 'Write your review in prose',
  shape: REVIEW_SHAPE,
};

export function seatWording({ intent }: Pick<Setting, 'intent'>): SeatWording {
  return intent === 'task' ? TASK_SEAT : REVIEW_SEAT;
}

function roleOf({ role, lens }: Pick<Seat, 'role' | 'lens'>, wording: SeatWording): string {
  if (lens === null) return role === 'critic' ? wording.critic : wording.member;
  return `${wording.member} ${wording.lens}, and leave the rest to others: ${oneLine(lens)}.`;
}

export function reviewPrompt(seat: Pick<Seat, 'role' | 'lens'>, setting: Setting): string {
  const wording = seatWording(setting);
  return promptOnMaterial(
    setting,
    roleOf(seat, wording),
    wording.manner,
    setting.hasTools && TOOLS,
    `${wording.form}, then end with one fenced block of this shape:\n${wording.shape}`,
  );
}
