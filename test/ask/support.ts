// Scripted answers to a question. The seats a and b choose Postgres, and c does too unless it dissents.
import { ballotOf, fenced, type Override, scriptedCouncil } from '../support/council.ts';

export const QUESTION = 'Postgres or DynamoDB?';
export const CHEAPER = 'Postgres costs less than DynamoDB at this load';
export const DEARER = 'DynamoDB costs less than Postgres at this load';
export const LONE = 'The region has no managed replica';

const claim = (id: number, text: string) => ({
  id,
  severity: 'major',
  claim: text,
  location: 'assumption',
  rationale: `Reason for: ${text}`,
});

function seatReply(model: string, dissents: boolean) {
  if (model === 'c' && dissents)
    return fenced({ overall: 'Use DynamoDB.', findings: [claim(1, DEARER)] }, 'I go my own way.');
  return fenced(
    { overall: 'Use Postgres.', findings: [claim(1, CHEAPER), ...(model === 'b' ? [claim(2, LONE)] : [])] },
    'Joins matter.',
  );
}

function judgeReply(model: string, prompt: string, dissents: boolean) {
  const { labels, ids } = ballotOf(prompt);
  const voteOn = (id: string) =>
    id === 'B2' ? 'neutral' : dissents && (model === 'c' || id === 'C1') ? 'dispute' : 'agree';
  return fenced({
    ranking: labels,
    adjudications: ids.map((id) => ({ id, verdict: voteOn(id), reason: `${model} worked out ${id}.` })),
  });
}

export function scriptedAnswers(
  { dissents = false, override = (() => undefined) as Override, ...options } = {} as any,
) {
  return scriptedCouncil(
    async (request) => {
      const { role, model, prompt } = request;
      const given = await override(request);
      if (given) return given;
      if (role === 'seat') return { text: seatReply(model, dissents) };
      if (role === 'judge') return { text: judgeReply(model, prompt, dissents) };
      if (role !== 'chair') return undefined;
      return { text: `**Use Postgres**, as Review A says.\n\nANSWER: ${dissents ? 'Split' : 'Converged'}` };
    },
    { config: { council: 'mine', councils: { mine: ['a', 'b', 'c'] } }, ...options },
  );
}
