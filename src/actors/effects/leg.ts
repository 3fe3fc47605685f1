import { fromPromise } from 'xstate';
import { legResult } from '../../domain/leg/ending.ts';
import type { ToolCall } from '../../domain/leg/message.ts';
import type { LegPlan } from '../../domain/leg/plan.ts';
import { ceilingFor, mostPromptTokens, wantedOutputTokens, worstCase } from '../../domain/leg/pricing.ts';
import { closedLegMetadata, openLegMetadata } from '../../domain/leg/records.ts';
import type { LegResult } from '../../domain/leg/result.ts';
import { type Grant, holdMs, type LegState, mayWaitTurn, type OpenedLeg, turnEnding } from '../../domain/leg/state.ts';
import { billedPrice } from '../../domain/models/caching.ts';
import { isFree } from '../../domain/usage.ts';
import { legMachine } from '../../machines/leg.ts';
import type { ToolUse } from '../../machines/leg-setup.ts';
import type { RunContext } from '../run-context.ts';
import { callModel } from './call.ts';

async function reserve(run: RunContext, leg: LegState): Promise<Omit<Grant, 'atMs'>> {
  run.throwIfFaulty();
  const { budget, journal } = run;
  const { model } = leg.route;
  const price = billedPrice(leg.route);
  const wantedTokens = wantedOutputTokens(leg);
  if (!budget || !price || isFree(price)) return { tokens: wantedTokens };
  const { legId, budgetShare: share } = leg.plan;
  const cost = worstCase(price, mostPromptTokens(leg));
  // A model that could not answer within a cut cap would only waste the money again, so it gets all or nothing.
  const starved = journal.settled.some(({ record }) => record.starvedByCeiling && record.model === model);
  const leastTokens = starved ? wantedTokens : undefined;
  const claim = { legId, share, wantedTokens, leastTokens, ...cost };
  const tokens = await budget.reserve(claim);
  if (tokens === null && budget.isMonthlyTighter) return { tokens, overMonthlyBudget: true };
  if (tokens !== null) return { tokens };
  // A fanout or a session goes on with its whole ceiling again. A council names one for all that it still has to do.
  const neverFits = !run.scope.isCouncil && !budget.couldEverPay(claim);
  if (!starved && !neverFits) return { tokens };
  return { tokens, starved, ceilingNeededUsd: ceilingFor(cost, wantedTokens, share, budget.spentUsd) };
}

function callOf({ call }: ToolUse): ToolCall {
  if (!call) throw new Error('A leg went to use a tool that no model had asked for.');
  return call;
}

/** The leg machine, with its effects. */
export function wireLeg(run: RunContext): typeof legMachine {
  const { world, scope, journal, admission } = run;
  /** Resolves to whether the leg has a directory. */
  const directories = new Map<string, Promise<boolean>>();

  async function openLeg(plan: LegPlan, signal: AbortSignal): Promise<OpenedLeg> {
    const { calls, steps, truncated } = journal.leg(plan.legId);
    const replayed = journal.standingResult(plan) !== undefined;
    const started = { startedAtMs: world.nowMs(), timedUntilMs: world.awakeMs() };
    const opened = { ...started, calls: [...calls], steps: [...steps], truncated, replayed };
    if (replayed) return { ...opened, tools: [], notices: [] };
    const metadata = openLegMetadata(plan, scope, world.owner, run.now());
    const messages = [...(plan.newMessages ?? plan.messages), ...steps];
    const making = world.store.openLeg(metadata, messages, scope.earlier !== undefined);
    directories.set(
      plan.legId,
      making.then(
        () => true,
        () => false,
      ),
    );
    await making;
    const toolbox = plan.toolbox && !signal.aborted ? await world.executor.openToolbox(plan.legId, plan.toolbox) : null;
    return { ...opened, tools: toolbox?.definitions ?? [], notices: toolbox?.notices ?? [] };
  }

  async function recordLeg(leg: LegState): Promise<LegResult> {
    const { plan } = leg;
    const { legId } = plan;
    const standing = journal.standingResult(plan);
    if (standing) return standing;
    run.budget?.settle(legId, 0);
    const [hasDirectory] = await Promise.all([directories.get(legId), world.executor.release(legId)]);
    // The journal, because a leg that is stopped as it opens has not yet loaded its calls before a resume.
    const calls = [...journal.leg(legId).calls];
    const result = legResult({ ...leg, calls }, world.nowMs());
    if (hasDirectory) {
      run.progress.finish(legId);
      run.keepGoing(() => world.store.closeLeg(closedLegMetadata(plan, scope, world.owner, result), result));
    }
    // A failure that the disk caused must not stand when the run is resumed.
    if (!run.fault || result.status === 'complete') run.record({ kind: 'result', legId, result });
    return result;
  }

  return legMachine.provide({
    actors: {
      openLeg: fromPromise(({ input, signal }) => openLeg(input, signal)),
      reserve: fromPromise(async ({ input }) => ({ ...(await reserve(run, input)), atMs: world.awakeMs() })),
      callModel: callModel(run),
      previewTool: fromPromise(({ input }) => world.executor.previewTool(input.plan.legId, callOf(input))),
      runTool: fromPromise(({ input, signal }) => world.executor.runTool(input.plan.legId, callOf(input), signal)),
      recordLeg: fromPromise(({ input }) => recordLeg(input)),
    },
    actions: {
      askForTurn: ({ context: leg, self }) => {
        const request = { legId: leg.plan.legId, model: leg.route.model };
        if (mayWaitTurn(leg)) admission.ask(self, leg.route, { type: 'refused', ...request, holdMs: holdMs(leg) });
        else admission.ask(self, leg.route, { type: 'request', ...request });
      },
      endTurn: ({ context: leg }) => {
        // A leg that may wait hands its turn back as it asks for the next.
        if (!mayWaitTurn(leg)) admission.endTurn(leg.plan.legId, turnEnding(leg));
      },
      leaveQueue: ({ context: { plan } }) => admission.endTurn(plan.legId, 'left'),
      recordMessage: ({ context: { plan } }, message) => {
        if (message.role === 'tool') run.record({ kind: 'tool', legId: plan.legId, message });
        run.keepGoing(() => world.store.appendMessage(plan.legId, message));
      },
    },
  });
}
