import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFile } from '../../store/files/inspect.ts';
import { makeDir } from '../../store/files/write.ts';
import { readPackageFile } from '../../store/install.ts';
import { SAMPLE_PATH } from './briefing.ts';

/** Makes the sample a small project in `directory`, unless it is there already. */
export function writeSample(directory: string): void {
  const file = join(directory, SAMPLE_PATH);
  if (isFile(file)) return;
  makeDir(dirname(file));
  writeFileSync(file, readPackageFile(SAMPLE_PATH));
  writeFileSync(join(dirname(file), 'package.json'), '{ "type": "module" }\n');
}
