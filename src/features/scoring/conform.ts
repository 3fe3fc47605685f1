import * as z from 'zod';
import { badArgs } from '../../domain/errors.ts';
import { isRecord, type JsonObject, shown } from '../../domain/json.ts';
import { matchChoice } from '../../domain/text/choice.ts';

type Schema = z.core.$ZodType;

function acceptsNull(schema: Schema): boolean {
  if (schema instanceof z.ZodOptional) return acceptsNull(schema.unwrap());
  return schema instanceof z.ZodNullable || schema instanceof z.ZodNull;
}

function respelledFields(shape: Record<string, Schema>, written: JsonObject): JsonObject {
  const anyCase = new Map(Object.entries(written).map(([key, value]) => [key.toLowerCase(), value]));
  const fields: JsonObject = {};
  for (const [key, schema] of Object.entries(shape)) {
    const value = written[key] ?? anyCase.get(key.toLowerCase());
    const isUnset = value === undefined || value === null || (value === '' && schema instanceof z.ZodOptional);
    if (!isUnset) fields[key] = respelled(schema, value);
    else if (acceptsNull(schema) && (value === null || !(schema instanceof z.ZodOptional))) fields[key] = null;
  }
  return fields;
}

function respelledText(schema: Schema, text: string): unknown {
  if (schema instanceof z.ZodEnum) return matchChoice(schema.options.map(String), text) ?? text;
  if (schema instanceof z.ZodNumber) return text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
  const truth = schema instanceof z.ZodBoolean && matchChoice(['true', 'false'], text);
  return truth ? truth === 'true' : text;
}

/** The value as the schema spells it, wherever a person's or a script's spelling has one meaning. */
function respelled(schema: Schema, value: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return respelled(schema.unwrap(), value);
  }
  if (schema instanceof z.ZodObject) return isRecord(value) ? respelledFields(schema.shape, value) : value;
  if (schema instanceof z.ZodArray) {
    // PowerShell saves a list of one as that one.
    const list = isRecord(value) ? [value] : value;
    return Array.isArray(list) ? list.map((item) => respelled(schema.element, item)) : list;
  }
  if (typeof value === 'string') return respelledText(schema, value);
  return typeof value === 'number' && schema instanceof z.ZodString ? String(value) : value;
}

function describeProblem(problem: z.core.$ZodIssue): string {
  const field = z.core.toDotPath(problem.path) || 'the whole';
  if (problem.input === undefined) return `${field} is missing`;
  const found = `${field} is ${problem.input === null ? 'null' : shown(problem.input)}`;
  if (problem.code === 'invalid_value') return `${found}, not one of ${problem.values.join(', ')}`;
  if (problem.code !== 'invalid_type') return `${found}, which does not fit there`;
  return `${found}, not ${/^[aeiou]/.test(problem.expected) ? 'an' : 'a'} ${problem.expected}`;
}

const PROBLEMS_NAMED = 3;

/** A document that a user wrote, checked and without unknown fields. `what` names it in the error. */
export function conform<Output>(schema: z.ZodType<Output>, written: unknown, what: string, hint: string): Output {
  const result = schema.safeParse(respelled(schema, written), { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues;
  const more = problems.length > PROBLEMS_NAMED ? `; and ${problems.length - PROBLEMS_NAMED} more` : '';
  throw badArgs(
    `${what} is not valid: ${problems.slice(0, PROBLEMS_NAMED).map(describeProblem).join('; ')}${more}.`,
    hint,
  );
}
