// The one place where transitions become lines of events.jsonl.
import type { AnyActorRef, AnyMachineSnapshot, InspectionEvent, StateValue } from 'xstate';
import type { MachineName, RunEvent } from '../domain/documents/runs/event.ts';
import type { LegState } from '../domain/leg/state.ts';
import { nextCommandKey } from '../domain/proof/sandbox.ts';
import type { ProofContext } from '../machines/proof.ts';
import { type Milestone, milestoneOf, type RunIdentity } from './milestones.ts';
import type { RunContext } from './run-context.ts';

interface Watched {
  parent: Watched | undefined;
  state: string | null;
  /** The lines of an actor that may be only replaying. Null once it is known to be doing something new. */
  held: Milestone[] | null;
}

export interface ObserverOptions extends RunIdentity {
  /** What events.jsonl has already. */
  earlier: readonly RunEvent[];
  /** Whether finished actors are about to be replayed. */
  resumed: boolean;
  onEvent?(event: RunEvent): void;
}

function pathOf(value: StateValue): string {
  if (typeof value === 'string') return value;
  const [[parent = '', child = ''] = []] = Object.entries(value);
  return `${parent}.${pathOf(child)}`;
}

export class Observer {
  readonly #run: RunContext;
  readonly #options: ObserverOptions;
  readonly #watched = new WeakMap<object, Watched>();
  readonly #running = new Map<string, AnyActorRef>();
  readonly #finishedEarlier = new Set<string>();
  #unwritten: RunEvent[] = [];
  #seq: number;

  constructor(run: RunContext, options: ObserverOptions) {
    this.#run = run;
    this.#options = options;
    this.#seq = options.earlier.at(-1)?.seq ?? 0;
    for (const { actor, event } of options.resumed ? options.earlier : []) {
      if (event.endsWith('-terminal')) this.#finishedEarlier.add(actor);
      else this.#finishedEarlier.delete(actor);
    }
  }

  /** A running council, wave or leg, by its id. */
  find(id: string): AnyActorRef | undefined {
    return this.#running.get(id);
  }

  /** XState reports each transition as a microstep, but an actor's first state only by its init event. */
  inspect = (inspection: InspectionEvent): void => {
    const ref = inspection.actorRef as AnyActorRef;
    if (inspection.type === '@xstate.microstep') this.#see(ref, inspection.snapshot as AnyMachineSnapshot);
    else if (inspection.type === '@xstate.event' && inspection.event.type === 'xstate.init') {
      const snapshot = ref.getSnapshot();
      if ('machine' in snapshot) this.#see(ref, snapshot);
    }
  };

  #see(ref: AnyActorRef, snapshot: AnyMachineSnapshot): void {
    const known = this.#watched.get(ref);
    const to = pathOf(snapshot.value);
    if (known?.state === to) return;
    const machine = snapshot.machine.id as MachineName;
    const { context } = snapshot;
    const final = snapshot.status === 'done';
    // The root's last line must be the last of the run.
    if (final && !ref._parent && machine !== 'admission') this.#run.admission.close();
    const line = milestoneOf({ machine, context, from: known?.state ?? null, to, final }, this.#options);
    const watched = known ?? this.#watch(ref, line);
    watched.state = to;
    if (final) this.#running.delete(line.actor);
    if (machine === 'leg') this.#run.progress.entered(context as LegState, to);
    const isNew = final ? machine === 'council' : machine === 'leg' && known && !(context as LegState).replayed;
    const hasLearned = machine === 'admission' && !final && to !== 'open';
    const runsCommand = machine === 'proof' && this.#runsNewCommand(context as ProofContext);
    if (isNew || hasLearned || runsCommand || !watched.held) this.#goLive(watched);
    if (watched.held) watched.held.push(line);
    else this.#write(line);
  }

  #runsNewCommand({ trial, attempts }: ProofContext): boolean {
    const attempt = trial && attempts.at(-1);
    if (!attempt) return false;
    const { waveId, index } = nextCommandKey(attempt);
    return !this.#run.journal.commandResult(waveId, index);
  }

  #watch(ref: AnyActorRef, { actor, machine }: Milestone): Watched {
    const mayReplay = machine === 'council' ? this.#options.resumed : this.#finishedEarlier.has(actor);
    // A provider that refuses nothing gets no lines.
    const held = mayReplay || machine === 'admission' ? [] : null;
    const watched = { parent: ref._parent && this.#watched.get(ref._parent), state: null, held };
    this.#watched.set(ref, watched);
    this.#running.set(actor, ref);
    return watched;
  }

  /** An actor that does something new starts afresh in the file, after its ancestors have. */
  #goLive(watched: Watched | undefined): void {
    if (!watched) return;
    this.#goLive(watched.parent);
    const { held } = watched;
    watched.held = null;
    const [first] = held ?? [];
    if (first?.machine === 'council') this.#write({ ...first, event: 'run-resumed', to: held?.at(-1)?.to ?? first.to });
    else for (const line of held ?? []) this.#write(line);
  }

  #write({ event, ...line }: Milestone): void {
    if (this.#unwritten.length === 0) this.#run.world.clock.setTimeout(() => this.flush(), 0);
    this.#seq += 1;
    this.#unwritten.push({ schemaVersion: 1, type: 'event', event, ts: this.#run.now(), seq: this.#seq, ...line });
  }

  /** Lines go out in batches, since one reply sets off a dozen transitions. */
  flush(): void {
    const events = this.#unwritten;
    if (events.length === 0) return;
    this.#unwritten = [];
    this.#run.keepGoing(() => this.#run.world.store.appendEvents(events));
    for (const event of events) this.#options.onEvent?.(event);
  }
}
