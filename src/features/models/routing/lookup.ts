import type { CatalogModel } from '../../../domain/documents/setup/model-catalog.ts';
import type { HostedProvider } from '../../../domain/models/descriptors.ts';
import { nearestNames } from '../../../domain/text/nearest.ts';
import { newestMember, unplacedSuccessors } from '../families.ts';
import type { HostedTarget } from './target.ts';

export interface Lookup {
  /** As the provider spells it, with the provider first. */
  id: string;
  entry: CatalogModel | undefined;
  /** The catalog has this provider's list, and the model is not on it. */
  missing: boolean;
  /** For a built-in alias: newer models of its vendor that no family is known to include. */
  successors: string[];
}

const DATE = /-\d{8}$/;
/** OpenRouter takes these after any id, and lists none of them. */
const ROUTING_VARIANT = /:(?:nitro|floor|online|exacto)$/;

/** Anthropic's own claude-haiku-4-5-20251001 is claude-haiku-4.5 on OpenRouter. */
function dottedName(name: string): string {
  return name.replace(DATE, '').replace(/(\d)-(\d)(?=-|:|$)/, '$1.$2');
}

function spelling(target: HostedTarget, provider: HostedProvider, names: readonly string[]): string {
  const name = (target.family && newestMember(target.family, names)) ?? target.name;
  if (target.vendor !== 'anthropic' || target.forced || names.includes(name)) return name;
  if (provider === 'openrouter') return dottedName(name);
  const dated = DATE.test(name) ? undefined : names.find((listed) => dottedName(listed) === dottedName(name));
  return dated ?? name.replace(/(\d)\.(\d)/, '$1-$2');
}

export function lookUp(target: HostedTarget, provider: HostedProvider, models: readonly CatalogModel[]): Lookup {
  const prefix = provider === 'openrouter' ? `openrouter/${target.vendor}/` : `${provider}/`;
  const listed = models.filter(({ id }) => id.startsWith(prefix));
  const names = listed.map(({ id }) => id.slice(prefix.length));
  const name = spelling(target, provider, names);
  const entry = listed[names.indexOf(name)] ?? listed[names.indexOf(name.replace(ROUTING_VARIANT, ''))];
  const successors = target.family ? unplacedSuccessors(target.family, name, names).map((other) => prefix + other) : [];
  return {
    id: prefix + name,
    entry,
    successors,
    missing: !entry && models.some(({ id }) => id.startsWith(`${provider}/`)),
  };
}

/** Ids to offer in place of one that is not listed: near spellings, else the vendor's ids that start most alike. */
export function nearestIds(id: string, models: readonly CatalogModel[]): string[] {
  const provider = id.slice(0, id.indexOf('/') + 1);
  const names = models.flatMap((model) => (model.id.startsWith(provider) ? model.id.slice(provider.length) : []));
  const wanted = id.slice(provider.length);
  const sharedStart = (name: string): number => [...`${name}\n`].findIndex((letter, at) => letter !== wanted[at]);
  const near = nearestNames(wanted, names);
  const alike = names.filter((name) => sharedStart(name) > wanted.indexOf('/') + 3);
  const offered = near.length > 0 ? near : alike.sort((a, b) => sharedStart(b) - sharedStart(a)).slice(0, 3);
  return offered.map((name) => provider + name);
}
