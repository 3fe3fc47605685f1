import * as z from 'zod';
import { checkId } from '../../domain/ids.ts';
import { THINKING_LEVELS } from '../../domain/leg/call.ts';
import { SUMMARY_LENGTHS } from '../../domain/leg/session-choices.ts';
import { GATEWAY_CHOICES } from '../../domain/route.ts';
import type { SessionOptions } from '../../features/launch/options.ts';
import type { Caller } from '../caller.ts';
import { inProject, optionalFlag, optionalNumber, optionalText } from '../tool.ts';

export const FOLLOW = 'Call amicus_wait with this id, then amicus_read.';

export const gateway = z.enum(GATEWAY_CHOICES).optional();
export const minutes = optionalNumber.describe('Minutes per model (15)');

export const spending = {
  maxCost: optionalNumber.describe('Hard ceiling, USD'),
  fallback: optionalFlag,
  ...inProject,
};

export const labelled = { pack: optionalText, tag: optionalText };

export const bench = {
  models: z.array(z.string()).optional(),
  council: optionalText.describe('Named bench, instead of models'),
  // A command here would let whoever steers the calling model run it.
  onComplete: z.enum(['mcp-notify']).optional(),
};

export const briefed = {
  thinking: z.enum(THINKING_LEVELS).optional(),
  summaryLength: z.enum(SUMMARY_LENGTHS).optional(),
  includeContext: optionalFlag.describe('Send this conversation too (true)'),
  coworkProcess: optionalText,
  parentSession: optionalText,
};

/** Which conversation the model is given. An id, never a path: the path could be that of any file. */
export function conversation(parentSession: string | undefined, { client }: Caller): SessionOptions {
  return { client, sessionId: parentSession && checkId(parentSession, 'parentSession') };
}
