import * as z from 'zod';
import { badArgs } from '../domain/errors.ts';
import { parseJson } from '../domain/json.ts';
import { matchChoice } from '../domain/text/choice.ts';
import { nearestNames } from '../domain/text/nearest.ts';
import { shorten } from '../domain/text/plain.ts';
import type { Tool } from './tool.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Hosts add these to a tool's schema and then pass them on: Gemini CLI to order its calls, Cursor to an empty one. */
const HOSTS_ARGUMENTS = ['wait_for_previous', 'random_string'];

/** Leaves out what says nothing to a model, and what some hosts reject. */
function trim({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.additionalProperties) jsonSchema.additionalProperties = true;
}

export function inputSchemaOf({ input }: Tool): JsonSchema & { type: 'object' } {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, { io: 'input', override: trim });
  return { ...schema, type: 'object' };
}

/** Models write a choice in any letter case, and some hosts send a number, a flag or a list as its JSON text. */
function coerced(value: unknown, schema: JsonSchema): unknown {
  if (typeof value !== 'string') return value;
  if (schema.enum) return matchChoice(schema.enum.map(String), value) ?? value;
  if (schema.type === 'string') return value;
  return parseJson(value) ?? value;
}

/** An unknown argument is refused, because a misspelt `maxCost` would otherwise lift the ceiling. */
export function parseArguments(tool: Tool, given: Record<string, unknown>): Record<string, unknown> {
  const parameters = new Map(Object.entries(inputSchemaOf(tool).properties ?? {}));
  const usage = `amicus_${tool.name} takes: ${[...parameters.keys()].join(', ') || 'nothing'}.`;
  const args: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    const schema = parameters.get(name);
    // Nearly every tool takes a project, and callers pass it to all of them.
    if (value === null || (!schema && name === 'project')) continue;
    if (HOSTS_ARGUMENTS.includes(name)) continue;
    if (typeof schema !== 'object') {
      const [nearest] = nearestNames(name, parameters.keys());
      throw badArgs(`There is no argument "${shorten(name, 80)}".`, nearest ? `Did you mean ${nearest}?` : usage);
    }
    args[name] = coerced(value, schema);
  }
  const { data, error } = tool.input.safeParse(args, {
    error: ({ input }) => (input === undefined ? 'missing' : null),
  });
  if (data) return data;
  const problems = error.issues.slice(0, 5).map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw badArgs(`The arguments are not valid. ${problems.join('; ')}.`, usage);
}
