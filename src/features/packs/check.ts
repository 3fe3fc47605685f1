import { type Pack, packSchema } from '../../domain/documents/setup/pack.ts';
import { AmicusError, toAmicusError } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import { checkValue, fromText } from '../../domain/options/check.ts';
import { packOptions } from '../../domain/options/pack-options.ts';
import { PACK_KINDS, type PackKind } from '../../domain/pack-names.ts';
import { matchChoice } from '../../domain/text/choice.ts';
import { nearestNames } from '../../domain/text/nearest.ts';

const FOREIGN_FIELDS: Record<PackKind, string[]> = {
  council: ['model'],
  fanout: ['model', 'chair', 'critic', 'lenses'],
  solo: ['bench', 'chair', 'critic', 'lenses'],
};

const LIMITS = ['timeout', 'maxCost', 'gateway'];
const SESSION_OPTIONS = ['agent', 'thinking', 'summaryLength', 'noContext', 'contextTurns', 'contextMaxTokens'];

/**
 * The options whose names are refused at the top of a pack. Never add one: a stored pack may use any other name there
 * for a note of its own, and must still open. Those get a warning.
 */
const RESERVED_NAMES: Record<PackKind, string[]> = {
  council: [...LIMITS, 'debate'],
  fanout: [...LIMITS, ...SESSION_OPTIONS],
  solo: [...LIMITS, ...SESSION_OPTIONS, 'noUi'],
};

/** The top-level fields that are one of these options, or nearly a known name. Any other is the user's own. */
function strayFields(pack: Pack, options: readonly string[]): string[] {
  const known = [...Object.keys(packSchema.shape), ...options];
  return Object.keys(pack).flatMap((field) => {
    if (options.includes(field)) return `${field} belongs under "options"`;
    const [meant] = known.includes(field) || field.length < 4 ? [] : nearestNames(field, known);
    return meant ? `${field} looks like a slip for ${meant}` : [];
  });
}

/** For the top-level fields of a valid pack that look like settings, and have no effect. */
export function packWarnings(pack: Pack): string[] {
  // Free text at the top of a pack, such as "tags" or "focus", is taken for the user's own note.
  const settings = packOptions(pack.kind).filter(({ type, choices }) => type !== 'string' || choices);
  const names = settings.map(({ name }) => name);
  return strayFields(pack, names).map(
    (problem) => `Warning: the pack ${pack.name} has a field that is ignored: ${problem}.`,
  );
}

/** An option that is misspelt or misplaced is refused, because ignoring it could drop a cost ceiling. */
function fieldProblems(pack: Pack): string[] {
  const { kind } = pack;
  const names = packOptions(kind).map(({ name }) => name);
  const needed = kind === 'solo' ? 'model' : 'bench';
  return [
    ...(pack[needed] ? [] : [`a ${kind} pack needs a ${needed}`]),
    ...FOREIGN_FIELDS[kind].filter((field) => pack[field] != null).map((field) => `a ${kind} pack has no ${field}`),
    ...strayFields(pack, RESERVED_NAMES[kind]),
    ...Object.keys(pack.options)
      .filter((option) => !names.includes(option))
      .map((option) => `a ${kind} pack has no option ${option} (it has ${names.join(', ')})`),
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

function invalid(where: string, problem: string, hint: string | null): AmicusError {
  return new AmicusError('PACK_INVALID', `The pack ${where} is not valid: ${problem}`, hint);
}

/** People write a choice in any letter case, a number in quotes, and null for an option that is not set. */
function withCheckedOptions(written: unknown, where: string): unknown {
  if (!isRecord(written)) return written;
  const pack = { ...written, kind: matchChoice(PACK_KINDS, written.kind) ?? written.kind };
  if (!isRecord(written.options)) return pack;
  const options = Object.fromEntries(Object.entries(written.options).filter(([, value]) => value !== null));
  try {
    for (const option of packOptions().filter(({ name }) => name in options)) {
      options[option.name] = checkValue(option, fromText(option, options[option.name]), `options.${option.name}`);
    }
  } catch (error) {
    const { message, hint } = toAmicusError(error);
    throw invalid(where, message, hint);
  }
  return { ...pack, options };
}

/** `where` names the pack in the error. */
export function checkPack(value: unknown, where: string): Pack {
  const { data: pack, error } = packSchema.safeParse(withCheckedOptions(value, where));
  const problems = pack
    ? [...fieldProblems(pack), ...seatProblems(pack)]
    : error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  if (pack && problems.length === 0) return pack;
  const hint = 'Fix the pack, then run the command again. amicus pack save --help lists what a pack can hold.';
  throw invalid(where, `${problems.slice(0, 5).join('; ')}.`, hint);
}
