import type { ToolCall } from '../../domain/leg/message.ts';
import type { ToolboxSpec, ToolPreview } from '../../domain/leg/tools.ts';
import { pathScopeOf } from '../../store/files/path-scope.ts';
import { applyChange, previewChange, type Shown } from './files/change.ts';
import { readInThread } from './files/read-threads.ts';
import { readInput } from './input.ts';
import type { ToolOutput } from './output.ts';

export async function runBuiltin(
  spec: ToolboxSpec,
  call: ToolCall,
  signal: AbortSignal,
  shown?: Shown,
): Promise<ToolOutput> {
  const { name, input } = call;
  if (name === 'read' || name === 'grep' || name === 'glob') {
    return readInThread({ scope: pathScopeOf(spec.project, spec.excluded), name, input }, signal);
  }
  if (name !== 'shell') return applyChange(pathScopeOf(spec.project), call, shown);
  const { runShell } = await import('./shell.ts');
  return runShell(spec.project, readInput(name, input), signal);
}

/** For the tools that need approval. */
export async function previewBuiltin(spec: ToolboxSpec, call: ToolCall, shown: Shown): Promise<ToolPreview> {
  if (call.name !== 'shell') return previewChange(pathScopeOf(spec.project), call, shown);
  return { kind: 'command', title: 'Run a command', body: readInput('shell', call.input).command };
}
