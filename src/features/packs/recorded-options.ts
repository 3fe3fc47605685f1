// A run records the options that a pack can hold, so that `pack save --from-run` can keep them all.

import { join } from 'node:path';
import { messageOf } from '../../domain/errors.ts';
import { fieldsOf } from '../../domain/json.ts';
import type { AnyOptions } from '../../domain/options/options.ts';
import { toPackOptions } from '../../domain/options/pack-options.ts';
import { readJsonIfPresent } from '../../store/files/read.ts';
import { writeJson } from '../../store/files/write.ts';
import { log } from '../../store/log.ts';
import { OPTIONS_FILE } from '../../store/runs/council-files.ts';

/** The run does not need this file, so a failure to write it does not stop the run. */
export function recordOptions(runDir: string, options: AnyOptions): void {
  try {
    writeJson(join(runDir, OPTIONS_FILE), toPackOptions(options));
  } catch (error) {
    log('warn', `The run's options were not saved: ${messageOf(error)}`);
  }
}

/** Empty for a run that recorded none. */
export function recordedOptions(runDir: string): Record<string, unknown> {
  return fieldsOf(readJsonIfPresent(join(runDir, OPTIONS_FILE)));
}
