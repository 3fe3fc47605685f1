// The debate's second step: the seats that disputed vote again on what was defended or amended.

import type { DebateRecord } from '../../documents/council/debate.ts';
import { blindFinding } from '../../prompts/blind.ts';
import { REVOTE_SHAPE, revotePrompt } from '../../prompts/debate.ts';
import { fitPrompt } from '../../prompts/fit.ts';
import { readRevotes } from '../../replies/debate.ts';
import { voterOf } from '../../scoring/tiers.ts';
import type { StageLog } from '../../wave/plan.ts';
import type { StagePlan } from '../../wave/stage.ts';
import { shortenedNotes } from '../merge-stage-results.ts';
import { settingOf } from '../plan.ts';
import { readReply, repairsDue } from '../repair.ts';
import { twinId } from '../seats.ts';
import { STAGES } from '../stage-table.ts';
import { benchMasker, type CouncilState, survivors, tallyOf } from '../state.ts';
import { councilWave, stageTerms } from '../waves.ts';
import { concludeDebateStep, DEBATE_REPAIRS, type Debater } from './debate.ts';

type Voter = Debater<ReturnType<typeof readRevotes>>;

function afterRevotes(state: CouncilState, voters: readonly Voter[]): CouncilState {
  const revotes: DebateRecord['revotes'] = [];
  const adjudications = [...state.adjudications];
  for (const { speaker, repair } of voters) {
    const who = { judge: speaker.seat.alias, seat: twinId(speaker.seat) };
    for (const { id, verdict, reason } of repair?.reading.ok ? repair.reading.value.revotes : []) {
      const { raiser, raiserSeat = raiser } = state.findings.find((finding) => finding.id === id) ?? {};
      const applied = raiserSeat !== speaker.seat.id;
      revotes.push({ ...who, id, verdict, reason: reason ?? null, applied });
      if (!applied) continue;
      const at = adjudications.findIndex((vote) => vote.findingId === id && voterOf(vote) === speaker.seat.id);
      adjudications[at < 0 ? adjudications.length : at] = {
        ...adjudications[at],
        findingId: id,
        ...who,
        verdict,
        reason,
      };
    }
  }
  return { ...state, adjudications, debate: { findings: state.debate?.findings ?? [], revotes } };
}

export function revoteStage(state: CouncilState): StagePlan<CouncilState> {
  const { plan } = state;
  const mask = benchMasker(state);
  const answered = tallyOf(state).findings.flatMap((finding) => {
    const { action, argument, claim } = state.debate?.findings.find(({ id }) => id === finding.id) ?? {};
    if (action !== 'defend' && action !== 'amend') return [];
    return { finding: blindFinding(finding, mask), argument: argument && mask(argument), claim: claim && mask(claim) };
  });
  const disputes = answered.flatMap(({ finding }) =>
    finding.adjudications.filter((vote) => vote.verdict === 'dispute'),
  );
  const voters = survivors(state).filter(({ seat }) => disputes.some((vote) => voterOf(vote) === seat.id));
  const terms = stageTerms(plan, STAGES['debate-revote'].calls, voters);
  const assignments = voters.map((speaker) => ({
    speaker,
    role: 'revote' as const,
    ...fitPrompt(speaker.route, (caps) => revotePrompt(answered, settingOf(plan), caps)),
  }));
  const notes = assignments.flatMap(({ speaker, shortened }) =>
    shortenedNotes(`Seat ${speaker.seat.id}, in the re-vote,`, shortened),
  );
  const wave = councilWave(plan, 'rv', assignments, terms);
  const ids = answered.map(({ finding }) => finding.id);
  const read = (text: string): ReturnType<typeof readRevotes> => readRevotes(text, ids);
  const replies = (log: StageLog): Voter[] =>
    voters.map((speaker) => {
      const name = `rv${speaker.seat.position}`;
      const rules = { plan, speaker, terms, name, limit: DEBATE_REPAIRS, shape: REVOTE_SHAPE, read };
      return { speaker, waveId: wave.waveId, ...readReply(log, wave.waveId, rules) };
    });
  const isNeeded = voters.length > 0;
  return {
    name: 'debate-revote',
    files: isNeeded ? { 'revote-bundle.md': revotePrompt(answered, settingOf(plan)) } : {},
    waves: isNeeded ? [wave] : [],
    repairs: (log) => repairsDue(replies(log)),
    conclude: (log, stop) => {
      const debaters = replies(log);
      return concludeDebateStep(afterRevotes({ ...state, notes: [...state.notes, ...notes] }, debaters), {
        role: 'revote',
        debaters,
        log,
        stop,
      });
    },
  };
}
