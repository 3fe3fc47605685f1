import { type Actor, createActor, type InspectionEvent } from 'xstate';
import type { Route } from '../domain/route.ts';
import { type AdmissionEvent, admissionMachine } from '../machines/admission.ts';
import type { LegEvent } from '../machines/leg-setup.ts';
import type { World } from './world.ts';

interface Leg {
  send(event: LegEvent): void;
}

/**
 * A run's admission charts, one for each provider that it calls. Legs call from the middle of a transition, so each
 * event is passed on in a microtask, once that is over.
 */
export class Admission {
  /** The run's observer, which sees each chart from its start. */
  inspect?: (inspection: InspectionEvent) => void;
  readonly #world: World;
  readonly #runId: string;
  readonly #providers = new Map<string, Actor<typeof admissionMachine>>();
  /** The legs that have a turn, or wait for one. */
  readonly #legs = new Map<string, { leg: Leg; route: Route }>();

  constructor(world: World, runId: string) {
    this.#world = world;
    this.#runId = runId;
  }

  #providerOf(route: Route): Actor<typeof admissionMachine> {
    const provider = route.gateway === 'agent' ? `acp/${route.provider}` : route.provider;
    const known = this.#providers.get(provider);
    if (known) return known;
    const input = { runId: this.#runId, provider, concurrency: route.concurrency ?? null };
    const actor = createActor(admissionMachine, { input, clock: this.#world.clock, inspect: this.inspect });
    actor.on('reply', ({ legId, reply }) =>
      this.#legs.get(legId)?.leg.send({ type: reply, atMs: this.#world.awakeMs() }),
    );
    this.#providers.set(provider, actor);
    return actor.start();
  }

  #post(event: AdmissionEvent & { legId: string }): void {
    const route = this.#legs.get(event.legId)?.route;
    if (route) queueMicrotask(() => this.#providerOf(route).send(event));
  }

  /** The leg is sent the replies. */
  ask(leg: Leg, route: Route, event: Extract<AdmissionEvent, { type: 'request' | 'refused' }>): void {
    this.#legs.set(event.legId, { leg, route });
    this.#post(event);
  }

  report(legId: string, type: 'quiet' | 'streaming'): void {
    this.#post({ type, legId });
  }

  /** Does nothing if the leg has no turn, and waits for none. */
  endTurn(legId: string, type: 'answered' | 'failed' | 'cut' | 'left'): void {
    this.#post({ type, legId });
    this.#legs.delete(legId);
  }

  close(): void {
    for (const provider of this.#providers.values()) provider.send({ type: 'close' });
    this.#providers.clear();
  }
}
