import type { ExcludeGlobs } from '../material/globs.ts';

export const AGENT_MODES = ['Plan', 'Build', 'Chat'] as const;
/** `Answer` has no tools and sees only its prompt. It is for a question to one model, and no flag selects it. */
export type AgentMode = (typeof AGENT_MODES)[number] | 'Answer';

export const READ_TOOLS = ['read', 'grep', 'glob'] as const;
export const WRITE_TOOLS = ['edit', 'write', 'shell'] as const;
export type BuiltinTool = (typeof READ_TOOLS)[number] | (typeof WRITE_TOOLS)[number];

export type McpServerSpec =
  | { name: string; command: string; args?: string[]; env?: Record<string, string> }
  | { name: string; url: string; headers?: Record<string, string> };

/** The tools a leg may use. MCP settings can hold secrets, so this is never stored whole. */
export interface ToolboxSpec {
  project: string;
  mode: AgentMode;
  builtin: BuiltinTool[];
  mcpServers: McpServerSpec[];
  excluded?: ExcludeGlobs;
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** The user is asked before each use. */
  needsApproval: boolean;
}

export interface OpenedToolbox {
  definitions: ToolDefinition[];
  notices: string[];
}

/** What the user sees when asked to approve a tool call. */
export interface ToolPreview {
  kind: 'diff' | 'command' | 'input';
  title: string;
  body: string;
}
