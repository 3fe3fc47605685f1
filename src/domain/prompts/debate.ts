import type { TalliedFinding } from '../documents/scoring/tally.ts';
import { oneLine, paragraphs } from '../text/plain.ts';
import { DATA_RULE, fields, type Setting, section } from './data.ts';
import { findingDetails, indexLine } from './reviews.ts';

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

export function voteLines(finding: TalliedFinding): string[] {
  return finding.adjudications.map(
    ({ verdict, reason }) => `  a judge votes ${verdict}${reason ? `: ${oneLine(reason)}` : ''}`,
  );
}

function debatePrompt({ date, material }: Setting, task: string, entries: string[][], shape: string): string {
  return paragraphs(
    task,
    DATA_RULE,
    section('material', material),
    `Today's date is ${date}.`,
    section('findings', entries.map((lines) => lines.join('\n')).join('\n\n')),
    `Reason in prose, then end with one fenced block of this shape:\n${shape}`,
  );
}

export function defencePrompt(findings: readonly TalliedFinding[], setting: Setting): string {
  const task =
    'You reviewed the material below, and anonymous judges disputed some of your findings. Check each again. ' +
    'Defend it if the material bears it out, amend it if it is partly right, and withdraw it if it is wrong. ' +
    'Withdrawing a mistake is as useful as defending a truth.';
  const entries = findings.map((finding) => [indexLine(finding), ...findingDetails(finding), ...voteLines(finding)]);
  return debatePrompt(setting, task, entries, DEFENCE_SHAPE);
}

export function revotePrompt(
  answered: readonly { finding: TalliedFinding; argument?: string; claim?: string }[],
  setting: Setting,
): string {
  const task =
    'These findings about the material below were disputed, and their authors have answered. Vote on each again, ' +
    'on the amended claim where there is one. Go by the material, and not by how sure an author sounds.';
  const entries = answered.map(({ finding, argument, claim }) => [
    indexLine(finding),
    ...findingDetails(finding),
    ...voteLines(finding),
    ...fields({ 'amended claim': claim, "the author's answer": argument }),
  ]);
  return debatePrompt(setting, task, entries, REVOTE_SHAPE);
}
