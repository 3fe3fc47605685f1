import type { CouncilPlan } from '../../domain/council/plan.ts';
import type { StageName } from '../../domain/council/stage-table.ts';
import type { StageRecord } from '../../domain/documents/council/council-run.ts';
import type { WavePlan } from '../../domain/wave/plan.ts';
import { firstWaveId, type StagePlan, type StageStatus } from '../../domain/wave/stage.ts';

/** The `stages` of run.json. In a run with parts a stage has one record, which runs until every part is through it. */
export class StageRecords {
  readonly #earlier: readonly StageRecord[];
  readonly #now: () => string;
  readonly #partCount: number;
  readonly #records = new Map<StageName, StageRecord>();
  /** The stage that each part is in. The key `undefined` stands for the run as a whole. */
  readonly #current = new Map<number | undefined, StageName>();
  /** How each stage ended, in the parts that are through it. */
  readonly #endings = new Map<StageName, StageStatus[]>();

  /** `earlier` is as run.json had them before a resume. */
  constructor({ parts }: CouncilPlan, earlier: readonly StageRecord[], now: () => string) {
    this.#partCount = parts?.length ?? 0;
    this.#earlier = earlier;
    this.#now = now;
  }

  get all(): StageRecord[] {
    return [...this.#records.values()];
  }

  #update(name: StageName | undefined, change: (record: StageRecord) => Partial<StageRecord>): void {
    const record = name && this.#records.get(name);
    if (record) this.#records.set(record.name, { ...record, ...change(record) });
  }

  #end(name: StageName | undefined, status: StageStatus): void {
    this.#update(name, ({ completedAt = this.#now() }) => ({ status, completedAt }));
  }

  #endInAllParts(name: StageName): void {
    const [first = 'error', ...others] = this.#endings.get(name) ?? [];
    this.#end(name, others.every((status) => status === first) ? first : 'partial');
  }

  open(plan: StagePlan<unknown>): void {
    const { name, part } = plan;
    // The parts are over, so those that have not reached a stage never will.
    if (part === undefined) for (const running of this.#running()) this.#endInAllParts(running);
    this.#current.set(part, name);
    if (this.#records.has(name)) return;
    const { startedAt = this.#now(), completedAt } = this.#earlier.find((stage) => stage.name === name) ?? {};
    this.#records.set(name, {
      name,
      status: 'running',
      startedAt,
      completedAt,
      waveId: firstWaveId(plan) ?? undefined,
    });
  }

  addWave({ waveId, legs, replay }: WavePlan, replayed: boolean): void {
    this.#update(this.#current.get(replay.part), ({ waveIds = [], taskIds = [], completedAt }) => ({
      waveIds: [...waveIds, waveId],
      taskIds: [...taskIds, ...legs.map((leg) => leg.legId)],
      completedAt: replayed ? completedAt : undefined,
    }));
  }

  conclude(part: number | undefined, status: StageStatus): void {
    const name = this.#current.get(part);
    if (!name) return;
    const endings = [...(this.#endings.get(name) ?? []), status];
    this.#endings.set(name, endings);
    if (part === undefined || endings.length === this.#partCount) this.#endInAllParts(name);
  }

  #running(): StageName[] {
    return this.all.flatMap(({ name, status }) => (status === 'running' ? name : []));
  }

  /** For a run that ends in the middle of a stage. */
  failRunning(): void {
    for (const name of this.#running()) this.#update(name, () => ({ status: 'error', completedAt: this.#now() }));
  }
}
