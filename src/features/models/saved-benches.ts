import { FEWEST_SEATS } from '../../domain/council/seats.ts';
import type { BenchList, BenchSaved, BenchShown } from '../../domain/documents/setup/benches.ts';
import { badArgs } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { ownEntry } from '../../domain/json.ts';
import { loadConfig, updateConfig } from '../../store/config/config.ts';
import { standingOf } from './audit.ts';
import { BUILTIN_BENCH_NAMES, FIXED_BENCHES } from './builtin-benches.ts';
import { readCatalog } from './catalog/catalog-file.ts';
import { benchMembers, tryRoutes } from './routing/bench.ts';
import { createRouter } from './routing/router.ts';
import { targetOf } from './routing/target.ts';

/** Needs no key and no network: a member has only to be a known alias or an id. */
export async function saveBench(name: string, models: readonly string[]): Promise<BenchSaved> {
  checkId(name, 'council name');
  if (models.length < FEWEST_SEATS) {
    throw badArgs(`A council needs ${FEWEST_SEATS} or more models.`, 'Name them as in --models gemini,gpt,claude.');
  }
  return updateConfig((config) => {
    for (const model of models) targetOf(model, config);
    const overwritten = ownEntry(config.councils, name) !== undefined;
    config.councils = { ...config.councils, [name]: [...models] };
    return { schemaVersion: 2, type: 'council-save', ok: true, name, models: [...models], overwritten };
  });
}

export function listBenches(): BenchList {
  const config = loadConfig();
  const saved = Object.entries(config.councils ?? {}).map(([name, members]) => ({ name, builtin: false, members }));
  const builtin = BUILTIN_BENCH_NAMES.map((name) => ({
    name,
    builtin: true,
    members: FIXED_BENCHES[name],
    shadowed: ownEntry(config.councils, name) && true,
  }));
  return { schemaVersion: 2, type: 'council-list', default: config.council ?? null, councils: [...saved, ...builtin] };
}

export async function showBench(name: string): Promise<BenchShown> {
  const config = loadConfig();
  const members = await benchMembers(name, config);
  const tried = await tryRoutes(members, createRouter({ config }));
  // With no key the router never gets as far as the catalog.
  const known = { config, keyed: [], models: readCatalog().models };
  const problems = tried.flatMap(({ member, error }) => {
    if (error?.code !== 'MISSING_KEY') return error ? { member, reason: error.message, dropped: true } : [];
    const { stale, model } = standingOf(member, known);
    return { member, reason: stale ? `${model} is not in the catalog.` : error.message, dropped: stale };
  });
  const having = (wanted: boolean): BenchShown['dropped'] =>
    problems.filter(({ dropped }) => dropped === wanted).map(({ member, reason }) => ({ member, reason }));
  const dropped = having(true);
  return {
    schemaVersion: 2,
    type: 'council-show',
    name,
    builtin: ownEntry(config.councils, name) === undefined,
    members,
    resolved: members.filter((member) => !dropped.some((lost) => lost.member === member)),
    dropped,
    unkeyed: having(false),
    routes: Object.fromEntries(tried.flatMap(({ member, route }) => (route ? [[member, route.model]] : []))),
  };
}
