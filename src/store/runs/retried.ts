import { join } from 'node:path';
import type { WaveMetadata } from '../../domain/documents/runs/metadata.ts';
import { readJsonIfPresent } from '../files/read.ts';
import { writeJson } from '../files/write.ts';
import { sessionDir } from '../paths.ts';

/** Notes on a finished wave that another repeats its failed legs. Its wave.json stays as it was. */
export function markRetried(project: string, waveId: string, retryWaveId: string): void {
  const path = join(sessionDir(project, waveId), 'metadata.json');
  const metadata = readJsonIfPresent<WaveMetadata>(path);
  if (metadata) writeJson(path, { ...metadata, retriedBy: [...(metadata.retriedBy ?? []), retryWaveId] });
}
