import { readFileSync } from 'node:fs';
import { badArgs } from '../domain/errors.ts';
import { FAIL_ON } from '../domain/scoring/scales.ts';
import { matchChoice } from '../domain/text/choice.ts';
import type { ReviewOptions } from '../features/review/options.ts';

const FAIL_LEVELS = [...FAIL_ON, 'none'] as const;
const DEFAULT_MAX_COST = 2;

export interface Inputs {
  review: ReviewOptions;
  uploadSarif: boolean;
}

export interface PullRequest {
  number: number;
  headSha: string;
}

/** A workflow gives an input that was not set as an empty string. */
function text(name: string): string | undefined {
  return process.env[`INPUT_${name.toUpperCase()}`]?.trim() || undefined;
}

function choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
  const typed = text(name);
  const chosen = matchChoice(choices, typed);
  if (typed === undefined || chosen) return chosen;
  throw badArgs(`The input ${name} cannot be "${typed}".`, `Choose one of: ${choices.join(', ')}.`);
}

function positiveNumber(name: string): number | undefined {
  const typed = text(name);
  if (typed === undefined) return undefined;
  if (Number.isFinite(Number(typed)) && Number(typed) > 0) return Number(typed);
  throw badArgs(`The input ${name} cannot be "${typed}".`, 'Give a number above 0, with no unit.');
}

export function readInputs(): Inputs {
  const failOn = choice('fail_on', FAIL_LEVELS) ?? 'blocker';
  const models = text('models')
    ?.split(/[\s,]+/)
    .filter(Boolean);
  if (!models) throw badArgs('The input models is not set.', 'Name two or more, as in models: gpt,gemini,deepseek');
  const review = {
    models,
    chair: text('chair'),
    critic: text('critic'),
    debate: choice('debate', ['true', 'false']) === 'true',
    failOn: failOn === 'none' ? undefined : failOn,
    focus: text('focus'),
    maxCost: positiveNumber('max_cost') ?? DEFAULT_MAX_COST,
    maxBytes: positiveNumber('diff_cap_bytes'),
  };
  return { review, uploadSarif: choice('upload_sarif', ['true', 'false']) !== 'false' };
}

export function githubToken(): string | undefined {
  return text('github_token');
}

/** Nothing else is taken from the event: its title, body and branch names are the author's own text. */
export function pullRequestOfEvent(): PullRequest | undefined {
  const path = process.env.GITHUB_EVENT_PATH;
  const pull = path ? JSON.parse(readFileSync(path, 'utf8')).pull_request : undefined;
  return Number.isInteger(pull?.number) ? { number: pull.number, headSha: String(pull.head?.sha) } : undefined;
}
