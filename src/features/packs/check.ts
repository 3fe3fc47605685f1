import { type Pack, packSchema } from '../../domain/documents/setup/pack.ts';
import { AmicusError } from '../../domain/errors.ts';
import type { PackKind } from '../../domain/pack-names.ts';
import { nearestNames } from '../../domain/text/nearest.ts';
import { tidyPack } from './tidy.ts';

const COMMON_OPTIONS = ['timeout', 'maxCost', 'gateway'];
const SESSION_OPTIONS = ['agent', 'thinking', 'summaryLength', 'noContext', 'contextTurns', 'contextMaxTokens'];

const OPTIONS: Record<PackKind, string[]> = {
  council: [...COMMON_OPTIONS, 'debate'],
  fanout: [...COMMON_OPTIONS, ...SESSION_OPTIONS],
  solo: [...COMMON_OPTIONS, ...SESSION_OPTIONS, 'noUi'],
};

const FOREIGN_FIELDS: Record<PackKind, string[]> = {
  council: ['model'],
  fanout: ['model', 'chair', 'critic', 'lenses'],
  solo: ['bench', 'chair', 'critic', 'lenses'],
};

/** A field that is like no other is the user's own, or a later version's. */
function misspelling(field: string, kind: PackKind): string[] {
  const known = [...Object.keys(packSchema.shape), ...OPTIONS[kind]];
  const [meant] = known.includes(field) || field.length < 4 ? [] : nearestNames(field, known);
  return meant ? [`${field} looks like a slip for ${meant}`] : [];
}

/** An option that is misspelt or misplaced is refused, because ignoring it could drop a cost ceiling. */
function fieldProblems(pack: Pack): string[] {
  const { kind } = pack;
  const needed = kind === 'solo' ? 'model' : 'bench';
  return [
    ...(pack[needed] ? [] : [`a ${kind} pack needs a ${needed}`]),
    ...FOREIGN_FIELDS[kind].filter((field) => pack[field] != null).map((field) => `a ${kind} pack has no ${field}`),
    ...OPTIONS[kind].filter((option) => option in pack).map((option) => `${option} belongs under "options"`),
    ...Object.keys(pack).flatMap((field) => misspelling(field, kind)),
    ...Object.keys(pack.options)
      .filter((option) => !OPTIONS[kind].includes(option))
      .map((option) => `a ${kind} pack has no option ${option} (it has ${OPTIONS[kind].join(', ')})`),
  ];
}

function seatProblems({ bench, chair, critic, lenses }: Pack): string[] {
  const problems = critic && lenses?.length ? ['a critic and lenses do not go together'] : [];
  if (!Array.isArray(bench)) return problems;
  if (chair && bench.includes(chair)) problems.push(`the chair ${chair} is on the bench`);
  if (critic && !bench.includes(critic)) problems.push(`the critic ${critic} is not on the bench`);
  if (lenses?.length && lenses.length !== bench.length) problems.push('there must be one lens for each seat');
  return problems;
}

/** `where` names the pack in the error. */
export function checkPack(value: unknown, where: string): Pack {
  const { data: pack, error } = packSchema.safeParse(tidyPack(value));
  const problems = pack
    ? [...fieldProblems(pack), ...seatProblems(pack)]
    : error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  if (pack && problems.length === 0) return pack;
  throw new AmicusError(
    'PACK_INVALID',
    `The pack ${where} is not valid: ${problems.slice(0, 5).join('; ')}.`,
    'Mend that, then try again. amicus pack save --help lists what a pack can hold.',
  );
}
