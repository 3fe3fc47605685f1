// The files that a run writes. Results go first and statuses last, so that a reader who sees an end finds its result.

import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { Message } from '../../domain/leg/message.ts';
import type { RunStore } from '../../domain/leg/run-store.ts';
import type { FlushQueue } from '../files/flush.ts';
import { appendJsonLines } from '../files/jsonl.ts';
import { makeIgnoredDir, makePrivateDir, writeAtomic, writeJson, writePrivate } from '../files/write.ts';
import { pacer } from '../pacer.ts';
import { sessionDir, sessionStoreDir } from '../paths.ts';
import { checkStillHeld } from './claim.ts';
import { appendMessages } from './conversation.ts';
import { CONVERSATION_FILE, eventsPath } from './results.ts';
import { JOURNAL_FILE, RUN_FILE } from './run-file.ts';
import { writeFault } from './write-fault.ts';

type Writers = Omit<RunStore, 'sessionDir' | 'isWaveClosed'>;

function initialContext(messages: readonly Message[]): string {
  const textOf = (role: 'system' | 'user'): string =>
    messages.flatMap((message) => (message.role === role ? message.text : [])).join('\n\n');
  return `# System Prompt\n\n${textOf('system')}\n\n# User Message (Task)\n\n${textOf('user')}\n`;
}

/**
 * `runDir` is the directory of the council, fanout wave or solo session. What was paid for goes to `flushes`: a
 * council's journal, which has every answer, and otherwise the answers' own files.
 */
function runWriters(project: string, runDir: string, flushes: FlushQueue): Writers {
  const journalPath = join(runDir, JOURNAL_FILE);
  const dirOf = (id: string): string => sessionDir(project, id);
  const takeTurn = pacer();
  return {
    openWave(metadata, briefing) {
      const dir = dirOf(metadata.taskId);
      // Were the store deleted during the run, it must not come back without its .gitignore.
      makeIgnoredDir(sessionStoreDir(project));
      makePrivateDir(dir);
      writePrivate(join(dir, 'briefing.md'), briefing);
      writeJson(join(dir, 'metadata.json'), metadata);
    },
    closeWave(metadata, document) {
      makePrivateDir(dirOf(metadata.taskId));
      writeJson(join(dirOf(metadata.taskId), 'wave.json'), document);
      writeJson(join(dirOf(metadata.taskId), 'metadata.json'), metadata);
      if (metadata.councilRunId) return;
      // wave.json has the answer of every leg.
      flushes.clear();
      flushes.add(join(runDir, 'wave.json'), join(runDir, 'metadata.json'), runDir);
    },
    async openLeg(metadata, messages, continues) {
      await takeTurn();
      const dir = dirOf(metadata.taskId);
      const isNew = makePrivateDir(dir);
      // A leg that runs again must not show its earlier answer as this one's.
      const stale = isNew ? [] : ['summary.md', 'partial.md', ...(continues ? [] : [CONVERSATION_FILE])];
      for (const name of stale) rmSync(join(dir, name), { force: true });
      if (!continues) writePrivate(join(dir, 'initial_context.md'), initialContext(messages));
      appendMessages(dir, messages);
      writeJson(join(dir, 'metadata.json'), metadata);
    },
    appendMessage(legId, message) {
      appendMessages(dirOf(legId), [message]);
      if (dirOf(legId) === runDir) flushes.add(join(runDir, CONVERSATION_FILE));
    },
    writeProgress: (legId, progress) => writeJson(join(dirOf(legId), 'progress.json'), progress),
    closeLeg(metadata, { text, partialText }) {
      const dir = dirOf(metadata.taskId);
      if (text) writePrivate(join(dir, 'summary.md'), text);
      if (partialText) writePrivate(join(dir, 'partial.md'), partialText);
      writeJson(join(dir, 'metadata.json'), metadata);
      if (text && !metadata.councilRunId) flushes.add(join(dir, 'summary.md'), join(dir, 'metadata.json'), dir);
    },
    appendJournal(entry) {
      appendJsonLines(journalPath, [entry]);
      if (entry.kind === 'plan') flushes.add(journalPath, runDir, dirname(runDir));
      if (entry.kind === 'settled') flushes.add(journalPath);
    },
    appendEvents(events) {
      appendJsonLines(eventsPath(runDir), events);
    },
    writeRunFiles(files) {
      for (const [name, content] of Object.entries(files)) {
        if (content === null) rmSync(join(runDir, name), { force: true });
        else if (typeof content === 'string') writeAtomic(join(runDir, name), content);
        else writeJson(join(runDir, name), content);
        if (name === 'verdict.json') flushes.add(join(runDir, name));
      }
      const run = files[RUN_FILE] as CouncilRun | undefined;
      if (!run || run.status === 'running') return;
      appendJsonLines(journalPath, [{ kind: 'ended', run }]);
      flushes.add(journalPath);
    },
  };
}

/** Nothing is written once another process has taken the run over, and a refused write says how to go on. */
export function runStore(project: string, runDir: string, flushes: FlushQueue): RunStore {
  const fail = (error: unknown): never => {
    throw writeFault(error, runDir);
  };
  const guarded =
    (write: (...args: never[]) => unknown) =>
    (...args: never[]): unknown => {
      checkStillHeld(runDir);
      try {
        const result = write(...args);
        return result instanceof Promise ? result.catch(fail) : result;
      } catch (error) {
        return fail(error);
      }
    };
  const writers = Object.entries(runWriters(project, runDir, flushes)).map(([name, write]) => [name, guarded(write)]);
  return {
    ...(Object.fromEntries(writers) as Writers),
    sessionDir: (id) => sessionDir(project, id),
    isWaveClosed: (waveId) => existsSync(join(sessionDir(project, waveId), 'wave.json')),
  };
}
