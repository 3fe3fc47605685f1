// The result of a task for a reader with little room, such as a calling agent.
import { paragraphs } from '../../domain/text/plain.ts';
import {
  AGREEMENT_CAVEAT,
  type AnswerView,
  CLAIM_STANCES,
  type ClaimGroup,
  POSITIONS_TITLE,
  tellingVoices,
} from '../report/view/answer.ts';

function groupText({ key, title, claims }: ClaimGroup): string {
  const lines = claims.flatMap((claim) => [
    `- ${claim.id}: ${claim.claim} (${claim.byline}${claim.source && `. Basis: ${claim.source}`})`,
    ...tellingVoices(claim, key).map(({ seat, stance, reason }) => `  ${seat} ${CLAIM_STANCES[stance]}: ${reason}`),
  ]);
  return [`## ${title}`, ...lines].join('\n');
}

/** `runLines` say which run this is, and what it lost. */
export function answerText(answer: AnswerView, runLines: readonly string[]): string {
  const positions = answer.positions.map(({ seat, answer: own }) => `- ${seat}: ${own}`);
  return paragraphs(
    answer.text,
    [`${answer.outcome}. ${answer.meaning} ${AGREEMENT_CAVEAT}`, ...runLines].join('\n'),
    positions.length > 0 && [`## ${POSITIONS_TITLE}`, ...positions].join('\n'),
    ...answer.groups.map(groupText),
  );
}
