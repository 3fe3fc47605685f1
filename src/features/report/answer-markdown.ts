import { paragraphs } from '../../domain/text/plain.ts';
import { markdownCode, markdownProse, markdownText as text } from './markdown-text.ts';
import { AGREEMENT_CAVEAT, type AnswerView, CLAIM_STANCES, type ClaimView, POSITIONS_TITLE } from './view/answer.ts';

function claimEntry({ number, claim, byline, source, voices }: ClaimView): string {
  const reasons = voices.flatMap(({ seat, stance, reason }) =>
    reason ? `- ${markdownCode(seat)} ${CLAIM_STANCES[stance]}: ${text(reason)}` : [],
  );
  return paragraphs(
    `### ${text(number)}. ${text(claim)}`,
    text(`${byline}${source && ` · Basis: ${source}`}`),
    reasons.join('\n'),
  );
}

/** The answer, each model's own, and the claims. */
export function answerMarkdown(answer: AnswerView): string {
  const positions = answer.positions.map(({ seat, answer: own }) => `- ${markdownCode(seat)}: ${text(own)}`);
  return paragraphs(
    answer.text && markdownProse(answer.text).replace(/^/gm, '> '),
    `**${answer.outcome}.** ${answer.meaning} ${AGREEMENT_CAVEAT}`,
    positions.length > 0 && `## ${POSITIONS_TITLE}\n\n${positions.join('\n')}`,
    ...answer.groups.flatMap(({ title, claims }) => [`## ${title}`, ...claims.map(claimEntry)]),
  );
}
