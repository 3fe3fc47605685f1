import { basename, isAbsolute, resolve } from 'node:path';
import { AmicusError, badArgs, messageOf, systemCodeOf } from '../../domain/errors.ts';
import { checkId, isId } from '../../domain/ids.ts';
import type { Client } from '../../domain/leg/session-choices.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { option } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { phrase } from '../../domain/phrase.ts';
import type { Route } from '../../domain/route.ts';
import { plural } from '../../domain/text/plain.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../domain/units.ts';
import { CHARS_PER_TOKEN } from '../../domain/usage.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { isDirectory, isFile } from '../../store/files/inspect.ts';
import type { SessionOptions } from '../launch/options.ts';
import { allTranscriptDirs, latestTranscriptIn, transcriptDirsOf, transcriptIn } from './transcripts/locate.ts';
import { newestRecords } from './transcripts/records.ts';
import { type ContextWindow, selectContext, transcriptEntries } from './transcripts/turns.ts';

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

export function clientOf({ client, coworkProcess }: SessionOptions): Client {
  return client ?? (coworkProcess ? 'cowork' : 'code-local');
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

/** The transcript, and how it was chosen. */
function findTranscript(options: SessionOptions, project: string): { path: string; how: string } | undefined {
  const given = givenDirectory(options);
  const directories = given ? [given] : transcriptDirsOf(project);
  const byId = (id: string): string | undefined =>
    transcriptIn(directories, id) ?? (given ? undefined : transcriptIn(allTranscriptDirs(), id));
  const { sessionId = 'current' } = options;
  if (sessionId !== 'current') {
    const isPath = isAbsolute(sessionId) && isFile(sessionId);
    const path = isPath ? sessionId : byId(checkId(basename(sessionId, '.jsonl'), 'session id'));
    if (path) return { path, how: 'as asked' };
    const message = `There is no transcript of the conversation ${sessionId} in ${directories[0] ?? 'this project'}.`;
    throw new AmicusError(
      'BAD_SESSION',
      message,
      phrase`Check the id, leave it out for the current one, or pass ${option('includeContext', false)}.`,
    );
  }
  if (clientOf(options) === 'cowork' && !given) return undefined;
  const hostId = process.env.CLAUDE_CODE_SESSION_ID ?? '';
  const named = isId(hostId) && byId(hostId);
  if (named) return { path: named, how: 'named by the host' };
  const latest = latestTranscriptIn(directories);
  return latest ? { path: latest, how: 'the latest modified' } : undefined;
}

/** The calling conversation, or nothing where there is none. A notice says which it is, since it leaves the machine. */
export function callerContext(options: SessionOptions, project: string, notices: string[]): string {
  const window = contextWindow(options);
  if (options.includeContext === false) return '';
  try {
    const transcript = findTranscript(options, project);
    if (!transcript) return '';
    const { text, turns, cut } = selectContext(transcriptEntries(newestRecords(transcript.path)), window);
    const size = `${plural(turns, 'turn')}, about ${plural(Math.ceil(text.length / CHARS_PER_TOKEN), 'token')}`;
    const taken = text ? `${size}${cut ? ', cut to fit' : ''}` : 'nothing in the window';
    notices.push(`Context from conversation ${basename(transcript.path, '.jsonl')} (${transcript.how}): ${taken}.`);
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
