import { ownEntry } from '../../domain/json.ts';

/** A line of models from one vendor, of which the newest is wanted. */
export interface Family {
  vendor: string;
  /** The members' names, with `#` for the version. A name with no version is the vendor's own for its newest. */
  shape: string;
  /** The member to use when there is no catalog. */
  pinned: string;
  openRouterOnly?: true;
  /** The vendor counts 4.20 before 4.3. */
  decimalVersions?: true;
}

const sonnet: Family = { vendor: 'anthropic', shape: 'claude-sonnet-#', pinned: 'claude-sonnet-5' };

function onOpenRouter(vendor: string, shape: string, pinned: string): Family {
  return { vendor, shape, pinned, openRouterOnly: true };
}

export const BUILTIN_ALIASES = {
  gemini: { vendor: 'google', shape: 'gemini-#-(?:flash|hydrogen)', pinned: 'gemini-3.6-flash' },
  'gemini-pro': { vendor: 'google', shape: 'gemini-#-(?:pro|argon|carbon|neon)', pinned: 'gemini-3.1-pro-preview' },
  gpt: { vendor: 'openai', shape: 'gpt-#(?:-terra)?', pinned: 'gpt-5.6-terra' },
  codex: { vendor: 'openai', shape: 'gpt-#-codex', pinned: 'gpt-5.3-codex' },
  deepseek: { vendor: 'deepseek', shape: 'deepseek-(?:v#-)?pro', pinned: 'deepseek-v4-pro' },
  opus: { vendor: 'anthropic', shape: 'claude-opus-#', pinned: 'claude-opus-5' },
  claude: sonnet,
  sonnet,
  fable: { vendor: 'anthropic', shape: 'claude-fable-#', pinned: 'claude-fable-5' },
  haiku: { vendor: 'anthropic', shape: 'claude-haiku-#', pinned: 'claude-haiku-4-5-20251001' },
  'gpt-pro': onOpenRouter('openai', 'gpt-#(?:-sol|-astra)?-pro', 'gpt-5.6-sol-pro'),
  qwen: onOpenRouter('qwen', 'qwen#-max', 'qwen3.7-max'),
  'qwen-coder': onOpenRouter('qwen', 'qwen#-coder(?:-next)?', 'qwen3-coder-next'),
  'qwen-flash': onOpenRouter('qwen', 'qwen#-flash', 'qwen3.6-flash'),
  mistral: onOpenRouter('mistralai', 'mistral-medium-#', 'mistral-medium-3-5'),
  glm: onOpenRouter('z-ai', 'glm-#', 'glm-5.1'),
  minimax: onOpenRouter('minimax', 'minimax-m#', 'minimax-m2.7'),
  grok: { ...onOpenRouter('x-ai', 'grok-#', 'grok-4.3'), decimalVersions: true },
  kimi: onOpenRouter('moonshotai', 'kimi-k#', 'kimi-k2.6'),
  seed: onOpenRouter('bytedance-seed', 'seed-#-lite', 'seed-2.0-lite'),
} as const satisfies Record<string, Family>;

export function builtinAlias(name: string): Family | undefined {
  return ownEntry<Family>(BUILTIN_ALIASES, name.toLowerCase());
}

/** The id that a family stands for when there is no catalog. */
export function pinnedId({ vendor, pinned, openRouterOnly }: Family): string {
  return `${openRouterOnly ? 'openrouter/' : ''}${vendor}/${pinned}`;
}

interface Member {
  name: string;
  version: number;
  stable: boolean;
  /** The month and day of a later build of the same version, as in `-0813`. */
  build: number;
}

const ROLLING_VERSION = 1000;

function membersAmong(family: Family, names: readonly string[]): Member[] {
  const version = '(\\d{1,2})(?:[.-](\\d{1,2}))?';
  const pattern = new RegExp(
    `^${family.shape.replace('#', version)}(?:-\\d{8}|-\\d{4}-\\d\\d-\\d\\d|-00\\d|-(\\d{4}))?(-preview(?:-[\\d-]+)?)?$`,
  );
  return names.flatMap((name) => {
    const [matched, major = ROLLING_VERSION, minor = '0', build = 0, preview] = pattern.exec(name) ?? [];
    const fraction = family.decimalVersions ? Number(`0.${minor}`) : Number(minor) / 100;
    return matched ? [{ name, version: Number(major) + fraction, stable: !preview, build: Number(build) }] : [];
  });
}

/**
 * The newest stable member among a vendor's model names. A pinned preview counts as stable, so that a family
 * never steps back from it; any other preview is a last resort.
 */
export function newestMember(family: Family, names: readonly string[]): string | undefined {
  const isPinned = ({ name }: Member): number => Number(name === family.pinned);
  const isTrusted = (member: Member): number => Number(member.stable) || isPinned(member);
  return membersAmong(family, names).sort(
    (a, b) =>
      isTrusted(b) - isTrusted(a) ||
      b.version - a.version ||
      Number(b.stable) - Number(a.stable) ||
      b.build - a.build ||
      isPinned(b) - isPinned(a) ||
      (a.name < b.name ? -1 : 1),
  )[0]?.name;
}

/** The built-in family that a model belongs to, by its name at the vendor. */
export function familyOf(vendor: string, name: string): Family | undefined {
  const families: Family[] = Object.values(BUILTIN_ALIASES);
  return families.find((family) => family.vendor === vendor && membersAmong(family, [name]).length > 0);
}

/** Dearest first. `marks` tells which tier a model is in: the last tier that it matches. */
const VENDOR_TIERS: Record<string, { marks: RegExp; family: Family }[]> = {
  anthropic: [
    { marks: /fable/, family: BUILTIN_ALIASES.fable },
    { marks: /opus/, family: BUILTIN_ALIASES.opus },
    { marks: /sonnet/, family: sonnet },
    { marks: /haiku/, family: BUILTIN_ALIASES.haiku },
  ],
  openai: [
    { marks: /^gpt-.*-(?:pro|astra|sol)/, family: BUILTIN_ALIASES['gpt-pro'] },
    { marks: /^gpt-(?!oss|.*-(?:pro|astra|sol))/, family: BUILTIN_ALIASES.gpt },
    { marks: /mini|nano|luna/, family: { vendor: 'openai', shape: 'gpt-#-(?:mini|luna)', pinned: 'gpt-5.6-luna' } },
  ],
  google: [
    { marks: /pro|argon|carbon|neon/, family: BUILTIN_ALIASES['gemini-pro'] },
    { marks: /flash|hydrogen/, family: BUILTIN_ALIASES.gemini },
    { marks: /lite/, family: { vendor: 'google', shape: 'gemini-#-flash-lite', pinned: 'gemini-3.5-flash-lite' } },
  ],
  deepseek: [
    { marks: /pro/, family: BUILTIN_ALIASES.deepseek },
    {
      marks: /^(?!.*pro)/,
      family: { vendor: 'deepseek', shape: 'deepseek-(?:v#(?:-flash)?|flash)', pinned: 'deepseek-v4-flash' },
    },
  ],
};

/** The tiers below a model's own. For a name that fits no tier they are all given, and only prices can tell. */
export function cheaperFamilies(vendor: string, name: string): { families: Family[]; isPlaced: boolean } {
  const tiers = ownEntry(VENDOR_TIERS, vendor) ?? [];
  const position = tiers.findLastIndex(({ marks }) => marks.test(name));
  return { families: tiers.slice(position + 1).map(({ family }) => family), isPlaced: position >= 0 };
}

/** A vendor's models of a later generation than `current` that are in no known family, such as `gemini-5-xenon`. */
export function unplacedSuccessors({ vendor }: Family, current: string, names: readonly string[]): string[] {
  const parse = (name: string): string[] => /^([a-z]+-v?)(\d+)(?:\.\d+)?-[a-z]+(?=-|$)/.exec(name) ?? [];
  const [, stem, generation] = parse(current);
  const tiers = ownEntry(VENDOR_TIERS, vendor) ?? [];
  return names.filter((name) => {
    const [whole, otherStem, otherGeneration] = parse(name);
    const isLater = whole === name && otherStem === stem && Number(otherGeneration) > Number(generation);
    return isLater && tiers.length > 0 && !tiers.some(({ family }) => membersAmong(family, [name]).length > 0);
  });
}
