import { assign, enqueueActions, setup } from 'xstate';
import type { RunHistory } from '../domain/council/history.ts';
import { nextAttempt, type Repair } from '../domain/council/repair.ts';
import type { CouncilState } from '../domain/council/state.ts';
import type { RunStop } from '../domain/leg/plan.ts';
import type { LegResult } from '../domain/leg/result.ts';
import type { ProofResult, StageLog, WavePlan, WaveResult } from '../domain/wave/plan.ts';
import type { StageConclusion, StagePlan } from '../domain/wave/stage.ts';
import { chairMachine } from './chair.ts';
import { effect, type StopEvent } from './effects.ts';
import { mayAsk, proofMachine } from './proof.ts';
import { repairMachine } from './repair.ts';
import { retryUnitMachine } from './retry-unit.ts';
import { type LandedEvent, waveMachine } from './wave.ts';
import { mayStart, type Stoppable, strongerStop } from './wave-parent.ts';

export interface StageInput extends Stoppable {
  runId: string;
  plan: StagePlan<CouncilState>;
}

export interface StageContext extends StageInput {
  log: StageLog;
  history: RunHistory;
  /** The ids of the children that were started, and of those that have ended. */
  launched: string[];
  ended: string[];
  conclusion: StageConclusion<CouncilState> | null;
}

/** From a wave or a retry unit, from a repair, from the chair, and from a proof. */
type ChildOutput = WaveResult | Repair | WaveResult[] | ProofResult;
type ChildDone = { type: 'xstate.done.actor.*'; actorId: string; output: ChildOutput };
type StageEvent = StopEvent | LandedEvent | ChildDone;

function withOutput(log: StageLog, output: ChildOutput): StageLog {
  if ('end' in output) {
    return { ...log, waves: [...log.waves, ...output.waves], proofs: [...(log.proofs ?? []), output] };
  }
  if ('attempts' in output) {
    return { ...log, waves: [...log.waves, ...output.attempts], repairs: [...log.repairs, output] };
  }
  return { ...log, waves: log.waves.concat(output) };
}

function running({ launched, ended }: StageContext): string[] {
  return launched.filter((id) => !ended.includes(id));
}

function nextUnit(context: StageContext): WavePlan | undefined {
  const units = context.plan.retryUnits?.(context.log);
  return units?.find((unit) => !context.launched.includes(unit.waveId) && mayStart(context, unit));
}

export const stageMachine = setup({
  types: { context: {} as StageContext, input: {} as StageInput, output: {} as CouncilState, events: {} as StageEvent },
  actors: {
    wave: waveMachine,
    repair: repairMachine,
    chair: chairMachine,
    proof: proofMachine,
    retryUnit: retryUnitMachine,
    openStage: effect<StagePlan<CouncilState>, RunHistory>(),
    recordStage: effect<StageConclusion<CouncilState>>(),
  },
  actions: {
    launchWaves: enqueueActions(({ context, enqueue }) => {
      const plans = context.plan.waves.filter((plan) => mayStart(context, plan));
      enqueue.assign({ launched: [...context.launched, ...plans.map((plan) => plan.waveId)] });
      for (const plan of plans) {
        enqueue.spawnChild('wave', { id: plan.waveId, input: { plan, stop: context.stop, nested: true } });
      }
    }),
    launchChair: enqueueActions(({ context, enqueue }) => {
      const { plan, launched, stop, earlierWaves } = context;
      if (!plan.chair || !mayStart(context, plan.chair.firstTry)) return;
      enqueue.assign({ launched: [...launched, 'chair'] });
      enqueue.spawnChild('chair', { id: 'chair', input: { plan: plan.chair, stop, earlierWaves } });
    }),
    launchProofs: enqueueActions(({ context, enqueue }) => {
      const { launched, stop, earlierWaves } = context;
      const plans = context.plan.proofs?.filter((plan) => mayAsk(context, plan, [])) ?? [];
      enqueue.assign({ launched: [...launched, ...plans.map((plan) => plan.id)] });
      for (const plan of plans) enqueue.spawnChild('proof', { id: plan.id, input: { plan, stop, earlierWaves } });
    }),
    launchRepairs: enqueueActions(({ context, enqueue }) => {
      const { plan, log, launched, stop, earlierWaves } = context;
      const isNew = (repair: Repair): boolean =>
        !launched.includes(repair.id) && mayStart(context, nextAttempt(repair));
      const repairs = plan.repairs?.(log).filter(isNew) ?? [];
      enqueue.assign({ launched: [...launched, ...repairs.map((repair) => repair.id)] });
      for (const repair of repairs) {
        enqueue.spawnChild('repair', { id: repair.id, input: { repair, stop, earlierWaves } });
      }
    }),
    launchUnit: enqueueActions(({ context, enqueue }) => {
      const plan = nextUnit(context);
      if (!plan) return;
      enqueue.assign({ launched: [...context.launched, plan.waveId] });
      enqueue.spawnChild('retryUnit', { id: plan.waveId, input: { plan, stop: context.stop } });
    }),
    takeHistory: assign((_, history: RunHistory) => ({ history })),
    takeLeg: assign(({ context: { log } }, leg: LegResult) => ({ log: { ...log, legs: [...log.legs, leg] } })),
    takeChild: assign(({ context: { log, ended } }, { actorId, output }: ChildDone) => ({
      log: withOutput(log, output),
      ended: [...ended, actorId],
    })),
    stopChildren: enqueueActions(({ context, enqueue }, cause: RunStop) => {
      enqueue.assign({ stop: strongerStop(context.stop, cause) });
      for (const id of running(context)) enqueue.sendTo(id, { type: 'stop', cause });
    }),
    conclude: assign({
      conclusion: ({ context }) => context.plan.conclude(context.log, context.stop, context.history),
    }),
  },
  guards: {
    unitDue: ({ context }) => running(context).length === 0 && nextUnit(context) !== undefined,
    quiet: ({ context }) => running(context).length === 0,
    complete: ({ context }) => context.conclusion?.status === 'complete',
    partial: ({ context }) => context.conclusion?.status === 'partial',
    skipped: ({ context }) => context.conclusion?.status === 'skipped',
  },
}).createMachine({
  id: 'stage',
  description: 'Runs one stage of a council: its waves, chair or proofs, the repairs that they need, then its retries.',
  context: ({ input }) => ({
    ...input,
    log: { legs: [], waves: [], repairs: [] },
    history: { pauses: [], superseded: [], decided: undefined },
    launched: [],
    ended: [],
    conclusion: null,
  }),
  output: ({ context }) => context.conclusion?.state as CouncilState,
  initial: 'opening',
  on: {
    landed: { actions: [{ type: 'takeLeg', params: ({ event }) => event.result }, 'launchRepairs'] },
    'xstate.done.actor.*': { actions: [{ type: 'takeChild', params: ({ event }) => event }, 'launchRepairs'] },
    stop: { actions: { type: 'stopChildren', params: ({ event }) => event.cause } },
  },
  states: {
    opening: {
      description: 'The prompts are saved in the run directory, before any call.',
      invoke: {
        src: 'openStage',
        input: ({ context }) => context.plan,
        onDone: {
          target: 'running',
          actions: [
            { type: 'takeHistory', params: ({ event }) => event.output },
            'launchWaves',
            'launchChair',
            'launchProofs',
          ],
        },
      },
    },
    running: {
      description: 'Its waves, chair or proofs are at work. A reply that needs a repair gets one as soon as it lands.',
      always: [
        { guard: 'unitDue', target: 'retrying' },
        { guard: 'quiet', target: 'recording' },
      ],
    },
    retrying: {
      description: 'One group of lost seats has its further try. Groups take turns.',
      entry: 'launchUnit',
      always: { guard: 'quiet', target: 'running' },
    },
    recording: {
      description: 'The results are added to what the council knows, and the files are written.',
      entry: 'conclude',
      invoke: {
        src: 'recordStage',
        input: ({ context }) => context.conclusion as StageConclusion<CouncilState>,
        onDone: [
          { guard: 'complete', target: 'complete' },
          { guard: 'partial', target: 'partial' },
          { guard: 'skipped', target: 'skipped' },
          { target: 'error' },
        ],
      },
    },
    complete: { type: 'final', description: 'Everything that the stage asked for can be used.' },
    partial: { type: 'final', description: 'Some answers are missing, and the run can go on without them.' },
    skipped: { type: 'final', description: 'No call was made.' },
    error: { type: 'final', description: 'The stage did not get what it needs.' },
  },
});
