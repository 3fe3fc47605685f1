import type { JournalEntry } from '../documents/council/journal.ts';
import type { RunEvent } from '../documents/runs/event.ts';
import type { Progress, SessionMetadata, WaveMetadata } from '../documents/runs/metadata.ts';
import type { WaveDocument } from '../documents/runs/wave.ts';
import type { RunFiles } from '../wave/stage.ts';
import type { Message } from './message.ts';
import type { LegResult } from './result.ts';

/** The files of one run. Each method throws when the disk refuses. */
export interface RunStore {
  sessionDir(id: string): string;
  openWave(metadata: WaveMetadata, briefing: string): void;
  closeWave(metadata: WaveMetadata, document: WaveDocument): void;
  isWaveClosed(waveId: string): boolean;
  /** With `continues`, the messages follow those that the session already has. */
  openLeg(metadata: SessionMetadata, messages: readonly Message[], continues: boolean): Promise<void>;
  appendMessage(legId: string, message: Message): void;
  writeProgress(legId: string, progress: Progress): void;
  closeLeg(metadata: SessionMetadata, result: LegResult): void;
  appendJournal(entry: JournalEntry): void;
  appendEvents(events: readonly RunEvent[]): void;
  writeRunFiles(files: RunFiles): void;
}
