// Every leg of a fanout opens a toolbox and few use it, so the tools are loaded at their first call.

import { messageOf } from '../../domain/errors.ts';
import type { ToolCall, ToolResult } from '../../domain/leg/message.ts';
import type { OpenedToolbox, ToolboxSpec, ToolDefinition, ToolPreview } from '../../domain/leg/tools.ts';
import { spelledOut } from '../../domain/text/plain.ts';
import { builtinDefinitions } from './definitions.ts';
import type { Shown } from './files/change.ts';
import type { McpServers } from './mcp/servers.ts';
import type { ToolOutput } from './output.ts';

interface Toolbox {
  spec: ToolboxSpec;
  builtin: ToolDefinition[];
  mcp?: Promise<McpServers>;
  closed: AbortController;
  shown?: Shown;
}

const toolboxes = new Map<string, Toolbox>();

export async function openToolbox(legId: string, spec: ToolboxSpec): Promise<OpenedToolbox> {
  const builtin = builtinDefinitions(spec.builtin, spec.mode);
  const closed = new AbortController();
  const mcp = spec.mcpServers.length
    ? import('./mcp/servers.ts').then(({ startMcpServers }) => startMcpServers(spec, closed.signal))
    : undefined;
  toolboxes.set(legId, { spec, builtin, mcp, closed });
  const servers = await mcp;
  const served = [...(servers?.tools.values() ?? [])].map((tool) => tool.definition);
  return { definitions: [...builtin, ...served], notices: servers?.notices ?? [] };
}

async function rawPreview(legId: string, call: ToolCall): Promise<ToolPreview> {
  const toolbox = toolboxes.get(legId);
  let title = `Call ${call.name}`;
  if (toolbox?.builtin.some(({ name, needsApproval }) => name === call.name && needsApproval)) {
    toolbox.shown = {};
    try {
      return await (await import('./builtin.ts')).previewBuiltin(toolbox.spec, call, toolbox.shown);
    } catch (error) {
      title += `, which will fail: ${messageOf(error)}`;
    }
  }
  return { kind: 'input', title, body: JSON.stringify(call.input ?? {}, null, 2) };
}

export async function previewTool(legId: string, call: ToolCall): Promise<ToolPreview> {
  const { kind, title, body } = await rawPreview(legId, call);
  return { kind, title: spelledOut(title).replaceAll('\n', '\\n'), body: spelledOut(body) };
}

async function dispatch(toolbox: Toolbox, call: ToolCall, signal: AbortSignal): Promise<ToolOutput> {
  const served = (await toolbox.mcp)?.tools;
  const mcpTool = served?.get(call.name);
  if (mcpTool) return mcpTool.call(call.input, signal);
  const names = toolbox.builtin.map(({ name }) => name);
  if (!names.includes(call.name)) {
    throw new Error(
      `There is no tool "${call.name}" here. You have: ${[...names, ...(served?.keys() ?? [])].join(', ')}.`,
    );
  }
  const { runBuiltin } = await import('./builtin.ts');
  signal.throwIfAborted();
  return runBuiltin(toolbox.spec, call, signal, toolbox.shown);
}

/** Never rejects: a failure is a result, for the model to read. */
export async function runTool(legId: string, call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
  const result = { toolCallId: call.id, name: call.name };
  try {
    const toolbox = toolboxes.get(legId);
    if (!toolbox) throw new Error('The tools of this session are closed.');
    const redact = (await import('./redact.ts')).redactorFor(toolbox.spec.mode);
    const stop = AbortSignal.any([signal, toolbox.closed.signal]);
    const { output, isError, filesRead, outdated } = await dispatch(toolbox, call, stop);
    if (outdated) return { ...result, output, isError: true, outdated };
    return { ...result, output: redact(output), isError: Boolean(isError), ...(filesRead?.length && { filesRead }) };
  } catch (error) {
    return {
      ...result,
      output: signal.aborted ? 'The tool was stopped before it ended.' : messageOf(error),
      isError: true,
    };
  }
}

export async function closeToolbox(legId: string): Promise<void> {
  const toolbox = toolboxes.get(legId);
  toolboxes.delete(legId);
  toolbox?.closed.abort();
  await (await toolbox?.mcp)?.close();
}
