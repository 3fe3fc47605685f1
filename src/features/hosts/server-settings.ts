import { loadConfig } from '../../store/config/config.ts';
import { setting } from '../../store/settings.ts';
import { BUILTIN_ALIASES, pinnedId } from '../models/families.ts';

export function maxLiveLaunches(): number {
  return setting('MAX_SESSIONS');
}

export function opensWorkspaceByDefault(): boolean {
  return loadConfig().workspace?.autoOpen !== false;
}

/** The built-in aliases as they stand with no catalog, under the user's own. */
export function aliasTargets(): Record<string, string> {
  const builtin = Object.entries(BUILTIN_ALIASES).map(([name, family]) => [name, pinnedId(family)]);
  return { ...Object.fromEntries(builtin), ...loadConfig().aliases };
}

export function savedBenches(): Record<string, string[]> {
  return loadConfig().councils ?? {};
}
