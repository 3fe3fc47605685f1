import type { Config } from '../../domain/config/config.ts';
import type { AliasAudit } from '../../domain/documents/setup/alias-audit.ts';
import type { CatalogModel } from '../../domain/documents/setup/model-catalog.ts';
import { AmicusError } from '../../domain/errors.ts';
import { ownEntry } from '../../domain/json.ts';
import type { HostedProvider } from '../../domain/models/descriptors.ts';
import { isHosted } from '../../domain/models/descriptors.ts';
import { AGENT_PREFIX } from '../../domain/models/providers.ts';
import { BUILTIN_ALIASES, type Family, familyOf, pinnedId } from './families.ts';
import { chooseProvider } from './routing/gateway.ts';
import { lookUp, nearestIds } from './routing/lookup.ts';
import { type HostedTarget, hostedTarget, targetOf } from './routing/target.ts';

/** What is known without asking any server. */
export interface Known {
  config: Config;
  keyed: readonly HostedProvider[];
  models: readonly CatalogModel[];
}

export interface Standing {
  /** The id that the name stands for. */
  model: string;
  /** The name is unknown, or its model is not listed. */
  stale: boolean;
  /** There is a key for it, or it needs none. */
  keyed: boolean;
  hosted?: { target: HostedTarget; provider: HostedProvider };
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof AmicusError) return undefined;
    throw error;
  }
}

/** Where a name would be routed. With no key for it, OpenRouter's public list is what it is held against. */
export function standingOf(name: string, { config, keyed, models }: Known): Standing {
  const target = attempt(() => targetOf(name, config));
  if (!target) return { model: ownEntry(config.aliases, name) ?? name, stale: true, keyed: true };
  if (target.kind !== 'hosted') {
    const parts = [target.kind === 'agent' ? AGENT_PREFIX : '', target.id, target.name];
    return { model: parts.filter(Boolean).join('/'), stale: false, keyed: true };
  }
  const hasKey = (provider: HostedProvider): boolean => keyed.includes(provider);
  const policy = { gateway: 'auto', prefer: config.routing?.prefer ?? 'direct', hasKey } as const;
  const chosen = attempt(() => chooseProvider(name, target, policy));
  const provider = chosen ?? 'openrouter';
  const { id, missing } = lookUp(target, provider, models);
  return { model: id, stale: missing, keyed: chosen !== undefined, hosted: { target, provider } };
}

function newestOfFamily({ hosted }: Standing, models: readonly CatalogModel[]): string | undefined {
  const family = hosted && familyOf(hosted.target.vendor, hosted.target.name);
  return family && lookUp({ ...hosted.target, family }, hosted.provider, models).entry?.id;
}

/** Every model name in the config, with the key that holds it. */
export function namesInUse({ aliases = {}, councils = {}, ...config }: Config): Map<string, string> {
  const uses: (readonly [name: string | undefined, source: string])[] = [
    ...Object.entries(councils).flatMap(([bench, members]) =>
      members.map((name) => [name, `councils.${bench}`] as const),
    ),
    [config.chair, 'chair'],
    [config.default, 'default'],
    ...Object.keys(aliases).map((name) => [name, 'user-config'] as const),
  ];
  return new Map(uses.flatMap(([name, source]) => (name === undefined ? [] : [[name, source] as const])));
}

export function staleNames(known: Known): AliasAudit['stale'] {
  return [...namesInUse(known.config)].flatMap(([alias, source]) => {
    const standing = standingOf(alias, known);
    if (!standing.stale) return [];
    const near = standing.hosted ? nearestIds(standing.model, known.models) : [];
    const suggestions = [...new Set([newestOfFamily(standing, known.models) ?? [], near].flat())];
    const stored = source === 'user-config' ? known.config.aliases?.[alias] : undefined;
    return { alias, model: stored ?? standing.model, source, suggestions };
  });
}

export function driftedAliases(known: Known): AliasAudit['drifted'] {
  return Object.entries(known.config.aliases ?? {}).flatMap(([alias, stored]) => {
    const standing = standingOf(alias, known);
    const current = standing.stale ? undefined : newestOfFamily(standing, known.models);
    return current && !standing.model.startsWith(current) ? { alias, stored, current } : [];
  });
}

export function builtinFindings(models: readonly CatalogModel[]): AliasAudit['gatewayFindings'] {
  return Object.entries<Family>(BUILTIN_ALIASES).flatMap(([alias, family]) => {
    const pinned = hostedTarget(pinnedId(family));
    const direct = !family.openRouterOnly && isHosted(family.vendor) ? [family.vendor] : [];
    return [...direct, 'openrouter' as const].flatMap((provider) => {
      const { id, missing } = lookUp(pinned, provider, models);
      const current = lookUp({ ...pinned, family }, provider, models).entry?.id ?? null;
      const gateway = provider === 'openrouter' ? provider : ('direct' as const);
      return missing ? [{ alias, gateway, model: id, current }] : [];
    });
  });
}
