import * as z from 'zod';
import { packOptionsSchema, packSchema } from '../../domain/documents/setup/pack.ts';
import { isRecord } from '../../domain/json.ts';
import { matchChoice } from '../../domain/text/choice.ts';

function tidyValue(value: unknown, field: z.ZodType | undefined): unknown {
  if (typeof value !== 'string') return value;
  const schema = field instanceof z.ZodOptional ? field.unwrap() : field;

  if (schema instanceof z.ZodEnum) return matchChoice(schema.options.map(String), value) ?? value;
  return schema instanceof z.ZodNumber && /^\d+(\.\d+)?$/.test(value.trim()) ? Number(value) : value;
}

/** People write a choice in any letter case, a number in quotes, and null for an option that is not set. */
export function tidyPack(written: unknown): unknown {
  if (!isRecord(written)) return written;
  const pack = { ...written, kind: tidyValue(written.kind, packSchema.shape.kind) };
  if (!isRecord(written.options)) return pack;
  const fields: Record<string, z.ZodType> = packOptionsSchema.shape;
  const options = Object.entries(written.options)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [name, tidyValue(value, fields[name])]);
  return { ...pack, options: Object.fromEntries(options) };
}
