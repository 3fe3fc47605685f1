import { type Setting, section } from './data.ts';
import { promptOnMaterial } from './prefix.ts';
import { type BlindReview, indexLine, reviewSection } from './reviews.ts';
import { TASK_JUDGE } from './task.ts';
import type { JudgeWording } from './wording.ts';

const TASKS = `You have two tasks.
1. Rank the reviews, the most accurate and insightful first. Length and position count for nothing.
2. Vote on each finding in the index. Check it against the material: "agree" only if you can see that it is true, "dispute" if it is wrong or the material does not bear it out, and "neutral" if you cannot tell. Being plausible is not enough.`;

const TOOLS =
  "You can read the project's files with your tools. Use them where the material alone cannot settle a claim.";

const REVIEW_JUDGE: JudgeWording = {
  role: 'You are judging anonymous reviews of the material above.',
  tasks: TASKS,
  form: 'Reason in prose',
  sameAs: 'two findings are about the same defect',
};

function wordingFor(intent: Setting['intent']): JudgeWording {
  return intent === 'task' ? TASK_JUDGE : REVIEW_JUDGE;
}

export function judgementShape(reviews: readonly BlindReview[], intent?: Setting['intent']): string {
  const ids = reviews.flatMap((review) => review.findings.map((finding) => finding.id));
  return `\`\`\`json
{
  "ranking": ["the best review's label", "the next one's label"],
  "adjudications": [
    { "id": "a finding's id", "verdict": "agree | dispute | neutral", "reason": "one sentence", "sameAs": "another finding's id" }
  ]
}
\`\`\`
Rank each of these once: ${reviews.map((review) => `"${review.label}"`).join(', ')}. A nested array is a tie. ${
    ids.length > 0 ? `The finding ids are ${ids.join(', ')}.` : 'There are no findings, so give "adjudications": [].'
  } Give "sameAs" only where ${wordingFor(intent).sameAs}.`;
}

export function judgePrompt(reviews: readonly BlindReview[], setting: Setting): string {
  const { role, tasks, form } = wordingFor(setting.intent);
  return promptOnMaterial(
    setting,
    role,
    tasks,
    setting.hasTools && TOOLS,
    `${form}, then end with one fenced block of this shape:\n${judgementShape(reviews, setting.intent)}`,
    section('index', reviews.flatMap((review) => review.findings.map(indexLine)).join('\n')),
    ...reviews.map(reviewSection),
    'Now give your reasoning, then the fenced block.',
  );
}
