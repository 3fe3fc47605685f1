import type { Config } from '../../../domain/config/config.ts';
import { FEWEST_SEATS } from '../../../domain/council/seats.ts';
import { AmicusError, badArgs } from '../../../domain/errors.ts';
import { ownEntry } from '../../../domain/json.ts';
import { option } from '../../../domain/options/options.ts';
import { phrase } from '../../../domain/phrase.ts';
import type { Route } from '../../../domain/route.ts';
import { nearestNames } from '../../../domain/text/nearest.ts';
import { BUILTIN_BENCH_NAMES, FIXED_BENCHES, FREE_BENCH, freeBench } from '../builtin-benches.ts';
import type { Router } from './router.ts';

export interface ResolvedBench {
  members: string[];
  dropped: { member: string; reason: string }[];
}

export type Tried =
  { member: string; route: Route; error?: never } | { member: string; route?: never; error: AmicusError };

/** A saved bench shadows the built-in of its name. */
export async function benchMembers(name: string, config: Config): Promise<string[]> {
  const members = ownEntry(config.councils, name) ?? ownEntry(FIXED_BENCHES, name);
  if (members) return members;
  if (name === FREE_BENCH) return freeBench((await (await import('../catalog/refresh.ts')).currentCatalog()).models);
  const names = [...new Set([...Object.keys(config.councils ?? {}), ...BUILTIN_BENCH_NAMES])];
  const [nearest] = nearestNames(name, names);
  throw badArgs(
    `There is no council "${name}".`,
    nearest ? `Did you mean ${nearest}?` : `Choose one of: ${names.join(', ')}.`,
  );
}

export function tryRoutes(members: readonly string[], router: Router): Promise<Tried[]> {
  return Promise.all(
    members.map(async (member) => {
      try {
        return { member, route: await router.route(member) };
      } catch (error) {
        if (error instanceof AmicusError) return { member, error };
        throw error;
      }
    }),
  );
}

/** Drops the members that cannot be routed, and refuses a bench with fewer than two left. */
export async function resolveBench(name: string, router: Router, config: Config): Promise<ResolvedBench> {
  const tried = await tryRoutes(await benchMembers(name, config), router);
  const members = tried.flatMap(({ member, route }) => (route ? member : []));
  const dropped = tried.flatMap(({ member, error }) => (error ? { member, reason: error.message } : []));
  if (members.length >= FEWEST_SEATS) return { members, dropped };
  const firstError = tried.find(({ error }) => error)?.error;
  const cause = `The council "${name}" has ${members.length} usable of the ${FEWEST_SEATS} members that it needs.`;
  throw new AmicusError(
    firstError?.code === 'MISSING_KEY' ? 'MISSING_KEY' : 'BAD_ARGS',
    [cause, ...new Set(dropped.map(({ reason }) => reason))].join(' '),
    firstError?.wording.hint ?? phrase`See amicus council show ${name}, or name the members with ${option('models')}.`,
  );
}
