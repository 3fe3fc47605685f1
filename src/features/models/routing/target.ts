import { distance } from 'fastest-levenshtein';
import { type Config, type LocalProvider, localProvider, localProviders } from '../../../domain/config/config.ts';
import { AmicusError } from '../../../domain/errors.ts';
import { ownEntry } from '../../../domain/json.ts';
import { isPreset, SERVER_PRESETS } from '../../../domain/models/descriptors.ts';
import { AGENT_PREFIX, splitId } from '../../../domain/models/providers.ts';
import { nearestNames } from '../../../domain/text/nearest.ts';
import { shorten } from '../../../domain/text/plain.ts';
import { BUILTIN_ALIASES, builtinAlias, type Family, pinnedId } from '../families.ts';

export interface HostedTarget {
  kind: 'hosted';
  vendor: string;
  name: string;
  /** The id began with `openrouter/`. */
  forced: boolean;
  /** Present for a built-in alias, whose `name` gives way to the newest member. */
  family?: Family | undefined;
}

export interface LocalTarget {
  kind: 'local';
  id: string;
  provider: LocalProvider;
  name: string;
}

/** What a model's name stands for, before any key or catalog is looked at. */
export type Target = HostedTarget | LocalTarget | { kind: 'agent'; id: string; name: string };

const MAX_ID_CHARS = 500;

export function aliasNames(config: Config): string[] {
  return [...new Set([...Object.keys(config.aliases ?? {}), ...Object.keys(BUILTIN_ALIASES)])];
}

function unknownName(name: string, config: Config): AmicusError {
  const nearest = nearestNames(name, aliasNames(config));
  return new AmicusError(
    'BAD_MODEL',
    `${JSON.stringify(shorten(name, 80))} is not an alias or a vendor/model id.`,
    nearest.length > 0 ? `Did you mean ${nearest.join(' or ')}?` : 'Run amicus models to see the aliases and ids.',
  );
}

/** An alias may name another. One that names itself means the built-in of that name. */
function followAliases(input: string, config: Config): string {
  const followed = new Set<string>();
  let name = input.trim();
  while (!followed.has(name)) {
    followed.add(name);
    name = ownEntry(config.aliases, name)?.trim() ?? name;
  }
  return name;
}

export function hostedTarget(id: string, family?: Family): HostedTarget {
  const [head, rest] = splitId(id);
  const forced = head === 'openrouter';
  // OpenRouter's own models, such as openrouter/auto, have it as their vendor too.
  const [vendor, name] = forced && rest.includes('/') ? splitId(rest) : [head, rest];
  return { kind: 'hosted', vendor, name, forced, family };
}

/** Taken as a vendor, a typo in a local provider's id would send OpenRouter what was meant to stay on this machine. */
function refuseIfMeantLocal(id: string, config: Config): void {
  const [head, rest] = splitId(id);
  if (isPreset(head)) {
    const hint = `Add it with: amicus provider add ${head} --preset ${head}`;
    throw new AmicusError('BAD_MODEL', `${id} names the local provider "${head}", which is not set up.`, hint);
  }
  if (head === 'openrouter' || Object.values<Family>(BUILTIN_ALIASES).some(({ vendor }) => vendor === head)) return;
  const meant = [...Object.keys(localProviders(config)), ...SERVER_PRESETS].find(
    (local) => distance(local, head.toLowerCase()) <= (local.length < 6 ? 1 : 2),
  );
  if (!meant) return;
  const hint = `Did you mean ${meant}/${rest}? For a model on OpenRouter, write openrouter/${id}.`;
  throw new AmicusError('BAD_MODEL', `There is no local provider "${head}".`, hint);
}

export function targetOf(input: string, config: Config): Target {
  const id = followAliases(input, config);
  const family = builtinAlias(id);
  if (family) return hostedTarget(pinnedId(family), family);
  const [head, rest] = splitId(id);
  if (!head || !rest || id.endsWith('/') || id.length > MAX_ID_CHARS) throw unknownName(id, config);
  const provider = localProvider(config, head);
  if (provider) return { kind: 'local', id: head, provider, name: rest };
  if (head === AGENT_PREFIX) {
    const [agent, name] = splitId(rest);
    return { kind: 'agent', id: agent, name };
  }
  refuseIfMeantLocal(id, config);
  return hostedTarget(id);
}
