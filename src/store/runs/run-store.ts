// The files that a run writes. Results go first and statuses last, so that a reader who sees an end finds its result.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Message } from '../../domain/leg/message.ts';
import type { RunStore } from '../../domain/leg/run-store.ts';
import { appendJsonLines } from '../files/jsonl.ts';
import { makePrivateDir, writeAtomic, writeJson, writePrivate } from '../files/write.ts';
import { pacer } from '../pacer.ts';
import { sessionDir } from '../paths.ts';
import { appendMessages } from './conversation.ts';
import { JOURNAL_FILE } from './council-files.ts';
import { CONVERSATION_FILE, eventsPath } from './results.ts';

function initialContext(messages: readonly Message[]): string {
  const textOf = (role: 'system' | 'user'): string =>
    messages.flatMap((message) => (message.role === role ? message.text : [])).join('\n\n');
  return `# System Prompt\n\n${textOf('system')}\n\n# User Message (Task)\n\n${textOf('user')}\n`;
}

/** `runDir` is the directory of the council, fanout wave or solo session. */
export function runStore(project: string, runDir: string): RunStore {
  const dirOf = (id: string): string => sessionDir(project, id);
  const takeTurn = pacer();
  return {
    sessionDir: dirOf,
    openWave(metadata, briefing) {
      const dir = dirOf(metadata.taskId);
      makePrivateDir(dir);
      writePrivate(join(dir, 'briefing.md'), briefing);
      writeJson(join(dir, 'metadata.json'), metadata);
    },
    closeWave(metadata, document) {
      makePrivateDir(dirOf(metadata.taskId));
      writeJson(join(dirOf(metadata.taskId), 'wave.json'), document);
      writeJson(join(dirOf(metadata.taskId), 'metadata.json'), metadata);
    },
    isWaveClosed: (waveId) => existsSync(join(dirOf(waveId), 'wave.json')),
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
    appendMessage: (legId, message) => appendMessages(dirOf(legId), [message]),
    writeProgress: (legId, progress) => writeJson(join(dirOf(legId), 'progress.json'), progress),
    closeLeg(metadata, { text, partialText }) {
      const dir = dirOf(metadata.taskId);
      if (text) writePrivate(join(dir, 'summary.md'), text);
      if (partialText) writePrivate(join(dir, 'partial.md'), partialText);
      writeJson(join(dir, 'metadata.json'), metadata);
    },
    appendJournal: (entry) => appendJsonLines(join(runDir, JOURNAL_FILE), [entry]),
    appendEvents: (events) => appendJsonLines(eventsPath(runDir), events),
    writeRunFiles(files) {
      for (const [name, content] of Object.entries(files)) {
        if (typeof content === 'string') writeAtomic(join(runDir, name), content);
        else writeJson(join(runDir, name), content);
      }
    },
  };
}
