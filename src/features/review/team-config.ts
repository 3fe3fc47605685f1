// The `review` section of .amicus/config.json, in which a team sets its rules.

import { badArgs, messageOf, toAmicusError } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import { AGENT_PREFIX } from '../../domain/models/providers.ts';
import { fromText, readOptions } from '../../domain/options/check.ts';
import { type AnyOptions, optionsOn } from '../../domain/options/options.ts';
import { parseUserJson } from '../../store/files/user-json.ts';
import { type ReadTrustedFile, readTeamFile } from './trusted-files.ts';

export const TEAM_CONFIG = '.amicus/config.json';

const MAX_GLOBS = 500;
const MAX_GLOB_CHARS = 256;
/** Matching takes time with the power of a glob's wildcards. */
const MAX_WILDCARDS = 6;

export interface TeamConfig {
  options: AnyOptions;
  /** By glob. */
  instructions: Record<string, string>;
  /** The fields that a repository may not set, or that this version does not know. */
  ignored: string[];
}

const OFFERED = optionsOn('team', 'review');
/** `bench` is a pack's name for `models` or `council`. */
const FIELDS = [...OFFERED.map(({ name }) => name), 'bench', 'instructions'];

function instructionsIn(value: unknown): Record<string, string> {
  if (value === undefined || value === null) return {};
  if (typeof value === 'string') return { '**': value };
  if (isRecord(value) && Object.values(value).every((text) => typeof text === 'string')) {
    return value as Record<string, string>;
  }
  throw badArgs('review.instructions has the wrong form.', 'Give a text for each glob, as in {"src/pay/**": "…"}.');
}

function checkGlobs(globs: readonly string[]): void {
  if (globs.length > MAX_GLOBS) throw badArgs(`It has over ${MAX_GLOBS} globs.`, 'Use fewer.');
  const isTooComplex = (glob: string): boolean =>
    glob.length > MAX_GLOB_CHARS || (glob.match(/\*+/g) ?? []).length > MAX_WILDCARDS || /[*+]\(|\)[*+{]/.test(glob);
  const complex = globs.find(isTooComplex);
  if (complex === undefined) return;
  const hint = `Use at most ${MAX_WILDCARDS} wildcards and ${MAX_GLOB_CHARS} characters, and no repeated group.`;
  throw badArgs(`The glob ${JSON.stringify(complex.slice(0, 40))} is too complex.`, hint);
}

function checkBench({ models = [], council, chair }: AnyOptions): void {
  if (council !== undefined && models.length > 0)
    throw badArgs('It sets both models and council.', 'Keep one of them.');
  const agent = [...models, chair ?? ''].find((model) => model.trim().toLowerCase().startsWith(`${AGENT_PREFIX}/`));
  if (agent === undefined) return;
  const hint = 'Name models only. Each user can seat an agent with a bench of their own.';
  throw badArgs(`A repository cannot seat ${JSON.stringify(agent)}, which is a program on the user's machine.`, hint);
}

function parseTeamConfig(text: string): TeamConfig {
  const file = text.trim() === '' ? {} : parseUserJson(text, 'It');
  const review = isRecord(file) ? (file.review ?? {}) : undefined;
  if (!isRecord(file) || !isRecord(review)) {
    throw badArgs('It has the wrong form.', 'Write an object, as in {"review": {"failOn": "major"}}.');
  }
  const fields = { [Array.isArray(review.bench) ? 'models' : 'council']: review.bench, ...review };
  const options = readOptions(
    OFFERED,
    (offered) => fromText(offered, fields[offered.name]),
    (name) => `review.${name}`,
  );
  const instructions = instructionsIn(review.instructions);
  checkGlobs([...(options.exclude ?? []), ...Object.keys(instructions)]);
  checkBench(options);
  const ignored = [
    ...Object.keys(file).filter((name) => name !== 'review' && name !== '$schema'),
    ...Object.keys(review).flatMap((name) => (FIELDS.includes(name) ? [] : `review.${name}`)),
  ];
  return { options, instructions, ignored };
}

/** `text` is undefined when there is no such file. `problem` gives the cause and the next step when it is broken. */
export interface TeamConfigReading {
  text?: string;
  config?: TeamConfig;
  problem?: { message: string; hint: string };
}

export async function readTeamConfig(read: ReadTrustedFile): Promise<TeamConfigReading> {
  let text: string | undefined;
  try {
    text = await readTeamFile(read, 'config.json');
  } catch (error) {
    return { text: '', problem: { message: `It cannot be read: ${messageOf(error)}.`, hint: 'Save it as JSON text.' } };
  }
  try {
    return { text, config: text === undefined ? undefined : parseTeamConfig(text) };
  } catch (error) {
    const { message, hint } = toAmicusError(error);
    return { text, problem: { message, hint: hint ?? '' } };
  }
}
