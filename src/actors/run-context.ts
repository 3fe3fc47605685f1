import { STAGES } from '../domain/council/stage-table.ts';
import type { JournalEntry } from '../domain/documents/council/journal.ts';
import { type AmicusError, toAmicusError } from '../domain/errors.ts';
import type { OutputDelta } from '../domain/leg/call.ts';
import type { RunScope } from '../domain/leg/records.ts';
import { Admission } from './admission.ts';
import { Budget } from './budget.ts';
import { Journal } from './journal.ts';
import { ProgressWriter } from './progress.ts';
import type { World } from './world.ts';

/** What the effects of one run share. */
export class RunContext {
  readonly world: World;
  readonly scope: RunScope;
  readonly journal: Journal;
  /** Null when there is no ceiling and no monthly budget. */
  readonly budget: Budget | null;
  readonly admission: Admission;
  readonly progress: ProgressWriter;
  /** The first write that the disk refused. After it no call is made, but those in flight may finish. */
  fault: AmicusError | null = null;
  onOutput?: (delta: OutputDelta) => void;
  /** One reply sets off a dozen lines in the same millisecond, and a date is slow to format. */
  #stamp = { ms: Number.NaN, text: '' };

  constructor(world: World, scope: RunScope, earlier: readonly JournalEntry[] = []) {
    this.world = world;
    this.scope = scope;
    this.journal = new Journal(earlier);
    this.admission = new Admission(world, scope.id);
    this.progress = new ProgressWriter(world, scope.earlier?.usage);
    // The provider may well have billed a call that was in flight at a crash, so it keeps its reservation.
    for (const entry of this.journal.unsettled) this.record({ ...entry, kind: 'settled' });
    const { settled } = this.journal;
    const rows = settled.map((entry) => entry.row);
    if (rows.length > 0) world.ledgers.appendSpend(rows, true);
    const spentUsd = settled.reduce((sum, entry) => sum + entry.charge, 0);
    const isUnlimited = scope.maxCost === null && !world.monthlyBudget;
    this.budget = isUnlimited ? null : new Budget(scope.maxCost ?? Infinity, spentUsd, world.monthlyBudget);
  }

  now(): string {
    const ms = this.world.nowMs();
    if (ms !== this.#stamp.ms) this.#stamp = { ms, text: new Date(ms).toISOString() };
    return this.#stamp.text;
  }

  /** For writes that come after money was spent: the answer must still reach the user. */
  keepGoing(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.fault ??= toAmicusError(error);
    }
  }

  throwIfFaulty(): void {
    if (this.fault) throw this.fault;
  }

  /** If the run stops before its next verdict, an old pass must not stand beside a new blocker. The journal has the decisions. */
  #removeVerdict(): void {
    const files = Object.fromEntries(STAGES.verdict.files.map((name) => [name, null]));
    this.keepGoing(() => this.world.store.writeRunFiles(files));
  }

  /** Only a council resumes from its journal. Any other run stores just its calls, so that a kill hides no spending. */
  record(entry: JournalEntry): void {
    if (this.journal.outdatesVerdict(entry)) this.#removeVerdict();
    this.journal.add(entry);
    const append = (line: JournalEntry): void => this.keepGoing(() => this.world.store.appendJournal(line));
    if (this.scope.isCouncil || entry.kind === 'reserved') append(entry);
    else if (entry.kind === 'settled') append({ ...entry, reply: undefined });
  }
}
