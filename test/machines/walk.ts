// Walks a chart with @xstate/graph, then takes each step of the walk again on a running actor.
import { getAdjacencyMap, getShortestPaths, getStateNodes } from '@xstate/graph';
import { expect } from 'vitest';
import { type AnyStateMachine, createActor, createMachine, fromCallback, SimulatedClock } from 'xstate';

export interface Model {
  machine: AnyStateMachine;
  inputs: unknown[];
  /** What the outside may do in a snapshot, beside letting its timers run out. */
  events(snapshot): any[];
  /** What tells two contexts apart, for the purposes of the walk. */
  essence(context): unknown;
  /** What must hold of each step. */
  check(step: { before; event; after }): void;
}

const childOf = (snapshot, src: string) => Object.values<any>(snapshot.children).find((child) => child?.src === src);

/** The ways in which the effect `src` may end, if it is running. */
export function endings(snapshot, src: string, outputs: unknown[], { fails = false } = {}) {
  const actorId = childOf(snapshot, src)?.id;
  if (!actorId) return [];
  const done = outputs.map((output) => ({ type: `xstate.done.actor.${actorId}`, actorId, output }));
  return fails ? [...done, { type: `xstate.error.actor.${actorId}`, actorId, error: new Error('scripted') }] : done;
}

function timers(snapshot) {
  return snapshot._nodes.flatMap((node) => node.after.map(({ eventType }) => ({ type: eventType })));
}

/** The test plays every child's part, so the children themselves do nothing. */
function hollow(machine: AnyStateMachine) {
  const actors = Object.keys(machine.implementations.actors).map((name) => [name, fromCallback(() => {})]);
  const actions = ['recordMessage', 'askForTurn', 'endTurn', 'leaveQueue', 'announceWait'].map((name) => [
    name,
    () => {},
  ]);
  return machine.provide({ actors: Object.fromEntries(actors), actions: Object.fromEntries(actions) });
}

/** The library walks a chart as a root, and some of ours report to a parent. */
function withParent(machine: AnyStateMachine) {
  const transition = (snapshot, event, scope) =>
    machine.transition(snapshot, event, { ...scope, self: Object.assign(scope.self, { _parent: {} }) });
  return Object.assign(machine.provide({}), { transition });
}

function nameOf(transition) {
  const guard = transition.guard?.type ?? transition.guard ?? 'else';
  return `${transition.source.id}: ${transition.eventType || 'always'} [${guard}] → ${transition.target?.[0]?.id ?? 'stays'}`;
}

/** Gives the states and transitions that no running actor reached, and the states from which no end can be. */
export function walk(model: Model) {
  const machine = hollow(model.machine);
  const walked = withParent(machine);
  const nodes = [machine.root, ...getStateNodes(machine)];
  const states = new Set(nodes.map((node) => node.id));
  const transitions = new Set(nodes.flatMap((node) => [...node.transitions.values(), node.always ?? []].flat()));
  const serializeState = (snapshot) =>
    JSON.stringify([snapshot.value, Object.keys(snapshot.children).length, model.essence(snapshot.context)]);
  const parent = createMachine({ invoke: { id: 'subject', src: machine, input: ({ event }) => event.input } });
  const traps: string[] = [];

  function replay(input: unknown, events: any[]) {
    const inspect = (inspection) => {
      if (inspection.type !== '@xstate.microstep') return;
      for (const transition of inspection._transitions) {
        transitions.delete(transition);
        states.delete(transition.source.id);
      }
      for (const node of inspection.snapshot._nodes) states.delete(node.id);
    };
    const actor = createActor(parent, { input, inspect, clock: new SimulatedClock() }).start().getSnapshot()
      .children.subject;
    for (const event of events) actor.send(event);
    return actor.getSnapshot();
  }

  for (const input of model.inputs) {
    const events = (snapshot) => (snapshot.status === 'done' ? [] : [...model.events(snapshot), ...timers(snapshot)]);
    const options = { input, events, serializeState, limit: 100_000 };
    const graph = getAdjacencyMap(walked, options);
    for (const { state: before, steps } of getShortestPaths(walked, options)) {
      const lead = steps.slice(1).map((step) => step.event);
      for (const { event, state: predicted } of Object.values<any>(graph[serializeState(before)].transitions)) {
        const after = replay(input, [...lead, event]);
        expect(serializeState(after)).toBe(serializeState(predicted));
        model.check({ before, event, after });
      }
    }
    const canEnd = new Set(Object.keys(graph).filter((key) => graph[key].state.status === 'done'));
    for (let known = 0; known < canEnd.size; ) {
      known = canEnd.size;
      for (const [key, node] of Object.entries<any>(graph)) {
        if (Object.values<any>(node.transitions).some(({ state }) => canEnd.has(serializeState(state))))
          canEnd.add(key);
      }
    }
    traps.push(...Object.keys(graph).filter((key) => !canEnd.has(key)));
  }
  return { states: [...states], transitions: [...transitions].map(nameOf), traps };
}
