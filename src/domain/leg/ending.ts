// From a leg's last state to its result.

import type { SessionStatus } from '../documents/runs/run.ts';
import { excerptsShown } from '../evidence/excerpts.ts';
import { adviceFor } from '../options/advice.ts';
import { option } from '../options/options.ts';
import { phrase } from '../phrase.ts';
import { formatDollars, formatDuration } from '../text/format.ts';
import { sumUsage } from '../usage.ts';
import type { Failure } from './call.ts';
import { type Message, textOf } from './message.ts';
import type { Limits } from './plan.ts';
import type { LegResult } from './result.ts';
import type { LegState } from './state.ts';

type Stop = NonNullable<LegResult['stoppedBy']>;
type Ending = Pick<LegResult, 'status' | 'reason' | 'remedy'>;

export function moreTime(limit: 'deadlineMinutes' | 'timeoutMinutes', { face }: Limits): string {
  return adviceFor(face, phrase`Allow more time with ${option(limit)}`);
}

function stopEnding(stop: Stop, limits: Limits): Ending {
  switch (stop) {
    case 'abort':
      return { status: 'aborted', reason: 'Aborted' };
    case 'deadline':
      return { status: 'timeout', reason: "Cut at the run's deadline", remedy: moreTime('deadlineMinutes', limits) };
    case 'timeout':
      return {
        status: 'timeout',
        reason: `No whole answer within ${formatDuration(limits.timeoutMs)}`,
        remedy: moreTime('timeoutMinutes', limits),
      };
    case 'silence':
      return {
        status: 'error',
        reason: `NO_OUTPUT_BACKSTOP: the model sent no output for ${formatDuration(limits.silenceMs)}`,
        remedy: 'If the model is only slow, raise AMICUS_NO_OUTPUT_BACKSTOP_MS',
      };
    case 'idle':
      return { status: 'idle-timeout', reason: `Idle for ${formatDuration(limits.idleMs)}` };
    case 'ceiling':
      return {
        status: 'error',
        reason: `BUDGET_EXCEEDED: the next call could cost more than is left of the ${formatDollars(limits.maxCost ?? 0)} ceiling`,
        remedy: adviceFor(limits.face, phrase`Raise ${option('maxCost')}, or choose cheaper models`),
      };
  }
}

/** How a call or a leg ended. A stop outranks the failure that it caused. */
export function endingOf(stop: Stop | null, failure: Failure | null, limits: Limits): Ending {
  if (stop === 'ceiling' && failure) {
    const ending = stopEnding(stop, limits);
    return { ...ending, reason: `${ending.reason}. It was to repeat one that failed: ${failure.message}` };
  }
  if (stop) return stopEnding(stop, limits);
  if (!failure) return { status: 'complete', reason: null };
  const status: SessionStatus = failure.class === 'crashed' ? 'crashed' : 'error';
  return { status, reason: failure.message, remedy: failure.remedy };
}

function lowCeilingEnding({ route, plan, starved, failure }: LegState, ceilingNeededUsd: number): Ending {
  const ceiling = formatDollars(plan.limits.maxCost ?? 0);
  const higher = option('maxCost', ceilingNeededUsd.toFixed(2));
  if (!starved) {
    const remedy = adviceFor(plan.limits.face, phrase`Raise the ceiling with ${higher}, or choose cheaper models`);
    return { ...endingOf('ceiling', failure, plan.limits), remedy };
  }
  return {
    status: 'error',
    reason: `BUDGET_EXCEEDED: the ${ceiling} ceiling leaves ${route.model} too few output tokens to finish its reasoning and answer`,
    remedy: adviceFor(plan.limits.face, phrase`Raise the ceiling with ${higher}, or lower ${option('thinking')}`),
  };
}

export const RAISE_MONTHLY_BUDGET = 'Raise monthlyBudget in config.json';

function legEnding(leg: LegState): Ending {
  if (leg.overMonthlyBudget) {
    const reason = 'BUDGET_EXCEEDED: the next call could cost more than is left of the monthly budget';
    return { status: 'error', reason, remedy: RAISE_MONTHLY_BUDGET };
  }
  if (leg.ceilingNeededUsd) return lowCeilingEnding(leg, leg.ceilingNeededUsd);
  const { stoppedBy, failure, route, plan } = leg;
  const ending = endingOf(stoppedBy, failure, plan.limits);
  // A workflow's keys are secrets of its repository, which `amicus key` cannot set.
  const hasBadSecret = plan.limits.face === 'action' && !stoppedBy && failure?.class === 'auth';
  return hasBadSecret ? { ...ending, remedy: `Check the secret that holds ${route.provider}'s key` } : ending;
}

function latestReply(messages: readonly Message[]): string {
  const reply = messages.findLast((message) => message.role === 'assistant');
  return reply ? textOf(reply.parts) : '';
}

export function legResult(leg: LegState, nowMs: number): LegResult {
  const { legId, waveId, role, seat } = leg.plan;
  const { stoppedBy, truncated, late, calls, fallback, notices, ceilingNeededUsd } = leg;
  const ending = legEnding(leg);
  const complete = ending.status === 'complete';
  const startedAtMs = leg.startedAtMs || nowMs;
  return {
    legId,
    waveId,
    role,
    seat,
    ...ending,
    stoppedBy,
    ceilingNeededUsd,
    truncated,
    late,
    calls,
    fallback,
    notices,
    filesRead: seat && role !== 'judge' ? excerptsShown(leg.messages) : [],
    model: calls.at(-1)?.model ?? leg.route.model,
    modelInput: leg.plan.route.modelInput,
    text: complete ? latestReply(leg.messages) : '',
    partialText: complete ? '' : leg.partialText || latestReply(leg.messages),
    usage: sumUsage(calls.map((call) => call.usage)),
    startedAt: new Date(startedAtMs).toISOString(),
    completedAt: new Date(nowMs).toISOString(),
    durationMs: nowMs - startedAtMs,
  };
}
