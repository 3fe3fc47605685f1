// Which conversation is the caller's.
import { basename, isAbsolute } from 'node:path';
import { AmicusError } from '../../../domain/errors.ts';
import { checkId, isId } from '../../../domain/ids.ts';
import type { Client } from '../../../domain/leg/session-choices.ts';
import { option } from '../../../domain/options/options.ts';
import { phrase } from '../../../domain/phrase.ts';
import { isFile } from '../../../store/files/inspect.ts';
import { claudeEntries } from './claude.ts';
import { allTranscriptDirs, latestTranscriptIn, transcriptDirsOf, transcriptIn } from './claude-files.ts';
import { codexEntries, codexRollout, isCodexRollout, latestCodexRollout } from './codex.ts';
import { newestFirst } from './files.ts';
import { geminiChat, geminiEntries, isGeminiChat, latestGeminiChat } from './gemini.ts';
import type { ContextEntry } from './turns.ts';

export interface Search {
  project: string;
  /** Where the user says that the transcripts are. */
  directory?: string;
}

export interface Conversation {
  path: string;
  /** How it was chosen. */
  how: string;
}

interface Host {
  name: string;
  byId(id: string, search: Search): string | undefined;
  latest(search: Search): string | undefined;
  /** The conversation that the host names in the environment of its commands. */
  named?(search: Search): Conversation | 'missing' | undefined;
}

const NAMED = 'named by the host';

const CLAUDE: Host = {
  name: 'Claude Code',
  byId: (id, { project, directory }) =>
    directory
      ? transcriptIn([directory], id)
      : (transcriptIn(transcriptDirsOf(project), id) ?? transcriptIn(allTranscriptDirs(), id)),
  latest: ({ project, directory }) => latestTranscriptIn(directory ? [directory] : transcriptDirsOf(project)),
  named(search) {
    const id = process.env.CLAUDE_CODE_SESSION_ID ?? '';
    const path = isId(id) && CLAUDE.byId(id, search);
    return path ? { path, how: NAMED } : undefined;
  },
};

const CODEX: Host = {
  name: 'Codex',
  byId: (id, { directory }) => codexRollout(id, directory),
  latest: ({ project, directory }) => latestCodexRollout(project, directory),
  named({ directory }) {
    const id = process.env.CODEX_THREAD_ID;
    const path = id && codexRollout(id, directory);
    // Codex's id is never stale, so a thread with no file is one that it does not record.
    return path ? { path, how: NAMED } : id ? 'missing' : undefined;
  },
};

const GEMINI: Host = {
  name: 'Gemini CLI',
  byId: (id, { project, directory }) => geminiChat(id, project, directory),
  latest: ({ project, directory }) => latestGeminiChat(project, directory),
};

const HOSTS: Partial<Record<Client, Host>> = { 'code-local': CLAUDE, 'code-web': CLAUDE, codex: CODEX, gemini: GEMINI };

/** What hosts set for the commands that they run. `cowork` stands for any host whose conversation cannot be read. */
const HOST_VARIABLES: [Client, string[]][] = [
  ['codex', ['CODEX_THREAD_ID', 'CODEX_SANDBOX']],
  ['gemini', ['GEMINI_CLI']],
  ['code-local', ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID']],
  ['cowork', ['CURSOR_AGENT', 'OPENCODE']],
];

/** The hosts that this process runs under: more than one when one agent was started by another. */
export function surroundingClients(): Client[] {
  return HOST_VARIABLES.flatMap(([client, names]) => (names.some((name) => process.env[name]) ? client : []));
}

/** An id or a path that the user gave, which may be any host's. */
export function askedConversation(sessionId: string, search: Search): Conversation {
  const byId = (id: string): string | undefined =>
    CLAUDE.byId(id, search) ?? CODEX.byId(id, search) ?? GEMINI.byId(id, search);
  const isPath = isAbsolute(sessionId) && isFile(sessionId);
  const path = isPath ? sessionId : byId(checkId(basename(sessionId, '.jsonl'), 'session id'));
  if (path) return { path, how: 'as asked' };
  throw new AmicusError(
    'BAD_SESSION',
    `There is no transcript of the conversation ${sessionId} in ${search.directory ?? 'this project'}.`,
    phrase`Check the id, leave it out for the current one, or pass ${option('includeContext', false)}.`,
  );
}

/** The conversation, or why there is none. One host's is never taken in place of another's. */
export function currentConversation(clients: readonly Client[], search: Search): Conversation | string {
  const found: Conversation[] = [];
  for (const client of clients) {
    const host = HOSTS[client] ?? (search.directory ? CLAUDE : undefined);
    if (!host) return "amicus cannot read this host's conversation";
    const named = host.named?.(search);
    const latest = named ? undefined : host.latest(search);
    const conversation = latest ? { path: latest, how: 'the latest modified' } : named;
    if (typeof conversation !== 'object') return `no ${host.name} conversation was found for this project`;
    found.push(conversation);
  }
  // Of hosts that run inside one another, the caller is the one that has just recorded its call.
  const [newest] = newestFirst(found.map(({ path }) => path));
  return found.find(({ path }) => path === newest) ?? 'the conversation has gone';
}

/** What was said, newest first. */
export function entriesOf({ path }: Conversation): Iterable<ContextEntry> {
  if (isCodexRollout(path)) return codexEntries(path);
  return isGeminiChat(path) ? geminiEntries(path) : claudeEntries(path);
}
