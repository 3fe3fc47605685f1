import { groupBy } from '../domain/collections.ts';
import { wroteUnasked } from '../domain/council/failures.ts';
import type { RunHistory } from '../domain/council/history.ts';
import { lastPhaseBeside, restsOn, STAGES } from '../domain/council/stage-table.ts';
import { isAnswer } from '../domain/council/waves.ts';
import type { Entry, JournalEntry } from '../domain/documents/council/journal.ts';
import type { Message } from '../domain/leg/message.ts';
import type { LegPlan, Replay } from '../domain/leg/plan.ts';
import { type CallRecord, type LegResult, wasInterrupted } from '../domain/leg/result.ts';
import type { SandboxResult } from '../domain/proof/sandbox.ts';
import type { WavePlan } from '../domain/wave/plan.ts';

export const JOURNAL_FORMAT = 1;

interface LegHistory {
  calls: CallRecord[];
  /** Its replies and tool results. */
  steps: Message[];
  truncated: boolean;
  result?: LegResult;
  unsettled?: Entry<'reserved'>;
}

/** A first try, its retry and the attempts of one repair all share this name, and so do the chair's two tries. */
function taskOf(waveId: string): string {
  return waveId.replace(/(?:r1|a\d)$/, '').replace(/-ch2$/, '-ch1');
}

/**
 * What a run has done so far, in this process and in those before it; and so what a resume need not do again.
 *
 * A run that was killed or aborted goes on from where it was. One that had ended is reopened, which begins a new round:
 * the last try of each lost call is made again, and an answer gained that way sets aside all that later stages did.
 */
export class Journal {
  readonly settled: Entry<'settled'>[] = [];
  readonly history: RunHistory = { pauses: [], superseded: [], decided: undefined };
  /** The waves that earlier processes began. One that is superseded leaves this list at once. */
  readonly earlierWaves: string[] = [];
  reachedLedger = false;
  readonly #legs = new Map<string, LegHistory>();
  readonly #waves = new Map<string, Entry<'wave'>>();
  /** By the wave whose script they ran. */
  readonly #commands = new Map<string, SandboxResult[]>();
  readonly #supersededCalls: CallRecord[][] = [];
  /** In this round, for each part. The key `undefined` stands for the run as a whole. */
  readonly #latestPhases = new Map<number | undefined, number>();
  #round = 0;

  constructor(earlier: readonly JournalEntry[]) {
    for (const entry of earlier) this.add(entry);
    this.earlierWaves.push(...this.#waves.keys());
  }

  add(entry: JournalEntry): void {
    if (entry.kind === 'ended') return;
    if (entry.kind === 'plan') this.#beginProcess(entry);
    else if (entry.kind === 'ledger') this.reachedLedger = true;
    else if (entry.kind === 'command') this.#addCommand(entry);
    else if (entry.kind === 'wave') {
      this.#waves.set(entry.waveId, entry);
      this.#latestPhases.set(entry.part, Math.max(this.#latestPhases.get(entry.part) ?? 0, entry.phase));
    } else this.#addToLeg(this.leg(entry.legId), entry);
  }

  #addCommand({ waveId, index, endedAtMs, result }: Entry<'command'>): void {
    this.history.lastCommandAtMs = endedAtMs;
    this.#commands.set(waveId, [...(this.#commands.get(waveId) ?? []).slice(0, index), result]);
  }

  commandResult(waveId: string, index: number): SandboxResult | undefined {
    return this.#commands.get(waveId)?.[index];
  }

  #beginProcess({ reopens, addsProofs, pause, decided }: Entry<'plan'>): void {
    if (pause) this.history.pauses.push(pause);
    this.history.decided = decided ?? this.history.decided;
    // What the council lost stays lost, so that its issues stay as the user has seen them.
    if (addsProofs) this.#latestPhases.set(undefined, STAGES.proof.calls.phase);
    if (!reopens) return;
    for (const leg of this.#legs.values()) leg.result &&= { round: this.#round, ...leg.result };
    this.#round += 1;
    this.#latestPhases.clear();
  }

  /** A part has come as far as its own waves, or as the run's once the parts are over. */
  #latestPhase(part: number | undefined): number {
    return Math.max(this.#latestPhases.get(part) ?? 0, this.#latestPhases.get(undefined) ?? 0);
  }

  /** Whether this round has made a call that belongs to no part. */
  get isPastParts(): boolean {
    return this.#latestPhases.has(undefined);
  }

  /** Whether this is a review or a vote that the verdict of an earlier round did not see. */
  outdatesVerdict(entry: JournalEntry): boolean {
    if (this.#round === 0 || entry.kind !== 'result' || !isAnswer(entry.result)) return false;
    const wave = this.#waves.get(entry.result.waveId ?? '');
    return wave !== undefined && wave.phase < STAGES.chair.calls.phase;
  }

  #takeResult(leg: LegHistory, result: LegResult): void {
    leg.result = result;
    const wave = this.#round > 0 && isAnswer(result) ? this.#waves.get(result.waveId ?? '') : undefined;
    if (wave) this.#supersedeAfter(lastPhaseBeside(wave.phase), wave.part);
  }

  /** Forgets the waves of later phases, but for those of other parts, so that they run again. What they cost is kept. */
  #supersedeAfter(phase: number, part: number | undefined): void {
    const later = [...this.#waves.values()]
      .filter((wave) => restsOn(wave.phase, phase) && (wave.part ?? part) === part)
      .map(({ waveId }) => waveId);
    for (const waveId of later) {
      this.#waves.delete(waveId);
      this.#commands.delete(waveId);
    }
    this.earlierWaves.splice(0, Infinity, ...this.earlierWaves.filter((waveId) => !later.includes(waveId)));
    for (const [legId, { calls, result }] of this.#legs) {
      if (!later.includes(legId.replace(/-\d+$/, ''))) continue;
      this.#legs.delete(legId);
      this.#supersededCalls.push(calls);
      if (result) this.history.superseded.push(result);
    }
  }

  #addToLeg(leg: LegHistory, entry: Entry<'reserved' | 'settled' | 'tool' | 'result'>): void {
    if (entry.kind === 'result') this.#takeResult(leg, entry.result);
    else if (entry.kind === 'tool') leg.steps.push(entry.message);
    else if (entry.kind === 'reserved') Object.assign(leg, { unsettled: entry, result: undefined });
    else {
      this.settled.push(entry);
      leg.calls.push(entry.record);
      leg.unsettled = undefined;
      if (entry.reply) leg.steps.push(entry.reply);
      leg.truncated = entry.truncated ?? false;
    }
  }

  leg(legId: string): LegHistory {
    const leg = this.#legs.get(legId) ?? { calls: [], steps: [], truncated: false };
    this.#legs.set(legId, leg);
    return leg;
  }

  get callsByLeg(): CallRecord[][] {
    return [...this.#supersededCalls, ...[...this.#legs.values()].map((leg) => leg.calls)];
  }

  /** Whether some call failed or was stopped, and no further try made up for it. An agent that wrote is not called again. */
  get hasLostCalls(): boolean {
    const results = [...this.#legs.values()].flatMap((leg) => leg.result ?? []);
    const answers = groupBy(results.filter(isAnswer), (answer) => taskOf(answer.waveId ?? ''));
    const answersTo = (waveId: string): LegResult[] => answers.get(taskOf(waveId)) ?? [];
    const repeatable = results.filter((leg) => !wroteUnasked(leg));
    return (
      repeatable.some((leg) => !answersTo(leg.waveId ?? '').some(({ seat }) => seat?.id === leg.seat?.id)) ||
      [...this.#waves.values()].some(({ waveId, deadReason }) => deadReason && answersTo(waveId).length === 0)
    );
  }

  /** The calls that were in flight when the process died. */
  get unsettled(): Entry<'reserved'>[] {
    return [...this.#legs.values()].flatMap((leg) => leg.unsettled ?? []);
  }

  #failureStands({ phase, part, callAgain }: Replay, interrupted: boolean): boolean {
    return this.#latestPhase(part) > phase || !(interrupted || callAgain);
  }

  standingResult({ legId, replay }: LegPlan): LegResult | undefined {
    const { result } = this.leg(legId);
    if (!result || result.status === 'complete' || wroteUnasked(result)) return result;
    return this.#failureStands(replay, wasInterrupted(result)) ? result : undefined;
  }

  standingDeath({ waveId, replay }: WavePlan): string | undefined {
    // An older version of amicus may have gone on without a retry or a repair that this one would make.
    if (!this.#waves.has(waveId) && this.#latestPhase(replay.part) > replay.phase)
      return 'The run had gone on without this call';
    return this.#failureStands(replay, false) ? this.#waves.get(waveId)?.deadReason : undefined;
  }
}
