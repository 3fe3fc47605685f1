import { existsSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTextIfPresent } from '../../store/files/read.ts';
import { makeDir, writeAtomic } from '../../store/files/write.ts';
import { packagePath } from '../../store/install.ts';

const USERS_FILE = 'MODEL-NOTES.md';
const SET_ASIDE = '.before-amicus';

export interface SkillFile {
  path: string;
  shipped: string;
  /** `kept` is the user's own notes; `foreign` is another skill that has the same name. */
  state: 'current' | 'outdated' | 'missing' | 'kept' | 'foreign';
}

function stateOf(file: string, installed: string | undefined, shipped: string): SkillFile['state'] {
  if (installed === undefined) return 'missing';
  if (installed === shipped) return 'current';
  if (file === USERS_FILE) return 'kept';
  return /amicus/i.test(installed) ? 'outdated' : 'foreign';
}

/** Each file of the shipped skills, beside what is in its place under `skillsDir`. */
export function skillFiles(skillsDir: string): SkillFile[] {
  return readdirSync(packagePath('skills')).flatMap((skill) =>
    readdirSync(packagePath('skills', skill)).map((file) => {
      const path = join(skillsDir, skill, file);
      const shipped = readTextIfPresent(packagePath('skills', skill, file)) ?? '';
      return { path, shipped, state: stateOf(file, readTextIfPresent(path), shipped) };
    }),
  );
}

export function needsInstall({ state }: SkillFile): boolean {
  return state !== 'current' && state !== 'kept';
}

export function isInstalled({ state }: SkillFile): boolean {
  return state === 'current' || state === 'outdated';
}

export function setAsidePath({ path }: SkillFile): string {
  return path + SET_ASIDE;
}

export function installSkillFile(file: SkillFile): void {
  makeDir(dirname(file.path));
  if (file.state === 'foreign') renameSync(file.path, setAsidePath(file));
  writeAtomic(file.path, file.shipped, 0o644);
}

export function removeSkillFile(file: SkillFile): void {
  rmSync(file.path);
  if (existsSync(setAsidePath(file))) renameSync(setAsidePath(file), file.path);
  if (readdirSync(dirname(file.path)).length === 0) rmdirSync(dirname(file.path));
}
