import { type Setting, section } from './data.ts';
import { promptOnMaterial } from './prefix.ts';
import { type BlindReview, indexLine, reviewSection } from './reviews.ts';

const TASKS = `You have two tasks.
1. Rank the reviews, the most accurate and insightful first. Length and position count for nothing.
2. Vote on each finding in the index. Check it against the material: "agree" only if you can see that it is true, "dispute" if it is wrong or the material does not bear it out, and "neutral" if you cannot tell. Being plausible is not enough.`;

const TOOLS =
  "You can read the project's files with your tools. Use them where the material alone cannot settle a claim.";

export function judgementShape(reviews: readonly BlindReview[]): string {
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
  } Give "sameAs" only where two findings are about the same defect.`;
}

export function judgePrompt(reviews: readonly BlindReview[], setting: Setting): string {
  return promptOnMaterial(
    setting,
    'You are judging anonymous reviews of the material above.',
    TASKS,
    setting.hasTools && TOOLS,
    `Reason in prose, then end with one fenced block of this shape:\n${judgementShape(reviews)}`,
    section('index', reviews.flatMap((review) => review.findings.map(indexLine)).join('\n')),
    ...reviews.map(reviewSection),
    'Now give your reasoning, then the fenced block.',
  );
}
