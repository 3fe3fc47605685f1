// MCP's side of the option table: a tool's arguments from options, and options from what a model passed.

import * as z from 'zod';
import { AmicusError, spelledError } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { readOptions } from '../../domain/options/check.ts';
import type { Operation } from '../../domain/options/option.ts';
import {
  type AnyOptions,
  type OfferedOption,
  type OptionName,
  optionsOn,
  spellAsField,
} from '../../domain/options/options.ts';
import { schemaOf } from '../../domain/options/schema.ts';
import { directoryToWrite, fileToSend, packReference } from '../../features/hosts/agent-paths.ts';
import type { Caller } from '../caller.ts';
import { defineTool, type Reply, type Tool } from '../tool.ts';

export const FOLLOW = 'Call amicus_wait with this id, then amicus_read.';

/** Only a notification: a command here would let whoever steers the calling model run it. */
export const onComplete = z.enum(['mcp-notify']).optional();

interface Launch<Own extends z.ZodRawShape> {
  /** Checked, with `project` resolved and every path absolute. */
  options: AnyOptions & { project: string };
  args: z.infer<z.ZodObject<Own>>;
  caller: Caller;
}

interface LaunchTool<Own extends z.ZodRawShape> extends Pick<Tool, 'name' | 'description' | 'annotations'> {
  /** The tool has an argument for each option of these operations that MCP offers. */
  operations: Operation[];
  required?: OptionName[];
  without?: OptionName[];
  /** Where this tool's name for an option is not MCP's usual one. */
  renamed?: Partial<Record<OptionName, string>>;
  /** Arguments that are not options. One with an option's name replaces the schema of that option. */
  own: Own;
  run(launch: Launch<Own>): Promise<Reply>;
}

function argumentOf(option: OfferedOption, isRequired: boolean): z.ZodType {
  const schema = isRequired ? schemaOf(option) : schemaOf(option).optional();
  return option.mcp?.help ? schema.describe(option.mcp.help) : schema;
}

function guarded({ key, name, mcp }: OfferedOption, value: unknown, project: string): unknown {
  if (typeof value !== 'string') return value;
  // An id, never a path: the path could be that of any file.
  if (key === 'sessionId') return value && checkId(value, name);
  if (mcp?.path === 'sent') return fileToSend(name, value, project);
  if (mcp?.path === 'written') return directoryToWrite(value, project);
  return mcp?.path === 'pack' ? packReference(value, project) : value;
}

export function defineLaunchTool<Own extends z.ZodRawShape>({
  operations,
  required = [],
  without = [],
  renamed = {},
  own,
  run,
  ...tool
}: LaunchTool<Own>): Tool {
  const offered = optionsOn('mcp', ...operations)
    .filter(({ key }) => !without.includes(key))
    .map((option) => ({ ...option, name: renamed[option.key] ?? option.name }));
  const shape = Object.fromEntries(
    offered.map((option) => [option.name, argumentOf(option, required.includes(option.key))]),
  );
  return defineTool({
    ...tool,
    input: z.object({ ...shape, ...own }),
    async run(args: Record<string, unknown>, caller) {
      try {
        const project = await caller.project(args.project as string | undefined);
        const options = readOptions(offered, (option) => guarded(option, args[option.name], project));
        return await run({ options: { ...options, project }, args: args as Launch<Own>['args'], caller });
      } catch (error) {
        throw error instanceof AmicusError ? spelledError(error, spellAsField(offered)) : error;
      }
    },
  });
}
