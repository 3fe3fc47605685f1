import * as z from 'zod';
import type { Option } from './option.ts';

/** An option's type as a schema, for the MCP tool list and for schemas/pack.json. `checkValue` checks the rest. */
export function schemaOf({ type, choices }: Option): z.ZodType {
  const text = choices ? z.enum(choices) : z.string();
  switch (type) {
    case 'boolean':
      return z.boolean();
    case 'number':
    case 'integer':
      return z.number();
    case 'list':
    case 'repeated':
      return z.array(text);
    case 'pairs':
      return z.record(z.string(), text);
    case 'string':
    case 'files':
      return text;
  }
}
