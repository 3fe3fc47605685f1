// What a team's config does to one review. It can tighten the user's limits and never loosen them.

import type { Note } from '../../domain/documents/note.ts';
import { badArgs } from '../../domain/errors.ts';
import type { AnyOptions } from '../../domain/options/options.ts';
import { FAIL_ON } from '../../domain/scoring/scales.ts';
import { formatDollars } from '../../domain/text/format.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { loadConfig } from '../../store/config/config.ts';
import { ceilingOf } from '../launch/limits.ts';
import type { ReviewOptions } from './options.ts';
import { MOST_REVIEW_BYTES } from './size-cap.ts';
import type { Source } from './sources.ts';
import { readTeamConfig, TEAM_CONFIG, type TeamConfig, type TeamConfigReading } from './team-config.ts';

export interface TeamRules {
  /** To be laid over the user's options. */
  options: AnyOptions;
  exclude: string[];
  instructions: TeamConfig['instructions'];
  /** Shown before any call, when the repository chooses the models or has tried to. */
  benchNotice?: string;
  notes: Note[];
}

const NO_CONFIG: TeamConfig = { options: {}, instructions: {}, ignored: [] };
/** The broken file may have set any level. */
const WHILE_BROKEN: TeamConfig = { ...NO_CONFIG, options: { failOn: 'minor' } };

function note(what: string, why: string, effect: string): Note {
  return { kind: 'info', channel: 'team-rules', what, why: shorten(oneLine(why), 300), effect };
}

/** A broken file stops the review, since its rules are unknown. A change that repairs it has to get through. */
function configInForce(trusted: TeamConfigReading, proposed: TeamConfigReading, trustedName: string): TeamConfig {
  if (!trusted.problem) return trusted.config ?? NO_CONFIG;
  if (!proposed.problem) return WHILE_BROKEN;
  const { message, hint } = trusted.problem;
  throw badArgs(`${TEAM_CONFIG}${trustedName && ` in ${trustedName}`} cannot be used. ${oneLine(message)}`, hint);
}

/** Only the user's own uncommitted edit counts before it is merged, and only to make the gate or the ceiling stricter. */
function tightened(options: AnyOptions, proposed: AnyOptions = {}): AnyOptions {
  const failOn = FAIL_ON.findLast((level) => level === options.failOn || level === proposed.failOn);
  const maxCost = Math.min(options.maxCost ?? Infinity, proposed.maxCost ?? Infinity);
  return { ...options, failOn, maxCost: maxCost === Infinity ? undefined : maxCost };
}

function limitsFrom(team: AnyOptions, user: ReviewOptions): { limits: AnyOptions; refused: string[] } {
  const limits: AnyOptions = {};
  const refused: string[] = [];
  const own = {
    maxCost: team.maxCost === undefined ? Infinity : (ceilingOf(user, loadConfig()) ?? Infinity),
    maxBytes: user.maxBytes ?? MOST_REVIEW_BYTES,
  };
  for (const key of ['maxCost', 'maxBytes'] as const) {
    const wanted = team[key];
    if (wanted === undefined) continue;
    if (wanted <= own[key]) limits[key] = wanted;
    else refused.push(`review.${key} is above your limit of ${key === 'maxCost' ? formatDollars(own[key]) : own[key]}`);
  }
  return { limits, refused };
}

/** The team's chair sits only with the team's bench, so that naming a bench decides who gets the code. */
function benchFrom({ models, council, chair }: AnyOptions, user: ReviewOptions): AnyOptions {
  if (user.models !== undefined || user.council !== undefined || (models ?? council) === undefined) return {};
  return { models, council, chair: user.chair ?? chair };
}

function benchNoticeOf(inForce: AnyOptions, proposed: AnyOptions, trustedName: string): string | undefined {
  const { models, council, chair } = inForce;
  const bench = models?.join(', ') ?? council;
  if (bench) return oneLine(`The bench comes from ${TEAM_CONFIG}: ${bench}${chair ? `, with ${chair} as chair` : ''}.`);
  if ((proposed.models ?? proposed.council) === undefined) return undefined;
  return `The bench in ${TEAM_CONFIG} is part of the change under review. It counts once it is in ${trustedName}.`;
}

/** `user` holds the options that were given, with those of a pack. */
export async function loadTeamRules(source: Source, user: ReviewOptions): Promise<TeamRules> {
  const [trusted, proposed] = await Promise.all([
    readTeamConfig(source.readTrusted),
    readTeamConfig(source.readProposed),
  ]);
  const config = configInForce(trusted, proposed, source.trustedName);
  const isUncommitted = source.end === 'working-tree' || source.end === 'index';
  const team = isUncommitted ? tightened(config.options, proposed.config?.options) : config.options;
  const { limits, refused } = limitsFrom(team, user);
  const ignored = [...new Set([...config.ignored, ...(proposed.config?.ignored ?? [])])];
  const edit = proposed.problem ? `its new version cannot be used: ${proposed.problem.message}` : 'it is under review';
  const notes = [
    trusted.problem &&
      note(`${TEAM_CONFIG} in ${source.trustedName} cannot be used`, trusted.problem.message, 'Its rules do not apply'),
    trusted.text !== proposed.text &&
      note(`${TEAM_CONFIG} differs from ${source.trustedName}`, edit, `The rules are those in ${source.trustedName}`),
    ignored.length > 0 &&
      note(`Ignored fields of ${TEAM_CONFIG}`, ignored.join(', '), 'A repository can set only the rules of a review'),
    refused.length > 0 &&
      note(`Ignored a limit in ${TEAM_CONFIG}`, refused.join('; '), 'A repository can lower a limit and not raise it'),
  ];
  const options = { failOn: user.failOn ?? team.failOn, focus: user.focus ?? team.focus, ...limits };
  const bench = benchFrom(team, user);
  return {
    options: { ...options, ...bench },
    benchNotice: benchNoticeOf(bench, benchFrom(proposed.config?.options ?? {}, user), source.trustedName),
    exclude: team.exclude ?? [],
    instructions: config.instructions,
    notes: notes.filter((each) => typeof each === 'object'),
  };
}
