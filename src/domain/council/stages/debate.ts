// What the two steps of the debate share.
import type { Note } from '../../documents/note.ts';
import type { RunStop } from '../../leg/plan.ts';
import type { StageLog } from '../../wave/plan.ts';
import type { StageConclusion } from '../../wave/stage.ts';
import { answerFiles } from '../files.ts';
import { isAccountedFor, mergeStageResults, stageStatus } from '../merge-stage-results.ts';
import type { BenchSeat } from '../plan.ts';
import { type Read, type ReadReply, whyUnusable } from '../repair.ts';
import { replyRows } from '../run-stats.ts';
import type { CouncilState } from '../state.ts';

export const DEBATE_REPAIRS = 1;

export interface Debater<Reading> extends ReadReply<Reading> {
  speaker: BenchSeat;
  waveId: string;
}

export function concludeDebateStep(
  next: CouncilState,
  step: { role: 'rebuttal' | 'revote'; debaters: readonly Debater<Read>[]; log: StageLog; stop: RunStop | null },
): StageConclusion<CouncilState> {
  const { role, debaters, log, stop } = step;
  const silent = debaters.filter(({ repair }) => !repair?.reading.ok);
  const notes = silent
    .filter(({ leg }) => !isAccountedFor(leg, stop))
    .map(
      (debater): Note => ({
        kind: 'degrade',
        channel: 'debate-degraded',
        what: `Seat ${debater.speaker.seat.id} gave no ${role}`,
        why: whyUnusable(log, debater.waveId, debater.speaker, debater),
        effect: role === 'rebuttal' ? 'Its disputed findings stand as they were' : 'Its earlier votes stand',
        remedy: debater.leg?.remedy,
        data: { seat: debater.speaker.seat.id },
      }),
    );
  const rows = debaters.flatMap((debater) => replyRows(debater, role));
  const debateBlocked = next.debateBlocked || debaters.some(({ leg }) => leg?.stoppedBy === 'ceiling');
  const work = { name: `The debate's ${role}`, hadWork: debaters.length > 0, notes, rows };
  return {
    status: stageStatus(log, debaters.length, debaters.length - silent.length),
    state: mergeStageResults({ ...next, debateBlocked }, log, stop, work),
    files: { ...answerFiles(next.plan, role, debaters), 'debate.json': next.debate ?? {} },
  };
}
