import type { Namer } from '../../../../features/report/view/seats.ts';
import type { WorkspaceRun } from '../../../../features/workspace/read-run.ts';

/** Each name that would give a seat away, with what stands for it. */
export function disguisesOf({ seats, legs }: WorkspaceRun): [name: string, disguise: string][] {
  const disguises = new Map<string, string>();
  for (const { model, modelInput, role } of legs) {
    for (const name of [model, modelInput]) if (name) disguises.set(name, role === 'chair' ? 'the chair' : 'a model');
  }
  for (const { alias } of seats) disguises.set(alias, 'a twin');
  for (const { id, position } of seats) disguises.set(id, `Seat ${position}`);
  return [...disguises].sort(([first], [second]) => second.length - first.length || first.localeCompare(second));
}

export function blindNamer(disguises: ReturnType<typeof disguisesOf>): Namer {
  const byName = new Map(disguises);
  const names = disguises.map(([name]) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?:[Ss]eat )?(?<!\\w)(${names})(?!\\w)`, 'g');
  return (text) => text.replace(pattern, (whole, name) => byName.get(name) ?? whole);
}
