// The real machines and effects, on a disk, a clock and a provider that are all in memory.
import { AwakeClock } from '../../src/actors/awake-clock.ts';
import { startCouncil } from '../../src/actors/council.ts';
import { Journal } from '../../src/actors/journal.ts';
import type { World } from '../../src/actors/world.ts';
import { canBeCompleted } from '../../src/domain/council/history.ts';
import type { CouncilRun } from '../../src/domain/documents/council/council-run.ts';
import { SimulatedTime } from './clock.ts';
import { SimulatedSandbox } from './proofs.ts';
import { type Served, SimulatedProvider } from './provider.ts';
import { chance, isDeadWave, planOf, type Scenario } from './scenario.ts';

const HEARTBEAT_MS = 5000;

interface Interruption {
  kind: string;
  atWrite: number;
}

export class Simulation {
  readonly time = new SimulatedTime();
  readonly provider: SimulatedProvider;
  readonly sandbox: SimulatedSandbox;
  readonly scenario: Scenario;
  plan;
  /** What outlives a process. */
  readonly disk = {
    ...{ files: {} as Record<string, any>, seatOfLeg: new Map<string, string>(), closedWaves: new Set<string>() },
    ...{ journal: [] as any[], events: [] as any[], spend: [] as any[], councilRows: [] as any[] },
  };
  writes = 0;
  crashes = 0;
  /** The latest process's result, and whether that process was told to stop. */
  run: CouncilRun | undefined;
  aborted = false;

  constructor(scenario: Scenario) {
    this.scenario = { ...scenario };
    this.plan = planOf(scenario);
    this.sandbox = new SimulatedSandbox(this.scenario, this.time);
    this.provider = new SimulatedProvider(this.scenario, this.time, this.disk.seatOfLeg);
  }

  /** The next process meets other faults or limits. */
  change(changes: Partial<Scenario>) {
    this.plan = planOf(Object.assign(this.scenario, changes));
  }

  /** Whether `amicus council resume` would start a process. */
  get lacksCalls() {
    const run = this.disk.files['run.json'];
    const journal = new Journal(this.disk.journal.map((line) => JSON.parse(line)));
    return run.status === 'partial' ? canBeCompleted(run, journal.hasLostCalls) : run.status !== 'complete';
  }

  #world(write: (change?: () => unknown) => void, onAnswer: (call: Served) => void, isAlive: () => boolean): World {
    const { disk, time, scenario } = this;
    let queue = Promise.resolve();
    // As in the worker thread, a ledger's rows land a moment later, and a crash can come between.
    const later = (change: () => unknown) => {
      queue = queue.then(() => new Promise((done) => time.setTimeout(() => done(write(change)), 2)));
    };
    // The heartbeat costs the soak more time than anything else in a run, so it beats only where it has work to do.
    const awake = scenario.suspension && new AwakeClock(time, () => time.nowMs, HEARTBEAT_MS);
    if (awake) time.setTimeout(() => time.suspend(scenario.suspension.lengthMs), scenario.suspension.atMs);
    return {
      ...{ clock: awake ?? time, awakeMs: () => awake?.awakeMs() ?? time.nowMs },
      ...{ nowMs: () => time.nowMs, random: () => chance(time.nowMs), owner: { pid: 1 } },
      executor: {
        call: (request, controls) =>
          isAlive() ? this.provider.call(request, controls, onAnswer) : new Promise(() => {}),
        openToolbox: async () => ({ definitions: [], notices: [] }),
        release: async () => {},
      },
      sandbox: { run: (request, signal) => this.sandbox.run(request, signal, isAlive) },
      ledgers: {
        appendSpend: (rows, mayExist) =>
          later(() =>
            disk.spend.push(...rows.filter(({ id }) => !mayExist || !disk.spend.some((row) => row.id === id))),
          ),
        appendCouncilRows: (rows, mayExist) =>
          later(() => (mayExist && disk.councilRows.length > 0) || disk.councilRows.push(rows)),
        drained: () => queue,
      },
      store: {
        sessionDir: (id) => id,
        openWave({ taskId }) {
          if (isDeadWave(scenario, taskId)) throw new Error('no room');
          write();
        },
        closeWave: ({ taskId }) => write(() => disk.closedWaves.add(taskId)),
        isWaveClosed: (waveId) => disk.closedWaves.has(waveId),
        openLeg: async ({ taskId, seat }) => write(() => disk.seatOfLeg.set(taskId, seat)),
        appendMessage: () => write(),
        writeProgress: () => write(),
        closeLeg: () => write(),
        appendJournal: (entry) => write(() => disk.journal.push(JSON.stringify(entry))),
        appendEvents: (events) => write(() => disk.events.push(...events)),
        writeRunFiles: (files) => write(() => Object.assign(disk.files, files)),
      },
    } as World;
  }

  /** One process: it starts the run, or resumes it, and goes on until the run ends, sticks or crashes. */
  async process(interruption?: Interruption) {
    const { disk, time, provider } = this;
    const abort = new AbortController();
    let [alive, writes] = [true, 0];
    let unsaved: Served | undefined;
    const stop = () => {
      provider.stopping = true;
      abort.abort('SIGINT');
    };
    const write = (change?: () => unknown) => {
      if (writes++ === interruption?.atWrite) {
        if (interruption.kind === 'crash') alive = false;
        else time.setTimeout(stop, 0);
      }
      if (!alive) return;
      change?.();
      if (unsaved) unsaved.finished = true;
      unsaved = undefined;
    };
    provider.restart();
    if (interruption?.kind === 'abort at start') stop();
    this.run = undefined;
    const { done } = startCouncil(
      this.#world(
        write,
        (call) => (unsaved = call),
        () => alive,
      ),
      {
        ...{ plan: this.plan, nonce: 'nonce', deadlineMs: this.scenario.deadlineMs, signal: abort.signal },
        earlierJournal: disk.journal.map((line) => JSON.parse(line)),
        reopens: ['partial', 'error'].includes(disk.files['run.json']?.status),
        earlierStages: disk.files['run.json']?.stages,
        earlierEvents: [...disk.events],
        writeReports: async () => write(),
      },
    );
    void done.then((run) => {
      if (alive) this.run = run;
    });
    await time.runUntil(() => !alive || this.run !== undefined);
    if (!alive) this.crashes += 1;
    this.aborted = abort.signal.aborted;
    this.writes = writes;
    return { crashed: !alive };
  }
}
