// The debate's first step: each seat answers the disputes of its own findings.

import type { DebateRecord } from '../../documents/council/debate.ts';
import { blindFinding } from '../../prompts/blind.ts';
import { DEFENCE_SHAPE, defencePrompt } from '../../prompts/debate.ts';
import { fitPrompt } from '../../prompts/fit.ts';
import { readDefence } from '../../replies/debate.ts';
import { raiserSeatOf } from '../../scoring/tiers.ts';
import type { StageLog } from '../../wave/plan.ts';
import type { StagePlan } from '../../wave/stage.ts';
import { shortenedNotes } from '../merge-stage-results.ts';
import { settingOf } from '../plan.ts';
import { readReply, repairsDue } from '../repair.ts';
import { STAGES } from '../stage-table.ts';
import { benchMasker, type CouncilState, survivors } from '../state.ts';
import { councilWave, stageTerms } from '../waves.ts';
import { concludeDebateStep, DEBATE_REPAIRS, type Debater } from './debate.ts';
import { debatable } from './tally.ts';

const PAST_TENSE = {
  defend: 'defended',
  amend: 'amended',
  withdraw: 'withdrawn',
  'no-response': 'no-response',
} as const;

type Defender = Debater<ReturnType<typeof readDefence>>;

function afterDefences(state: CouncilState, defenders: readonly Defender[]): CouncilState {
  const responses = defenders.flatMap(({ repair }) => (repair?.reading.ok ? repair.reading.value.responses : []));
  const debated: DebateRecord['findings'] = debatable(state.tally).map(({ id, raiser, tier }) => ({
    id,
    raiser,
    action: 'no-response',
    previousTier: tier,
    ...responses.find((response) => response.id === id),
  }));
  const findings = state.findings.map((finding) => {
    const answer = debated.find(({ id }) => id === finding.id);
    if (!answer) return finding;
    const debate = { action: PAST_TENSE[answer.action], previousTier: answer.previousTier };
    return { ...finding, claim: answer.claim ?? finding.claim, debate };
  });
  return { ...state, findings, debate: { findings: debated, revotes: [] } };
}

export function defenceStage(state: CouncilState): StagePlan<CouncilState> {
  const { plan } = state;
  const mask = benchMasker(state);
  const disputed = debatable(state.tally).map((finding) => blindFinding(finding, mask));
  const raisers = survivors(state)
    .map((speaker) => {
      const own = disputed.filter((finding) => raiserSeatOf(finding) === speaker.seat.id);
      return { speaker, own, route: speaker.route };
    })
    .filter(({ own }) => own.length > 0);
  const terms = stageTerms(plan, STAGES['debate-defense'].calls, raisers);
  const defences = raisers.map(({ speaker, own }, index) => {
    const name = `d${index + 1}`;
    const { prompt, shortened } = fitPrompt(speaker.route, (caps) => defencePrompt(own, settingOf(plan), caps));
    const ids = own.map(({ id }) => id);
    const read = (text: string): ReturnType<typeof readDefence> => readDefence(text, ids);
    return {
      notes: shortenedNotes(`Seat ${speaker.seat.id}, in its defence,`, shortened),
      wave: councilWave(plan, name, [{ speaker, role: 'rebuttal', prompt }], terms),
      rules: { plan, speaker, terms, name, limit: DEBATE_REPAIRS, shape: DEFENCE_SHAPE, read },
    };
  });
  const replies = (log: StageLog): Defender[] =>
    defences.map(({ wave: { waveId }, rules }) => ({
      speaker: rules.speaker,
      waveId,
      ...readReply(log, waveId, rules),
    }));
  return {
    name: 'debate-defense',
    files: {},
    waves: defences.map(({ wave }) => wave),
    repairs: (log) => repairsDue(replies(log)),
    conclude: (log, stop) => {
      const debaters = replies(log);
      const notes = [...state.notes, ...defences.flatMap((defence) => defence.notes)];
      return concludeDebateStep(afterDefences({ ...state, notes }, debaters), {
        role: 'rebuttal',
        debaters,
        log,
        stop,
      });
    },
  };
}
