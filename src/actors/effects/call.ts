// One call to a model: its reservation journaled, its connection, and its one settlement.
import { type CallbackActorLogic, fromCallback } from 'xstate';
import type { Entry } from '../../domain/documents/council/journal.ts';
import { messageOf } from '../../domain/errors.ts';
import type { CallOutcome, Failure, OutputDelta } from '../../domain/leg/call.ts';
import { endingOf } from '../../domain/leg/ending.ts';
import { usageOf, wantedOutputTokens } from '../../domain/leg/pricing.ts';
import { spendRow } from '../../domain/leg/records.ts';
import type { CallRecord, LegResult } from '../../domain/leg/result.ts';
import { isInteractive, type LegState, nextRequest } from '../../domain/leg/state.ts';
import type { CallCommand, LegEvent } from '../../machines/leg-setup.ts';
import type { RunContext } from '../run-context.ts';

const CHAT_BATCH_MS = 30;
const HEADLESS_BATCH_MS = 250;
/** A local server that has sent nothing for this long may have put the call in its queue. */
const QUIET_MS = 2000;

type Stop = LegResult['stoppedBy'];

/** A call that gave no word of how it ended. */
function unheard(failure: Failure, billable = true): CallOutcome {
  return {
    parts: [],
    failure,
    truncated: false,
    billable,
    tokens: null,
    reportedCost: null,
    ttftMs: null,
    notices: [],
  };
}

const LOST_WITH_PROCESS = unheard({ class: 'crashed', message: 'amicus ended while this call was in flight' });
const ABANDONED = unheard({ class: 'cut', message: 'The call did not end when it was cut' });

function bill(
  run: RunContext,
  leg: LegState,
  startedAt: string,
  outcome: CallOutcome,
  stop: Stop,
): Omit<Entry<'reserved'>, 'kind'> {
  const { legId, limits } = leg.plan;
  const { status, reason } = endingOf(stop, outcome.failure, limits);
  const usage = usageOf(leg.route, outcome);
  const record: CallRecord = {
    model: leg.route.model,
    status,
    usage,
    startedAt,
    completedAt: run.now(),
    reason,
    ttftMs: outcome.ttftMs,
    failureClass: outcome.failure?.class,
  };
  const spentCapOnReasoning = outcome.failure?.class === 'no-text' && outcome.truncated;
  if (spentCapOnReasoning && leg.grantedTokens < wantedOutputTokens(leg)) record.starvedByCeiling = true;
  const charge = usage.cost.amount ?? run.budget?.reservedFor(legId) ?? 0;
  return { legId, charge, record, row: spendRow(leg, run.scope, record, outcome.tokens !== null || !outcome.billable) };
}

function settle(run: RunContext, leg: LegState, startedAt: string, outcome: CallOutcome, stop: Stop): CallRecord {
  const entry = bill(run, leg, startedAt, outcome, stop);
  // A whole answer that crossed with the run's own stop is paid for, so a resume uses it.
  const isWhole = !outcome.failure && (stop === null || stop === 'abort' || stop === 'deadline');
  const reply = isWhole ? { role: 'assistant' as const, parts: outcome.parts } : undefined;
  run.record({ kind: 'settled', ...entry, reply, truncated: outcome.truncated });
  run.world.ledgers.appendSpend([entry.row], false);
  run.budget?.settle(entry.legId, entry.charge, entry.row.id);
  if (reply && !stop) run.keepGoing(() => run.world.store.appendMessage(entry.legId, reply));
  return entry.record;
}

/** Often enough that a model which is talking never looks silent. */
function batchMsFor(leg: LegState): number {
  const { silenceMs } = leg.plan.limits;
  return Math.min(isInteractive(leg) ? CHAT_BATCH_MS : HEADLESS_BATCH_MS, silenceMs > 0 ? silenceMs / 8 : Infinity);
}

/** Well before either of the limits that a call in a queue must not run down. */
function quietMsFor({ plan: { limits } }: LegState): number {
  return Math.min(QUIET_MS, ...[limits.silenceMs, limits.timeoutMs].filter((ms) => ms > 0).map((ms) => ms / 4));
}

export function callModel(run: RunContext): CallbackActorLogic<CallCommand, LegState> {
  return fromCallback<CallCommand, LegState>(({ input: leg, sendBack, receive }) => {
    const { world, admission } = run;
    const { legId } = leg.plan;
    const startedAt = run.now();
    const connection = new AbortController();
    let stop: Stop = null;
    let ended = false;
    // Set only for a local server, and only until its first output.
    let quietTimer =
      leg.route.gateway === 'local' && world.clock.setTimeout(() => admission.report(legId, 'quiet'), quietMsFor(leg));
    const end = (outcome: CallOutcome): void => {
      if (ended) return;
      ended = true;
      if (quietTimer) world.clock.clearTimeout(quietTimer);
      const record = settle(run, leg, startedAt, outcome, stop);
      sendBack({ type: 'called', outcome, record, jitter: world.random(), atMs: world.awakeMs() } satisfies LegEvent);
    };
    const onOutput = (delta: OutputDelta): void => {
      if (ended) return;
      sendBack({ type: 'output', atMs: world.awakeMs() } satisfies LegEvent);
      run.progress.output(legId, delta);
      run.onOutput?.(delta);
      if (!quietTimer) return;
      world.clock.clearTimeout(quietTimer);
      quietTimer = false;
      admission.report(legId, 'streaming');
    };
    receive((command) => {
      if (command.type === 'abandon') return end(ABANDONED);
      stop = command.cause;
      connection.abort();
    });

    run.record({ kind: 'reserved', ...bill(run, leg, startedAt, LOST_WITH_PROCESS, null) });
    const { project, reviewed } = run.scope;
    const { project: readFrom, excluded = run.scope.excluded } = leg.plan.toolbox ?? {};
    const request = { ...nextRequest(leg), project, reviewed, readFrom, excluded };
    const outcome = run.fault
      ? Promise.resolve(unheard({ class: 'crashed', message: run.fault.message }, false))
      : world.executor.call(request, { signal: connection.signal, onOutput }, batchMsFor(leg));
    outcome.then(end, (error: unknown) => end(unheard({ class: 'crashed', message: messageOf(error) })));
  });
}
