// One leg as a run of its own, and the handle by which a person drives it.

import type { SnapshotFrom } from 'xstate';
import type { RunEvent } from '../domain/documents/runs/event.ts';
import type { SessionMetadata } from '../domain/documents/runs/metadata.ts';
import type { PackRecord, RunDocument } from '../domain/documents/runs/run.ts';
import type { OutputDelta, Thinking } from '../domain/leg/call.ts';
import { withMessage } from '../domain/leg/history.ts';
import type { Message } from '../domain/leg/message.ts';
import type { LegPlan, Limits } from '../domain/leg/plan.ts';
import { closedLegMetadata, type RunScope } from '../domain/leg/records.ts';
import type { LegResult } from '../domain/leg/result.ts';
import type { SessionHandle, SessionView } from '../domain/leg/session.ts';
import type { SummaryLength } from '../domain/leg/session-choices.ts';
import { cutOffReply } from '../domain/leg/state.ts';
import type { AgentMode, ToolboxSpec } from '../domain/leg/tools.ts';
import { foldPrompt } from '../domain/prompts/session.ts';
import type { Route } from '../domain/route.ts';
import { storedUsage } from '../domain/stored-runs.ts';
import { sumUsage } from '../domain/usage.ts';
import { runDocument } from '../domain/wave/document.ts';
import type { legMachine } from '../machines/leg.ts';
import { sessionDir } from '../store/paths.ts';
import { randomHex } from '../store/random.ts';
import { claimRun } from '../store/runs/claim.ts';
import { readProgress } from '../store/runs/read.ts';
import { readEvents, readStoredMetadata } from '../store/runs/results.ts';
import { indexRun } from '../store/runs/sessions-index.ts';
import { drive } from './drive.ts';
import { wireLeg } from './effects/leg.ts';
import { Workers } from './pool/workers.ts';
import { inRealWorld } from './real-world.ts';
import { RunContext } from './run-context.ts';

/** Each call may reserve half of what is left, so that a step with tools is never the last that can be paid for. */
const STEP_SHARE = 0.5;

export interface SessionPlan {
  taskId: string;
  project: string;
  op: 'start' | 'continue' | 'resume';
  route: Route;
  fallbacks: Route[];
  /** Already in the session's files. */
  history: Message[];
  messages: Message[];
  briefing: string;
  mode: AgentMode;
  thinking?: Thinking;
  toolbox?: ToolboxSpec;
  interactive: boolean;
  summaryLength: SummaryLength;
  limits: Limits;
  tag?: string;
  pack?: PackRecord;
  continuesFrom?: string;
  /** How long it has lain between its rounds. */
  pausedMs?: number;
}

interface SessionControls {
  signal?: AbortSignal;
  onStarted?(run: { id: string; type: 'run'; project: string; dir: string }): void;
  onEvent?(event: RunEvent): void;
  onNotice?(text: string): void;
}

function legPlan(plan: SessionPlan): LegPlan {
  const { route, fallbacks, mode, thinking, toolbox, limits } = plan;
  return {
    legId: plan.taskId,
    waveId: null,
    role: 'solo',
    route,
    fallbacks,
    mode,
    thinking,
    toolbox,
    limits,
    messages: plan.messages.reduce(withMessage, plan.history),
    newMessages: plan.messages,
    foldPrompt: plan.interactive ? foldPrompt(plan.summaryLength) : undefined,
    budgetShare: STEP_SHARE,
    replay: { phase: 0 },
  };
}

/** A session that was killed never wrote its total, so its progress has the latest figure. */
function earlierRounds(project: string, taskId: string): SessionMetadata | undefined {
  const stored = readStoredMetadata(sessionDir(project, taskId));
  if (stored?.status !== 'running') return stored;
  return { ...stored, usage: storedUsage(readProgress(project, taskId)?.usage) ?? stored.usage };
}

function scopeOf(plan: SessionPlan, earlier: SessionMetadata | undefined): RunScope {
  const { project, op, briefing, tag, pack = earlier?.pack, continuesFrom = earlier?.continuesFrom } = plan;
  return {
    id: plan.taskId,
    nonce: randomHex(12),
    project,
    op,
    briefing,
    tag,
    pack,
    continuesFrom,
    summaryLength: plan.summaryLength,
    maxCost: plan.limits.maxCost,
    isCouncil: false,
    earlier,
    pausedMs: plan.pausedMs,
  };
}

function viewOf(snapshot: SnapshotFrom<typeof legMachine>, streaming: string, scope: RunScope): SessionView {
  const { approval, calls, notices, fold } = snapshot.context;
  const waiting = snapshot.matches('idle') ? 'idle' : approval ? 'approving' : undefined;
  const phase = snapshot.status === 'active' ? (waiting ?? (fold === 'asked' ? 'folding' : 'working')) : 'done';
  const usage = sumUsage([scope.earlier?.usage ?? [], calls.map((call) => call.usage)].flat());
  const cutOff = phase === 'done' && cutOffReply(snapshot.context);
  const messages = cutOff ? [...snapshot.context.messages, cutOff] : snapshot.context.messages;
  return { phase, messages, streaming, approval: phase === 'approving' ? approval : null, usage, notices };
}

function documentOf(run: RunContext, plan: LegPlan, result: LegResult): RunDocument {
  const metadata = closedLegMetadata(plan, run.scope, run.world.owner, result);
  const document = runDocument(metadata, run.world.store.sessionDir(plan.legId), result.text || null);
  if (!run.fault) return document;
  const error = `The session could not be saved: ${run.fault.message}`;
  return { ...document, status: 'error', error, remedy: run.fault.hint ?? undefined };
}

/** Throws, with no call made, if the id is taken, the session is running, or its directory cannot be made. */
export function launchSession(plan: SessionPlan, controls: SessionControls): SessionHandle {
  const { taskId, project } = plan;
  const { signal, onNotice } = controls;
  const dir = sessionDir(project, taskId);
  const resumed = plan.op === 'resume';
  const release = claimRun({ project, id: taskId, dir, resumed });
  const scope = scopeOf(plan, resumed ? earlierRounds(project, taskId) : undefined);
  const leg = legPlan(plan);
  const listeners = new Set<(delta?: OutputDelta) => void>();
  let streaming = '';
  const tell = (delta?: OutputDelta): void => {
    if (delta?.kind === 'text') streaming += delta.text;
    for (const listener of listeners) listener(delta);
  };
  const onEvent = (event: RunEvent): void => {
    if (event.from === 'opening') controls.onStarted?.({ id: taskId, type: 'run', project, dir });
    controls.onEvent?.(event);
  };
  indexRun(taskId, project);

  const { actor, abort, done, stopTurn } = inRealWorld({ project, dir, workers: new Workers(), onNotice }, (world) => {
    const run = new RunContext(world, scope);
    run.onOutput = tell;
    const driven = drive(run, wireLeg(run), leg, { signal, onEvent, earlierEvents: readEvents(dir) });
    const stopTurn = (): void => driven.actor.send({ type: 'interrupt', atMs: world.awakeMs() });
    return { ...driven, stopTurn, done: driven.done.then((result) => documentOf(run, leg, result)) };
  });
  let seen = actor.getSnapshot();
  actor.subscribe({
    next: (snapshot) => {
      const changed = snapshot.context !== seen.context || snapshot.matches('calling') !== seen.matches('calling');
      // An interactive session shows its notices in its own view.
      const notices = plan.interactive ? [] : snapshot.context.notices.slice(seen.context.notices.length);
      for (const notice of notices) onNotice?.(notice);
      seen = snapshot;
      if (!snapshot.matches('calling')) streaming = '';
      if (changed) tell();
    },
    // `done` reports it.
    error: () => {},
  });

  return {
    taskId,
    view: () => viewOf(actor.getSnapshot(), streaming, scope),
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    say: (text) => {
      const isIdle = actor.getSnapshot().matches('idle');
      if (isIdle) actor.send({ type: 'say', text });
      return isIdle;
    },
    answerApproval: (toolCallId, approved) => {
      if (actor.getSnapshot().context.approval?.call.id === toolCallId) {
        actor.send({ type: approved ? 'approve' : 'refuse' });
      }
    },
    fold: () => actor.send({ type: 'fold' }),
    stopTurn,
    abort: () => abort(taskId),
    done: done.finally(release),
  };
}
