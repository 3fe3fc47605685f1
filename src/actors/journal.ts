import type { Entry, JournalEntry } from '../domain/documents/council/journal.ts';
import type { Message } from '../domain/leg/message.ts';
import type { LegPlan, Replay } from '../domain/leg/plan.ts';
import { type CallRecord, type LegResult, wasInterrupted } from '../domain/leg/result.ts';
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

/** What a run has done so far, in this process and in those before it; and so what a resume need not do again. */
export class Journal {
  readonly settled: Entry<'settled'>[] = [];
  reachedLedger = false;
  readonly #legs = new Map<string, LegHistory>();
  readonly #waves = new Map<string, Entry<'wave'>>();
  #latestPhase = 0;

  constructor(earlier: readonly JournalEntry[]) {
    for (const entry of earlier) this.add(entry);
  }

  add(entry: JournalEntry): void {
    if (entry.kind === 'plan' || entry.kind === 'ended') return;
    if (entry.kind === 'ledger') this.reachedLedger = true;
    else if (entry.kind === 'wave') {
      this.#waves.set(entry.waveId, entry);
      this.#latestPhase = Math.max(this.#latestPhase, entry.phase);
    } else this.#addToLeg(this.leg(entry.legId), entry);
  }

  #addToLeg(leg: LegHistory, entry: Entry<'reserved' | 'settled' | 'tool' | 'result'>): void {
    if (entry.kind === 'result') leg.result = entry.result;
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

  get waveIds(): string[] {
    return [...this.#waves.keys()];
  }

  get callsByLeg(): CallRecord[][] {
    return [...this.#legs.values()].map((leg) => leg.calls);
  }

  /** The calls that were in flight when the process died. */
  get unsettled(): Entry<'reserved'>[] {
    return [...this.#legs.values()].flatMap((leg) => leg.unsettled ?? []);
  }

  #failureStands({ phase, callAgain }: Replay, interrupted: boolean): boolean {
    return this.#latestPhase > phase || !(interrupted || callAgain);
  }

  standingResult({ legId, replay }: LegPlan): LegResult | undefined {
    const { result } = this.leg(legId);
    if (!result || result.status === 'complete') return result;
    return this.#failureStands(replay, wasInterrupted(result)) ? result : undefined;
  }

  standingDeath({ waveId, replay }: WavePlan): string | undefined {
    // An older version of amicus may have gone on without a retry or a repair that this one would make.
    if (!this.#waves.has(waveId) && this.#latestPhase > replay.phase) return 'The run had gone on without this call';
    return this.#failureStands(replay, false) ? this.#waves.get(waveId)?.deadReason : undefined;
  }
}
