import { join } from 'node:path';
import type { WaveMetadata } from '../../domain/documents/runs/metadata.ts';
import { readJsonIfPresent } from '../../store/files/read.ts';
import { writeJson } from '../../store/files/write.ts';
import { sessionDir } from '../../store/paths.ts';

/** Notes on a finished wave that another repeats its failed legs. Its wave.json stays as it was. */
export function markRetried(project: string, waveId: string, retryWaveId: string): void {
  const path = join(sessionDir(project, waveId), 'metadata.json');
  const metadata = readJsonIfPresent<WaveMetadata>(path);
  if (metadata) writeJson(path, { ...metadata, retriedBy: [...(metadata.retriedBy ?? []), retryWaveId] });
}
