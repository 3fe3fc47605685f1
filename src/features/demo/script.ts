import type { Script, ScriptedRequest } from '../../scripted/script.ts';
import { JUDGEMENTS, SYNTHESIS } from './judgements.ts';
import { PROOF_SCRIPT } from './proof.ts';
import { REVIEWS } from './reviews.ts';

export const DEMO_SEATS = Object.keys(REVIEWS);
export const DEMO_CHAIR = 'chair';

const CHUNKS = 30;

function fenced(prose: string, block: unknown): string {
  return `${prose}\n\n\`\`\`json\n${JSON.stringify(block, null, 2)}\n\`\`\``;
}

function textFor({ model, role }: ScriptedRequest): string {
  const review = REVIEWS[model];
  if (!review) return SYNTHESIS;
  if (role === 'prover') return fenced('A declined refund must leave no record.', PROOF_SCRIPT);
  if (role === 'judge') return fenced('My votes on the findings in the index follow.', JUDGEMENTS[model]);
  const findings = review.findings.map((finding, index) => ({ id: index + 1, ...finding }));
  return fenced(review.overall, { ...review, findings });
}

/** Each reply streams for about `replyMs`, and each seat at its own speed. */
export function demoScript(replyMs: number): Script {
  return (request) => {
    const slowness = 1 + DEMO_SEATS.indexOf(request.model) / 4;
    return { text: textFor(request), chunks: CHUNKS, chunkDelayMs: (replyMs / CHUNKS) * slowness };
  };
}
