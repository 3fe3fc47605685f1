import { basename, resolve } from 'node:path';
import { AmicusError, badArgs, messageOf, systemCodeOf } from '../../domain/errors.ts';
import type { Client } from '../../domain/leg/session-choices.ts';
import { option } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { phrase } from '../../domain/phrase.ts';
import type { Route } from '../../domain/route.ts';
import { plural } from '../../domain/text/plain.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../domain/units.ts';
import { CHARS_PER_TOKEN } from '../../domain/usage.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { isDirectory } from '../../store/files/inspect.ts';
import type { SessionOptions } from '../launch/options.ts';
import {
  askedConversation,
  type Conversation,
  currentConversation,
  entriesOf,
  surroundingClients,
} from './transcripts/find-conversation.ts';
import { type ContextWindow, selectContext } from './transcripts/turns.ts';

const UNIT_MS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

function ageMs(typed: string): number {
  const [, count, unit = ''] = /^(\d+) ?([mhd])$/.exec(typed.trim().toLowerCase()) ?? [];
  const milliseconds = Number(count) * (UNIT_MS[unit] ?? 0);
  if (milliseconds > 0) return milliseconds;
  throw badArgs(
    phrase`${option('contextSince')} "${typed}" is not an age.`,
    'Write minutes, hours or days, as in 30m, 2h or 1d.',
  );
}

export function contextWindow({ contextTurns, contextSince, contextMaxTokens }: SessionOptions): ContextWindow {
  return {
    turns: contextTurns ?? OPTIONS.contextTurns.default,
    sinceMs: contextSince === undefined ? undefined : Date.now() - ageMs(contextSince),
    maxTokens: contextMaxTokens ?? OPTIONS.contextMaxTokens.default,
  };
}

/** Who may be calling. From a plain shell it is taken to be Claude Code. */
function clientsOf({ client, coworkProcess }: SessionOptions): [Client, ...Client[]] {
  if (client || coworkProcess) return [client ?? 'cowork'];
  const [first = 'code-local', ...others] = surroundingClients();
  return [first, ...others];
}

export function clientOf(options: SessionOptions): Client {
  return clientsOf(options)[0];
}

function givenDirectory(options: SessionOptions): string | undefined {
  const hint = phrase`Name the directory that holds the transcripts, or pass ${option('includeContext', false)}.`;
  if (!options.sessionDir) {
    if (options.client === 'code-web')
      throw badArgs(phrase`${option('client', 'code-web')} needs ${option('sessionDir')}.`, hint);
    return undefined;
  }
  const directory = resolve(options.sessionDir);
  if (isDirectory(directory)) return directory;
  throw badArgs(phrase`${option('sessionDir')} ${directory} is not a directory.`, hint);
}

/** The conversation, or why there is none. */
function findConversation(options: SessionOptions, project: string): Conversation | string {
  const { sessionId = 'current' } = options;
  const search = { project, directory: givenDirectory(options) };
  return sessionId === 'current'
    ? currentConversation(clientsOf(options), search)
    : askedConversation(sessionId, search);
}

/** The calling conversation, or nothing where there is none. A notice says which it is, since it leaves the machine. */
export async function callerContext(options: SessionOptions, project: string, notices: string[]): Promise<string> {
  const window = contextWindow(options);
  if (options.includeContext === false) return '';
  try {
    const transcript = findConversation(options, project);
    if (typeof transcript === 'string') {
      // Someone at a plain shell has no conversation to miss.
      const hasHost = options.client || options.coworkProcess || surroundingClients().length > 0;
      if (hasHost) notices.push(`No context: ${transcript}, so the model gets only the prompt.`);
      return '';
    }
    const { text, turns, cut } = selectContext(entriesOf(transcript), window);
    const size = `${plural(turns, 'turn')}, about ${plural(Math.ceil(text.length / CHARS_PER_TOKEN), 'token')}`;
    const taken = text ? `${size}${cut ? ', cut to fit' : ''}` : 'nothing in the window';
    notices.push(`Context from conversation ${basename(transcript.path, '.jsonl')} (${transcript.how}): ${taken}.`);
    // Its rules are slow to load, and most launches have no conversation.
    const { maskSecrets } = await import('../../domain/mask-secrets.ts');
    return maskSecrets(text, knownSecrets());
  } catch (error) {
    if (!systemCodeOf(error) || error instanceof AmicusError) throw error;
    notices.push(`No context: the transcript cannot be read (${messageOf(error)}).`);
    return '';
  }
}

/** Unless the user sets a budget, context takes at most half of what the smallest of the models can hold. */
export function fittedTo<Options extends SessionOptions>(routes: readonly Route[], options: Options): Options {
  const halves = routes.map(({ contextTokens }) => Math.ceil((contextTokens ?? Number.POSITIVE_INFINITY) / 2));
  return {
    ...options,
    contextMaxTokens: options.contextMaxTokens ?? Math.min(OPTIONS.contextMaxTokens.default, ...halves),
  };
}
