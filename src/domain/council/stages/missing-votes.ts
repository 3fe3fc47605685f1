// A judge that leaves out votes is asked once for them. It is shown the material again, with only those findings.
import { judgePrompt } from '../../prompts/judge.ts';
import { type BlindReview, fitToWindow } from '../../prompts/reviews.ts';
import { type Judgement, readLateVotes } from '../../replies/judgement.ts';
import type { Reading } from '../../replies/reading.ts';
import { judgementReplySchema } from '../../replies/reply-schemas.ts';
import { paragraphs } from '../../text/plain.ts';
import { type BenchSeat, type CouncilPlan, settingOf } from '../plan.ts';
import type { RepairRules } from '../repair.ts';

const REQUEST = 'Your first answer had no vote on the findings in the index. Give one on each of them.';

/** `reviews` are those that the judge was shown. */
export function missingVoteRules(
  plan: CouncilPlan,
  { route }: BenchSeat,
  reviews: readonly BlindReview[],
): Pick<RepairRules<Reading<Judgement>>, 'problems' | 'followUp'> {
  function unvoted(reading: Reading<Judgement>): { reviews: BlindReview[]; labels: string[]; findingIds: string[] } {
    const voted = new Set(reading.ok ? reading.value.adjudications.map(({ id }) => id) : []);
    const left = reviews
      .map((review) => ({ ...review, findings: review.findings.filter(({ id }) => !voted.has(id)) }))
      .filter(({ findings }) => findings.length > 0);
    const findingIds = left.flatMap(({ findings }) => findings.map(({ id }) => id));
    return { reviews: left, labels: left.map(({ label }) => label), findingIds };
  }

  return {
    problems: (reading) =>
      reading.ok
        ? unvoted(reading).findingIds.map((id) => ({ code: 'MISSING_VOTE', detail: `There is no vote on ${id}.` }))
        : reading.errors,
    followUp: {
      ask(held) {
        const left = unvoted(held);
        const build = (shown: readonly BlindReview[]): string =>
          paragraphs(judgePrompt(shown, settingOf(plan)), REQUEST);
        const { prompt } = fitToWindow(left.reviews, route, build);
        return { role: 'judge', prompt, responseSchema: judgementReplySchema(left.labels, left.findingIds) };
      },
      // The first ranking stands, since the second is of only some reviews.
      read(held, text) {
        const votes = readLateVotes(text, unvoted(held));
        if (!held.ok || votes.length === 0) return held;
        return { ...held, value: { ...held.value, adjudications: [...held.value.adjudications, ...votes] } };
      },
    },
  };
}
