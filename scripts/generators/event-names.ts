import type { AnyStateNode } from 'xstate';
import { eventNamesOf } from '../../src/actors/milestones.ts';
import type { MachineName } from '../../src/domain/documents/runs/event.ts';
import { machines } from '../../src/machines/index.ts';

/** The paths of the states that an actor can be in before it ends. */
function runningStates(node: AnyStateNode): string[] {
  if (node.type === 'atomic') return [node.path.join('.')];
  if (node.type === 'final') return node.path.length > 1 ? [node.path.join('.')] : [];
  return Object.values<AnyStateNode>(node.states).flatMap(runningStates);
}

export function generate(): Record<string, string> {
  const members = Object.entries(machines).map(([name, machine]) => {
    const events = eventNamesOf(name as MachineName, runningStates(machine.root));
    return `  '${name}':\n${events.map((event) => `    | '${event}'`).join('\n')};`;
  });
  const head = '// Generated from the state charts by `npm run generate`.';
  return { 'src/library/event-names.ts': `${head}\n\nexport interface EventNames {\n${members.join('\n')}\n}\n` };
}
