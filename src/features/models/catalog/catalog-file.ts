import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelCatalog } from '../../../domain/documents/setup/model-catalog.ts';
import { messageOf, systemCodeOf } from '../../../domain/errors.ts';
import { makePrivateDir, writeAtomic } from '../../../store/files/write.ts';
import { log } from '../../../store/log.ts';
import { configDir } from '../../../store/paths.ts';

export interface Catalog
  extends Pick<ModelCatalog, 'fetchedAt' | 'models' | 'lastRefreshAttempt' | 'lastRefreshError'> {
  /** The providers that the last refresh asked. amicus 4.x does not record them. */
  providers?: string[];
}

const NO_CATALOG: Catalog = { fetchedAt: null, models: [], lastRefreshAttempt: null, lastRefreshError: null };

function catalogPath(): string {
  return join(configDir(), 'model-catalog.json');
}

/** It is only a cache: a damaged one is empty, with the damage as its last error, and the next refresh replaces it. */
export function readCatalog(): Catalog {
  try {
    const stored: Catalog = JSON.parse(readFileSync(catalogPath(), 'utf8'));
    const models = stored.models.filter((model) => typeof model?.id === 'string');
    const fetchedAt = typeof stored.fetchedAt === 'number' ? stored.fetchedAt : null;
    const providers = Array.isArray(stored.providers) ? stored.providers : undefined;
    return { ...NO_CATALOG, ...stored, models, fetchedAt, providers };
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return NO_CATALOG;
    return { ...NO_CATALOG, lastRefreshError: `${catalogPath()} is damaged` };
  }
}

/** A run goes on where the cache cannot be written. */
export function writeCatalog(catalog: Catalog): void {
  try {
    makePrivateDir(configDir());
    writeAtomic(catalogPath(), `${JSON.stringify({ schemaVersion: 2, ...catalog })}\n`);
  } catch (error) {
    log('warn', `The model catalog could not be saved: ${messageOf(error)}`);
  }
}
