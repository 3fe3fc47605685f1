// Which reviewers or judges a stage lost, and what became of each.
import type { Note } from '../documents/note.ts';
import { type LegResult, wasInterrupted } from '../leg/result.ts';
import type { Work } from '../scoring/scales.ts';
import type { StageLog } from '../wave/plan.ts';
import { wasTooLong, wroteUnasked } from './failures.ts';
import type { BenchSeat } from './plan.ts';
import { failureOf, isAnswer, legOf } from './waves.ts';

export interface Loss {
  member: BenchSeat;
  /** `leg`: its leg failed. `missing`: the wave came back without it. `wave`: the wave gave no leg at all. */
  class: 'leg' | 'missing' | 'wave';
  reason: string;
  waveId: string;
  leg: LegResult | undefined;
}

export type Fate = 'recovered' | 'still-dead' | 'skipped';

export function retryWaveId(waveId: string): string {
  return `${waveId}r1`;
}

/** Null for a seat that answered, that has yet to, or that the run itself stopped. */
export function lossOf(log: StageLog, waveId: string, member: BenchSeat): Loss | null {
  const wave = log.waves.find((ended) => ended.waveId === waveId);
  const leg = legOf(log, waveId, member);
  if (!wave || isAnswer(leg) || (leg && wasInterrupted(leg))) return null;
  const isGone = (result: LegResult | undefined): boolean => !result || result.status === 'crashed';
  const lossClass = wave.legs.every(isGone) ? 'wave' : isGone(leg) ? 'missing' : 'leg';
  return { member, class: lossClass, reason: failureOf(log, waveId, member), waveId, leg };
}

/** Why a seat got no retry, where its own failure is the reason. */
function whyNotRetried(log: StageLog, { member, waveId, leg }: Loss): string | undefined {
  if (legOf(log, retryWaveId(waveId), member)) return undefined;
  if (wroteUnasked(leg)) return 'an agent that writes without asking is not run again';
  return wasTooLong(leg) ? 'the same prompt would not fit' : undefined;
}

function fateOf(log: StageLog, loss: Loss): Fate {
  const { member, waveId } = loss;
  if (whyNotRetried(log, loss)) return 'skipped';
  if (isAnswer(legOf(log, retryWaveId(waveId), member))) return 'recovered';
  return lossOf(log, retryWaveId(waveId), member) ? 'still-dead' : 'skipped';
}

function firstFailure(loss: Loss): Record<string, unknown> {
  return { class: loss.class, reason: loss.reason, waveId: loss.waveId, status: loss.leg?.status };
}

const HEALED = {
  reviewer: { channel: 'stage1-retry', did: 'reviewed', effect: 'Its review counts in full' },
  answerer: { channel: 'stage1-retry', did: 'answered', effect: 'Its answer counts in full' },
  judge: { channel: 'stage2-retry', did: 'judged', effect: 'Its ranking and votes count in full' },
} as const;

export function healNote(loss: Loss, role: keyof typeof HEALED): Note {
  const { channel, did, effect } = HEALED[role];
  const { id } = loss.member.seat;
  return {
    kind: 'heal',
    channel,
    what: `Seat ${id} ${did} on a further try`,
    why: `the first failed: ${loss.reason}`,
    effect,
    data: {
      seat: id,
      retryWaveId: retryWaveId(loss.waveId),
      retryOfWaveId: loss.waveId,
      firstFailure: firstFailure(loss),
    },
  };
}

/** The first failure, and what became of the retry. */
export function whyStillLost(log: StageLog, loss: Loss): string {
  const second = whyNotRetried(log, loss) ?? failureOf(log, retryWaveId(loss.waveId), loss.member);
  const again = second === loss.reason ? 'The retry failed in the same way' : `The retry failed too: ${second}`;
  const retry = fateOf(log, loss) === 'skipped' ? `The retry was skipped: ${second}` : again;
  return `${loss.reason.replace(/\.$/, '')}. ${retry}`;
}

function lossNote(log: StageLog, loss: Loss, seats: string[], work: string): Note {
  const fate = fateOf(log, loss);
  return {
    kind: 'degrade',
    channel: loss.class === 'leg' ? 'dead-leg' : 'dead-wave',
    what: `${seats.length > 1 ? 'Seats' : 'Seat'} ${seats.join(', ')} gave no ${work}`,
    why: whyStillLost(log, loss),
    effect: `The council has ${seats.length > 1 ? `${seats.length} ${work}s` : `one ${work}`} fewer`,
    remedy: legOf(log, retryWaveId(loss.waveId), loss.member)?.remedy ?? loss.leg?.remedy,
    data: { ...(loss.class === 'wave' ? { seats } : { seat: seats[0] }), fate, firstFailure: firstFailure(loss) },
  };
}

/** Each lost seat is named in exactly one note. The seats of a dead wave that share a fate share a note. */
export function lossNotes(log: StageLog, losses: readonly Loss[], work: Work): Note[] {
  return losses.flatMap((loss) => {
    const fate = fateOf(log, loss);
    if (fate === 'recovered') return healNote(loss, work === 'answer' ? 'answerer' : 'reviewer');
    const alike =
      loss.class === 'wave'
        ? losses.filter((other) => other.waveId === loss.waveId && fateOf(log, other) === fate)
        : [loss];
    const seats = alike.map((other) => other.member.seat.id);
    return alike[0] === loss ? lossNote(log, loss, seats, work) : [];
  });
}
