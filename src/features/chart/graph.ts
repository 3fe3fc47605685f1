// Read from the state nodes themselves, because xstate's own graph leaves out initial and `always` edges.
import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';

export interface ChartNode {
  /** A state's dotted path, as events.jsonl has it. */
  id: string;
  label: string;
  /** `initial` is the dot that a machine or compound state starts from; `any` stands for every state. */
  kind: 'state' | 'compound' | 'final' | 'initial' | 'any';
  parent: string | null;
  /** What the state invokes, and the events that it handles without leaving. */
  notes: string[];
  description?: string;
}

export interface ChartEdge {
  from: string;
  to: string;
  kind: 'initial' | 'event' | 'always' | 'after';
  /** One for each transition of this kind between the two states. */
  labels: string[];
}

export interface Chart {
  name: string;
  description?: string;
  nodes: ChartNode[];
  edges: ChartEdge[];
}

const ANY_STATE = '*';

function idOf(state: AnyStateNode): string {
  return state.parent ? state.path.join('.') : ANY_STATE;
}

function nameOf(effect: unknown): string | undefined {
  if (typeof effect === 'string') return effect;
  return effect && typeof effect === 'object' && 'type' in effect ? String(effect.type) : undefined;
}

function trigger(transition: AnyTransitionDefinition): string {
  const { eventType } = transition;
  if (eventType.startsWith('xstate.after.')) return `after ${eventType.split('.')[2]}`;
  if (eventType === 'xstate.done.actor.*') return 'child done';
  if (eventType === 'xstate.error.actor.*') return 'child error';
  return /^xstate\.(done|error)\./.exec(eventType)?.[1] ?? eventType;
}

function labelOf(transition: AnyTransitionDefinition, siblings: readonly AnyTransitionDefinition[]): string {
  const otherwise = siblings.length > 1 ? 'else' : undefined;
  const guard = transition.guard ? (nameOf(transition.guard) ?? 'if') : otherwise;
  return [trigger(transition), guard && `[${guard}]`].filter(Boolean).join(' ') || 'always';
}

function kindOf({ eventType }: AnyTransitionDefinition): ChartEdge['kind'] {
  if (eventType === '') return 'always';
  return eventType.startsWith('xstate.after.') ? 'after' : 'event';
}

function addEdge({ edges }: Chart, edge: ChartEdge): void {
  const twin = edges.find(({ from, to, kind }) => from === edge.from && to === edge.to && kind === edge.kind);
  if (twin) twin.labels.push(...edge.labels);
  else edges.push(edge);
}

function addTransitions(chart: Chart, node: ChartNode, state: AnyStateNode): void {
  for (const siblings of [...state.transitions.values(), state.always ?? []]) {
    for (const transition of siblings) {
      const label = labelOf(transition, siblings);
      const kind = kindOf(transition);
      if (!transition.target?.length) node.notes.push(kind === 'event' ? `on ${label}` : label);
      for (const target of transition.target ?? []) {
        addEdge(chart, { from: node.id, to: idOf(target), kind, labels: [label] });
      }
    }
  }
}

function addChildren(chart: Chart, state: AnyStateNode): void {
  const parent = state.parent ? idOf(state) : null;
  const children: AnyStateNode[] = Object.values(state.states);
  const start = parent ? `${parent}.(initial)` : '(initial)';
  chart.nodes.push({ id: start, label: '', kind: 'initial', parent, notes: [] });
  for (const first of state.type === 'parallel' ? children : state.initial.target) {
    addEdge(chart, { from: start, to: idOf(first), kind: 'initial', labels: [] });
  }
  for (const child of children) {
    const nested = Object.keys(child.states).length > 0;
    const kind = nested ? 'compound' : child.type === 'final' ? 'final' : 'state';
    const node: ChartNode = {
      id: idOf(child),
      label: child.key,
      kind,
      parent,
      notes: invocations(child),
      description: child.description,
    };
    chart.nodes.push(node);
    addTransitions(chart, node, child);
    if (nested) addChildren(chart, child);
  }
}

function invocations(state: AnyStateNode): string[] {
  return state.invoke.map(({ src }) => `invoke ${typeof src === 'string' ? src : 'actor'}`);
}

export function chartOf(name: string, { root }: AnyStateMachine): Chart {
  const chart: Chart = { name, description: root.description, nodes: [], edges: [] };
  addChildren(chart, root);
  const anyState: ChartNode = {
    id: ANY_STATE,
    label: 'any state',
    kind: 'any',
    parent: null,
    notes: invocations(root),
  };
  addTransitions(chart, anyState, root);
  if (anyState.notes.length > 0 || chart.edges.some(({ from }) => from === ANY_STATE)) chart.nodes.push(anyState);
  return chart;
}
