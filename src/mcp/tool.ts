import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { fenceUntrusted } from '../domain/text/fence.ts';
import type { Caller } from './caller.ts';

/** Text blocks: the payload first, and notices after it. */
export type Reply = string[];

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  /** Without the prefix `amicus_`. */
  name: string;
  /** Every word here is in the user's context on every turn. */
  description: string;
  input: Input;
  annotations: ToolAnnotations;
  run(args: z.infer<Input>, caller: Caller): Reply | Promise<Reply>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  // The server parses the arguments with `input` before it calls `run`.
  return tool as unknown as Tool;
}

export function fencedJson(document: unknown): string {
  return fenceUntrusted(JSON.stringify(document));
}

export const READS = { readOnlyHint: true, openWorldHint: false };
export const WRITES = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
/** Spends money and sends material out, but the models can change nothing. */
export const CONSULTS = { readOnlyHint: false, destructiveHint: false, openWorldHint: true };
/** The same, and the model may be given the right to edit files and run commands. */
export const DELEGATES = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };

export const optionalText = z.string().optional();
export const optionalFlag = z.boolean().optional();
export const inProject = { project: optionalText };
