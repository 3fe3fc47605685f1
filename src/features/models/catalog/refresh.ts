import type { HostedProvider } from '../../../domain/models/descriptors.ts';
import { HOSTED } from '../../../domain/models/descriptors.ts';
import { DAY_MS, MINUTE_MS } from '../../../domain/units.ts';
import { keyedProviders } from '../../../store/config/credentials.ts';
import { type Catalog, readCatalog, writeCatalog } from './catalog-file.ts';
import { type Listing, listHosted } from './sources.ts';

const CATALOG_LIFE_MS = DAY_MS;
/** Between attempts, so that a network that is down does not slow every launch. */
const PAUSE_MS = 10 * MINUTE_MS;
const LAUNCH_WAIT_MS = 2000;

function catalogProviders(): HostedProvider[] {
  return [...new Set<HostedProvider>(['openrouter', ...keyedProviders()])];
}

/** Also true of a time in the future, which a clock that was put back leaves behind. */
function isOlderThan(timeMs: number | null, ageMs: number): boolean {
  return timeMs === null || Math.abs(Date.now() - timeMs) > ageMs;
}

export function mayRefreshAgain(catalog: Catalog): boolean {
  return isOlderThan(catalog.lastRefreshAttempt ?? catalog.fetchedAt, PAUSE_MS);
}

function hasNewKey({ providers }: Catalog): boolean {
  return providers !== undefined && catalogProviders().some((provider) => !providers.includes(provider));
}

function isDue(catalog: Catalog): boolean {
  if (hasNewKey(catalog)) return true;
  return (
    mayRefreshAgain(catalog) && (catalog.lastRefreshError !== null || isOlderThan(catalog.fetchedAt, CATALOG_LIFE_MS))
  );
}

/** A provider that failed, or listed nothing, keeps the models that it had. */
function merge(cached: Catalog, listings: ReadonlyMap<HostedProvider, Listing>): Catalog {
  const fresh = [...listings].flatMap(([provider, { models }]) => (models?.length ? [{ provider, models }] : []));
  const kept = cached.models.filter(({ id }) => !fresh.some(({ provider }) => id.startsWith(`${provider}/`)));
  const problems = [...listings].flatMap(([provider, listing]) =>
    listing.models?.length
      ? []
      : `${HOSTED[provider].name}: ${listing.models ? 'it listed no models' : listing.problem}`,
  );
  return {
    fetchedAt: fresh.length > 0 ? Date.now() : cached.fetchedAt,
    lastRefreshAttempt: Date.now(),
    lastRefreshError: problems.join('; ') || null,
    providers: [...listings.keys()],
    models: [...fresh.flatMap(({ models }) => models), ...kept],
  };
}

/** Past `waitMs` it gives what has come so far, and the rest is saved if it comes while this process lives. */
async function refreshCatalog(cached: Catalog, waitMs?: number): Promise<Catalog> {
  const late: Listing = { models: null, status: null, problem: 'its list was slow to come' };
  const listings = new Map(catalogProviders().map((provider): [HostedProvider, Listing] => [provider, late]));
  const save = (): Catalog => {
    const catalog = merge(cached, listings);
    writeCatalog(catalog);
    return catalog;
  };
  const complete = Promise.all(
    [...listings.keys()].map(async (provider) =>
      listings.set(provider, await listHosted(provider, waitMs === undefined ? undefined : LAUNCH_WAIT_MS)),
    ),
  ).then(save);
  if (waitMs === undefined) return complete;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(save()), waitMs);
    complete.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function refreshForLaunch(cached: Catalog): Promise<Catalog> {
  return refreshCatalog(cached, LAUNCH_WAIT_MS);
}

/** The cache, refreshed first when that is due. It waits briefly, and not at all for a network that lately failed. */
export async function currentCatalog(): Promise<Catalog> {
  const cached = readCatalog();
  if (!isDue(cached)) return cached;
  const latelyFailed = cached.lastRefreshError !== null && !isOlderThan(cached.lastRefreshAttempt, CATALOG_LIFE_MS);
  if (!latelyFailed || cached.models.length === 0 || hasNewKey(cached)) return refreshForLaunch(cached);
  await refreshCatalog(cached, 0);
  return cached;
}

/** As `currentCatalog`, for a command that needs the list more than it needs to be quick. */
export async function patientCatalog(refresh = false): Promise<Catalog> {
  const cached = readCatalog();
  return refresh || isDue(cached) || cached.models.length === 0 ? refreshCatalog(cached) : cached;
}
