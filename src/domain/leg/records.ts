// The stored forms of a leg, a wave and a call.

import type { Owner, SessionMetadata, WaveMetadata } from '../documents/runs/metadata.ts';
import type { PackRecord } from '../documents/runs/run.ts';
import type { PromptRecord } from '../documents/runs/wave.ts';
import type { SpendRow } from '../documents/spend/spend-row.ts';
import { BRIEFING_CHARS } from '../stored-runs.ts';
import { shorten } from '../text/plain.ts';
import { sumUsage } from '../usage.ts';
import type { WavePlan } from '../wave/plan.ts';
import type { CallRequest } from './call.ts';
import type { LegPlan } from './plan.ts';
import type { CallRecord, LegResult } from './result.ts';
import type { LegState } from './state.ts';

/** What all the legs of one run have in common. */
export interface RunScope {
  /** Of the council, the fanout wave or the solo session. */
  id: string;
  /** Makes spend row ids unique, also where users give two runs one id. */
  nonce: string;
  project: string;
  reviewed?: CallRequest['reviewed'];
  excluded?: CallRequest['excluded'];
  op: SpendRow['op'];
  briefing: string;
  maxCost: number | null;
  isCouncil: boolean;
  councilName?: string;
  tag?: string;
  pack?: PackRecord;
  prompt?: PromptRecord;
  continuesFrom?: string;
  summaryLength?: SessionMetadata['summaryLength'];
  /** What a resumed session already has. */
  earlier?: Pick<SessionMetadata, 'createdAt' | 'usage'>;
  pausedMs?: number;
}

export function openLegMetadata(plan: LegPlan, scope: RunScope, owner: Owner, startedAt: string): SessionMetadata {
  const { project, briefing, tag, pack, continuesFrom } = scope;
  return {
    taskId: plan.legId,
    model: plan.route.model,
    modelInput: plan.route.modelInput,
    project,
    briefing: plan.waveId ? shorten(briefing, BRIEFING_CHARS) : briefing,
    mode: plan.foldPrompt === undefined ? 'headless' : 'interactive',
    agent: plan.mode,
    thinking: plan.thinking ?? null,
    status: 'running',
    ...owner,
    createdAt: scope.earlier?.createdAt ?? startedAt,
    pausedMs: scope.pausedMs,
    usage: scope.earlier?.usage,
    parentWave: plan.waveId ?? undefined,
    role: plan.role,
    seat: plan.seat?.id,
    retryOf: plan.retryOf?.legId,
    councilRunId: scope.isCouncil ? scope.id : undefined,
    tag,
    pack,
    continuesFrom,
    maxCost: plan.waveId ? undefined : (scope.maxCost ?? undefined),
    summaryLength: scope.summaryLength,
  };
}

export function closedLegMetadata(plan: LegPlan, scope: RunScope, owner: Owner, result: LegResult): SessionMetadata {
  const { model, status, completedAt, calls, fallback, remedy, ceilingNeededUsd, notices } = result;
  const attempts = calls.map(({ ttftMs: _, failureClass: __, starvedByCeiling: ___, ...attempt }) => attempt);
  return {
    ...openLegMetadata(plan, scope, owner, result.startedAt),
    model,
    status,
    completedAt,
    fallback,
    remedy,
    ceilingNeededUsd,
    reason: result.reason ?? undefined,
    abortedAt: status === 'aborted' ? completedAt : undefined,
    crashedAt: status === 'crashed' ? completedAt : undefined,
    usage: sumUsage([scope.earlier?.usage ?? [], result.usage].flat()),
    attempts: calls.length > 1 && calls.some((call) => call.status !== 'complete') ? attempts : undefined,
    truncated: result.truncated || undefined,
    notices: notices.length > 0 ? notices : undefined,
  };
}

export function openWaveMetadata(plan: WavePlan, scope: RunScope, owner: Owner, createdAt: string): WaveMetadata {
  const { project, tag, pack, prompt } = scope;
  return {
    taskId: plan.waveId,
    type: 'wave',
    project,
    briefing: shorten(scope.briefing, BRIEFING_CHARS),
    mode: 'headless',
    agent: plan.legs[0]?.mode ?? 'Plan',
    status: 'running',
    ...owner,
    createdAt,
    legs: plan.legs.map((leg) => leg.legId),
    models: plan.legs.map((leg) => leg.route.model),
    councilRunId: scope.isCouncil ? scope.id : undefined,
    retryOf: plan.retryOf,
    maxCost: scope.isCouncil ? undefined : (scope.maxCost ?? undefined),
    prompt,
    tag,
    pack,
  };
}

export function spendRow(leg: LegState, scope: RunScope, record: CallRecord, hasTokens: boolean): SpendRow {
  const { plan, route } = leg;
  const attempt = leg.calls.length + 1;
  const soloMode = plan.foldPrompt === undefined ? 'headless' : 'interactive';
  return {
    schemaVersion: 1,
    id: `${scope.nonce}:${plan.legId}:${attempt}`,
    ts: record.completedAt,
    taskId: plan.legId,
    waveId: plan.waveId,
    model: route.model,
    mode: plan.waveId ? 'leg' : soloMode,
    tokens: hasTokens ? record.usage.tokens : null,
    cost: record.usage.cost,
    op: scope.op,
    status: record.status,
    councilRunId: scope.isCouncil ? scope.id : null,
    councilName: scope.councilName ?? null,
    project: scope.project,
    gateway: route.gateway,
    tag: scope.tag ?? null,
    attempt: attempt > 1 ? attempt : undefined,
    substitutedFor: leg.fallback?.from,
    retryOfWaveId: plan.retryOf?.waveId,
  };
}
