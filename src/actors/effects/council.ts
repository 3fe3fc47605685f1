import { fromPromise } from 'xstate';
import { plannedFileNames } from '../../domain/council/files.ts';
import { canBeCompleted, pausedMs, type RunHistory } from '../../domain/council/history.ts';
import { partRecord } from '../../domain/council/parts/part.ts';
import type { CouncilPlan, PartPlan } from '../../domain/council/plan.ts';
import { completionHint } from '../../domain/council/resume-hints.ts';
import { councilOutcome, runningCouncil } from '../../domain/council/run-document.ts';
import { STAGE_FILES } from '../../domain/council/stage-table.ts';
import type { EndedPart } from '../../domain/council/stages/join.ts';
import { type CouncilState, initialCouncil } from '../../domain/council/state.ts';
import type { CouncilRun, StageRecord } from '../../domain/documents/council/council-run.ts';
import type { PartRecord } from '../../domain/documents/council/part.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { formatNote } from '../../domain/notes.ts';
import { councilLedgerRows } from '../../domain/scoring/ledger-rows.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import type { WavePlan } from '../../domain/wave/plan.ts';
import type { RunFiles, StageConclusion, StagePlan } from '../../domain/wave/stage.ts';
import { chairMachine } from '../../machines/chair.ts';
import { type CouncilContext, councilMachine } from '../../machines/council.ts';
import { partMachine } from '../../machines/part.ts';
import { partsMachine } from '../../machines/parts.ts';
import { proofMachine } from '../../machines/proof.ts';
import { repairMachine } from '../../machines/repair.ts';
import { retryUnitMachine } from '../../machines/retry-unit.ts';
import { stageMachine } from '../../machines/stage.ts';
import type { RunContext } from '../run-context.ts';
import { wireProof } from './proof.ts';
import { StageRecords } from './stage-records.ts';
import { wireWave } from './wave.ts';

export interface CouncilHooks {
  /** As run.json had them before a resume. */
  earlierStages: readonly StageRecord[];
  abortExitCode(): number;
  writeReports(verdict: Verdict): Promise<unknown>;
  onNotice?(text: string): void;
}

/** Keeps the run directory, and run.json in it, up to date with the stages. */
export class CouncilRecord {
  readonly #run: RunContext;
  readonly #hooks: CouncilHooks;
  readonly #stages: StageRecords;
  readonly #parts = new Map<number, PartRecord>();
  readonly #written = new Set<string>();
  #state: CouncilState;

  constructor(run: RunContext, plan: CouncilPlan, hooks: CouncilHooks) {
    this.#run = run;
    this.#hooks = hooks;
    this.#state = initialCouncil(plan);
    this.#stages = new StageRecords(plan, hooks.earlierStages, () => run.now());
  }

  #document(): CouncilRun {
    const { journal, world } = this.#run;
    return runningCouncil(this.#state, {
      stages: this.#stages.all,
      parts: this.#parts,
      calls: journal.callsByLeg,
      owner: world.owner,
      pausedMs: pausedMs(journal.history.pauses),
    });
  }

  #writeRunFile(): void {
    this.#run.keepGoing(() => this.#run.world.store.writeRunFiles({ 'run.json': this.#document() }));
  }

  #updatePart(number: number | undefined, recordOf: (part: PartPlan) => PartRecord): void {
    const part = this.#state.plan.parts?.find((planned) => planned.number === number);
    if (part) this.#parts.set(part.number, recordOf(part));
  }

  #writeFiles(files: RunFiles): void {
    for (const name of Object.keys(files)) this.#written.add(name);
    this.#run.world.store.writeRunFiles(files);
  }

  /** Every stage writes its files again in each process, so any other is left from an earlier round. */
  #removeStaleFiles(): void {
    const names = [...STAGE_FILES, ...plannedFileNames(this.#state.plan)];
    const stale = names.filter((name) => !this.#written.has(name));
    this.#run.world.store.writeRunFiles(Object.fromEntries(stale.map((name) => [name, null])));
  }

  begin(): void {
    this.#run.world.store.writeRunFiles({ 'run.json': this.#document() });
    const { parts, material } = this.#state.plan;
    // Each part saves its own briefing. This one tells those who list runs what the whole is about.
    if (parts) this.#writeFiles({ 'briefing-stage1.md': material });
    for (const note of this.#state.notes) this.#hooks.onNotice?.(formatNote(note));
  }

  async openStage(plan: StagePlan<CouncilState>): Promise<RunHistory> {
    this.#stages.open(plan);
    this.#updatePart(plan.part, ({ number, paths }) => ({ number, files: paths.length, status: 'running' }));
    this.#run.keepGoing(() => this.#writeFiles(plan.files));
    return this.#run.journal.history;
  }

  addWave(plan: WavePlan, replayed: boolean): void {
    this.#stages.addWave(plan, replayed);
    if (!replayed) this.#writeRunFile();
  }

  /** Resolves to what the run has spent. */
  async closePart({ state, reason }: EndedPart): Promise<number> {
    this.#updatePart(state.plan.part, (part) => partRecord(part, reason));
    this.#writeRunFile();
    return this.#run.budget?.spentUsd ?? 0;
  }

  async recordStage({ status, state, files }: StageConclusion<CouncilState>): Promise<void> {
    const run = this.#run;
    const { part } = state.plan;
    if (part !== undefined) {
      // Its notes, and any fault of the disk, are reported when the parts are joined.
      run.keepGoing(() => this.#writeFiles(files));
      return this.#stages.conclude(part, status);
    }
    for (const note of state.notes.slice(this.#state.notes.length)) this.#hooks.onNotice?.(formatNote(note));
    this.#state = state;
    run.throwIfFaulty();
    this.#writeFiles(files);
    if (state.verdict && state.tally) {
      if (run.journal.history.superseded.length > 0) this.#removeStaleFiles();
      await this.#hooks.writeReports(state.verdict);
      const mayExist = run.journal.reachedLedger;
      run.record({ kind: 'ledger' });
      run.world.ledgers.appendCouncilRows(councilLedgerRows(state.tally), mayExist);
    }
    this.#stages.conclude(undefined, status);
  }

  /** With no disk to keep them, the answers that were paid for go to the user directly. */
  #showAnswers(): void {
    for (const { seat, modelInput, role, text } of this.#state.legs) {
      if (text) this.#hooks.onNotice?.(`The answer of ${seat?.id ?? modelInput} (${role}):\n${fenceUntrusted(text)}`);
    }
  }

  async close({ state, stop }: Pick<CouncilContext, 'state' | 'stop'>): Promise<CouncilRun> {
    const run = this.#run;
    await run.world.ledgers.drained();
    this.#stages.failRunning();
    const ended = (): CouncilRun => {
      const { code, message, hint } = run.fault ?? {};
      const error = code && message ? { code, message, hint } : state.error;
      const outcome = councilOutcome({ ...state, error }, stop === 'abort' ? this.#hooks.abortExitCode() : null);
      return { ...this.#document(), ...outcome, completedAt: run.now() };
    };
    run.keepGoing(() => run.world.store.writeRunFiles({ 'run.json': ended() }));
    const document = ended();
    if (document.error?.code === 'INTERNAL') this.#showAnswers();
    if (canBeCompleted(document, run.journal.hasLostCalls) && !document.scripted) {
      this.#hooks.onNotice?.(completionHint(state, document.usage?.cost.amount ?? 0));
    }
    return document;
  }
}

function wireParts(stage: typeof stageMachine, record: CouncilRecord): typeof partsMachine {
  const part = partMachine.provide({
    actors: { stage, closePart: fromPromise(({ input }) => record.closePart(input)) },
  });
  return partsMachine.provide({ actors: { stage, part } });
}

/** The council machine, with the effects of everything under it that the plan can reach. Each chart takes time to wire. */
export function wireCouncil(run: RunContext, plan: CouncilPlan, record: CouncilRecord): typeof councilMachine {
  const wave = wireWave(run, { onOpened: (plan, replayed) => record.addWave(plan, replayed) });
  const stage = stageMachine.provide({
    actors: {
      wave,
      repair: repairMachine.provide({ actors: { wave } }),
      chair: chairMachine.provide({ actors: { wave } }),
      proof: plan.proof ? wireProof(run, wave) : proofMachine,
      retryUnit: retryUnitMachine.provide({ actors: { wave } }),
      openStage: fromPromise(({ input }) => record.openStage(input)),
      recordStage: fromPromise(({ input }) => record.recordStage(input)),
    },
  });
  const parts = plan.parts ? wireParts(stage, record) : partsMachine;
  return councilMachine.provide({
    actors: { stage, parts, closeRun: fromPromise(({ input }) => record.close(input)) },
  });
}
