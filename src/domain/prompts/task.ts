// What a council is told when it does a task, such as answering a question. The prompts have the same parts as a
// review's, so the stages, the parsers and the tally are the same.
import type { ChairWording, JudgeWording, SeatWording } from './wording.ts';

const MEMBER =
  'The material above sets a question or a task. Answer it, or do the work. Other members answer it independently, ' +
  'and will check your claims.';

export const TASK_SEAT: SeatWording = {
  member: MEMBER,
  critic: `${MEMBER} You are the critic: test its premises and the obvious answer first, and give that answer only if it survives.`,
  lens: 'Answer from this one perspective',
  manner: 'Be candid and specific. Do not flatter, and do not pad.',
  form: 'Write your answer in prose',
  shape: `\`\`\`json
{
  "overall": "your answer in one or two sentences",
  "findings": [
    {
      "id": 1,
      "severity": "blocker | major | minor | nit",
      "claim": "one claim that your answer rests on, in one sentence",
      "location": "a source, a computation, or the word assumption",
      "rationale": "why you believe it",
      "quote": "a short excerpt of the material, copied exactly"
    }
  ]
}
\`\`\`
Number the ids from 1. "severity" says how much rests on the claim: blocker (the answer falls without it), major (it would change), minor or nit (a detail). Code looks each "quote" up in the material, so copy it exactly, or leave it out.`,
};

export const TASK_JUDGE: JudgeWording = {
  role: 'You are judging anonymous answers to the question or task in the material above. Each is labelled as a review.',
  tasks: `You have two tasks.
1. Rank the answers, the most correct and useful first. Length and position count for nothing.
2. Vote on each claim in the index: "agree" if it is true, "dispute" if it is wrong, and "neutral" if you cannot tell.`,
  form: 'Reason in prose',
  sameAs: 'two claims say the same thing',
};

const WRITE = 'Write the answer for the person who asked. Say where the members agree and where they differ.';

export const TASK_CHAIR: ChairWording = {
  role: 'You chair a council that was set the question or task in the material above. Its members answered alone, judged each other blind, and code counted their votes on the claims.',
  task: WRITE,
  taskWithoutFindings: WRITE,
  taskFromProse: WRITE,
  ending: 'End with exactly one of these lines:',
  scale: `ANSWER: Converged
ANSWER: Split
ANSWER: Insufficient
"Converged" means that the members agree; "Split" that they do not; "Insufficient" that there is too little to go on.`,
};
