import type { TalliedFinding } from '../documents/scoring/tally.ts';
import { oneLine } from '../text/plain.ts';
import { fields, type Setting, section } from './data.ts';
import { type Caps, cutTo, NO_CAPS } from './fit.ts';
import { promptOnMaterial } from './prefix.ts';
import { cutDetail, cutFinding, findingDetails, indexLine } from './reviews.ts';

export const DEFENCE_SHAPE = `\`\`\`json
{
  "responses": [
    { "id": "a finding's id", "action": "defend | amend | withdraw", "argument": "why it stands", "claim": "the corrected claim" }
  ]
}
\`\`\`
Give one entry for each finding. "defend" needs "argument", "amend" needs "claim", and "withdraw" needs neither.`;

export const REVOTE_SHAPE = `\`\`\`json
{ "revotes": [{ "id": "a finding's id", "verdict": "agree | dispute | neutral", "reason": "one sentence" }] }
\`\`\`
Give one entry for each finding.`;

/**
 * The reasons of a few votes, those against the finding first, and a count of the others. Showing every reason would
 * make a prompt grow with the square of the seats.
 */
export function voteLines({ adjudications: votes }: TalliedFinding, mostAgainst: number, caps: Caps): string[] {
  const having = (wanted: string): typeof votes => votes.filter(({ verdict }) => verdict === wanted);
  const against = [...having('dispute'), ...having('neutral')].slice(0, mostAgainst);
  const shown = caps.details > 0 ? [...against, ...having('agree').slice(0, 1)] : [];
  const counts = ['agree', 'dispute', 'neutral'].flatMap((verdict) => {
    const count = having(verdict).filter((vote) => !shown.includes(vote)).length;
    return count > 0 ? `${count} ${verdict}` : [];
  });
  const reasons = shown.map(
    ({ verdict, reason }) => `  a judge votes ${verdict}${reason ? `: ${oneLine(cutTo(reason, caps.details))}` : ''}`,
  );
  return [...reasons, ...fields({ [shown.length > 0 ? 'other votes' : 'votes']: counts.join(', ') })];
}

const MOST_REASONS_AGAINST = 4;

function disputeLines(finding: TalliedFinding, caps: Caps): string[] {
  const cut = cutFinding(finding, caps);
  return [indexLine(cut), ...findingDetails(cut), ...voteLines(finding, MOST_REASONS_AGAINST, caps)];
}

function debatePrompt(setting: Setting, task: string, entries: string[][], shape: string): string {
  return promptOnMaterial(
    setting,
    task,
    section('findings', entries.map((lines) => lines.join('\n')).join('\n\n')),
    `Reason in prose, then end with one fenced block of this shape:\n${shape}`,
  );
}

export function defencePrompt(findings: readonly TalliedFinding[], setting: Setting, caps = NO_CAPS): string {
  const lead =
    setting.intent === 'task'
      ? 'You answered the question or task in the material above, and anonymous judges disputed some of your claims. ' +
        'Check each again. Defend it if it is true'
      : 'You reviewed the material above, and anonymous judges disputed some of your findings. Check each again. ' +
        'Defend it if the material bears it out';
  const task = `${lead}, amend it if it is partly right, and withdraw it if it is wrong. Withdrawing a mistake is as useful as defending a truth.`;
  const entries = findings.map((finding) => disputeLines(finding, caps));
  return debatePrompt(setting, task, entries, DEFENCE_SHAPE);
}

export function revotePrompt(
  answered: readonly { finding: TalliedFinding; argument?: string; claim?: string }[],
  setting: Setting,
  caps = NO_CAPS,
): string {
  const task =
    'These findings about the material above were disputed, and their authors have answered. Vote on each again, ' +
    `on the amended claim where there is one. Go by the material${setting.intent ? ' and what you know' : ''}, and not by how sure an author sounds.`;
  const entries = answered.map(({ finding, argument, claim }) => [
    ...disputeLines(finding, caps),
    ...fields({
      'amended claim': claim && cutTo(claim, caps.claims),
      "the author's answer": cutDetail(argument, caps),
    }),
  ]);
  return debatePrompt(setting, task, entries, REVOTE_SHAPE);
}
