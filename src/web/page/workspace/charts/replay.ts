import type { MachineName, RunEvent } from '../../../../domain/documents/runs/event.ts';

export interface Actor {
  id: string;
  machine: MachineName;
  label: string;
  /** Its transitions up to the point of the replay; none if it had not begun by then. */
  steps: RunEvent[];
}

/** A wave and a solo leg of one id are different actors. */
export const actorIdOf = ({ machine, actor }: RunEvent): string => `${machine} ${actor}`;

function labelOf({ machine, actor, seat, modelInput }: RunEvent, runId: string): string {
  const own = actor.startsWith(runId) ? actor.slice(runId.length + 1).replace(/:.*$/, '') : actor;
  if (machine === 'leg') return seat ?? modelInput ?? (own || 'leg');
  if (machine === 'chair') return 'chair steps';
  if (machine === 'repair') return `repair of ${seat ?? own}`;
  return machine === 'stage' ? own : `${machine} ${own}`.trim();
}

/** Every actor of the run as it stood after `count` transitions, each leg under its wave. */
export function actorsAfter(events: readonly RunEvent[], count: number, runId: string): Actor[] {
  const actors = new Map<string, Actor>();
  const families = new Map<string, Actor[]>();
  for (const [index, event] of events.entries()) {
    const id = actorIdOf(event);
    const actor = actors.get(id) ?? { id, machine: event.machine, label: labelOf(event, runId), steps: [] };
    if (!actors.has(id)) {
      const head = event.machine === 'leg' ? `wave ${event.id}` : id;
      families.set(head, [...(families.get(head) ?? []), actor]);
      actors.set(id, actor);
    }
    if (index < count) actor.steps.push(event);
  }
  // Admission serves the whole run. Listed where it began, it would look like the parent of the actors after it.
  const isAdmission = ({ machine }: Actor): number => Number(machine === 'admission');
  return [...families.values()].flat().sort((first, second) => isAdmission(first) - isAdmission(second));
}
