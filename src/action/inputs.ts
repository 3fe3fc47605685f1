import { readFileSync } from 'node:fs';
import { badArgs } from '../domain/errors.ts';
import { checkValue, fromText, readOptions } from '../domain/options/check.ts';
import { type OfferedOption, optionsOn } from '../domain/options/options.ts';
import type { ReviewOptions } from '../features/review/options.ts';

/** The inputs that are options of the review. A workflow has a default gate, so `fail_on` also takes `none`. */
export const REVIEW_INPUTS: OfferedOption[] = optionsOn('action', 'review').map((input) =>
  input.key === 'failOn' ? { ...input, choices: [...(input.choices ?? []), 'none'] } : input,
);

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

function givenFor(input: OfferedOption): unknown {
  const typed = text(input.name) ?? input.action?.default;
  // No model's name has a space, so spaces may separate them too.
  return fromText(input, input.key === 'models' ? typed?.replace(/\s+/g, ',') : typed);
}

export function readInputs(): Inputs {
  const review = readOptions(REVIEW_INPUTS, givenFor, (name) => `The input ${name}`);
  if (!review.models && !review.council) {
    throw badArgs('The input models is not set.', 'Name two or more, as in models: gpt,gemini,deepseek');
  }
  if (String(review.failOn) === 'none') review.failOn = undefined;
  const flag = { type: 'boolean' } as const;
  const uploadSarif = checkValue(flag, fromText(flag, text('upload_sarif') ?? true), 'The input upload_sarif');
  return { review, uploadSarif: uploadSarif === true };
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
