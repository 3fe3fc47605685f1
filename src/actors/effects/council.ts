import { fromPromise } from 'xstate';
import { answerFileNames } from '../../domain/council/files.ts';
import { canBeCompleted, pausedMs, type RunHistory } from '../../domain/council/history.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import { completionHint } from '../../domain/council/resume-hints.ts';
import { councilOutcome, runningCouncil } from '../../domain/council/run-document.ts';
import { STAGE_FILES } from '../../domain/council/stage-table.ts';
import { type CouncilState, initialCouncil } from '../../domain/council/state.ts';
import type { CouncilRun, StageRecord } from '../../domain/documents/council/council-run.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { formatNote } from '../../domain/notes.ts';
import { councilLedgerRows } from '../../domain/scoring/ledger-rows.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import type { WavePlan } from '../../domain/wave/plan.ts';
import { firstWaveId, type RunFiles, type StageConclusion, type StagePlan } from '../../domain/wave/stage.ts';
import { chairMachine } from '../../machines/chair.ts';
import { type CouncilContext, councilMachine } from '../../machines/council.ts';
import { repairMachine } from '../../machines/repair.ts';
import { retryUnitMachine } from '../../machines/retry-unit.ts';
import { stageMachine } from '../../machines/stage.ts';
import type { RunContext } from '../run-context.ts';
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
  readonly #stages: StageRecord[] = [];
  readonly #written = new Set<string>();
  #state: CouncilState;

  constructor(run: RunContext, plan: CouncilPlan, hooks: CouncilHooks) {
    this.#run = run;
    this.#hooks = hooks;
    this.#state = initialCouncil(plan);
  }

  #document(): CouncilRun {
    const { journal, world } = this.#run;
    return runningCouncil(this.#state, {
      stages: this.#stages,
      calls: journal.callsByLeg,
      owner: world.owner,
      pausedMs: pausedMs(journal.history.pauses),
    });
  }

  #update(change: Partial<StageRecord>): void {
    const stage = this.#stages.pop();
    if (stage) this.#stages.push({ ...stage, ...change });
  }

  #writeFiles(files: RunFiles): void {
    for (const name of Object.keys(files)) this.#written.add(name);
    this.#run.world.store.writeRunFiles(files);
  }

  /** Every stage writes its files again in each process, so any other is left from an earlier round. */
  #removeStaleFiles(): void {
    const names = [...STAGE_FILES, ...answerFileNames(this.#state.plan.bench.map(({ seat }) => seat))];
    const stale = names.filter((name) => !this.#written.has(name));
    this.#run.world.store.writeRunFiles(Object.fromEntries(stale.map((name) => [name, null])));
  }

  begin(): void {
    this.#run.world.store.writeRunFiles({ 'run.json': this.#document() });
    for (const note of this.#state.notes) this.#hooks.onNotice?.(formatNote(note));
  }

  async openStage(plan: StagePlan<CouncilState>): Promise<RunHistory> {
    const { name, files } = plan;
    const { startedAt = this.#run.now(), completedAt } =
      this.#hooks.earlierStages.find((stage) => stage.name === name) ?? {};
    this.#stages.push({ name, status: 'running', startedAt, completedAt, waveId: firstWaveId(plan) ?? undefined });
    this.#run.keepGoing(() => this.#writeFiles(files));
    return this.#run.journal.history;
  }

  addWave({ waveId, legs }: WavePlan, replayed: boolean): void {
    const { waveIds = [], taskIds = [] } = this.#stages.at(-1) ?? {};
    this.#update({ waveIds: [...waveIds, waveId], taskIds: [...taskIds, ...legs.map((leg) => leg.legId)] });
    if (replayed) return;
    this.#update({ completedAt: undefined });
    this.#run.keepGoing(() => this.#run.world.store.writeRunFiles({ 'run.json': this.#document() }));
  }

  async recordStage({ status, state, files }: StageConclusion<CouncilState>): Promise<void> {
    const run = this.#run;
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
    this.#update({ status, completedAt: this.#stages.at(-1)?.completedAt ?? run.now() });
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
    if (this.#stages.at(-1)?.status === 'running') this.#update({ status: 'error', completedAt: run.now() });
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
      this.#hooks.onNotice?.(completionHint(state));
    }
    return document;
  }
}

/** The council machine, with its effects and those of everything under it. */
export function wireCouncil(run: RunContext, record: CouncilRecord): typeof councilMachine {
  const wave = wireWave(run, { onOpened: (plan, replayed) => record.addWave(plan, replayed) });
  const stage = stageMachine.provide({
    actors: {
      wave,
      repair: repairMachine.provide({ actors: { wave } }),
      chair: chairMachine.provide({ actors: { wave } }),
      retryUnit: retryUnitMachine.provide({ actors: { wave } }),
      openStage: fromPromise(({ input }) => record.openStage(input)),
      recordStage: fromPromise(({ input }) => record.recordStage(input)),
    },
  });
  return councilMachine.provide({ actors: { stage, closeRun: fromPromise(({ input }) => record.close(input)) } });
}
