import { readFileSync } from 'node:fs';
import { fieldsOf, parseJson } from '../domain/json.ts';
import { checkValue, fromText, readOptions } from '../domain/options/check.ts';
import { type OfferedOption, optionsOn } from '../domain/options/options.ts';
import type { LineComment } from '../features/pull-request/comments.ts';
import type { Connection } from '../features/pull-request/github.ts';
import type { ReviewOptions } from '../features/review/options.ts';

/** The inputs that are options of the review. A workflow has a default gate, so `fail_on` also takes `none`. */
export const REVIEW_INPUTS: OfferedOption[] = optionsOn('action', 'review').map((input) =>
  input.key === 'failOn' ? { ...input, choices: [...(input.choices ?? []), 'none'] } : input,
);

export interface Inputs {
  review: ReviewOptions;
  /** Whether the gate decides the job's exit code. */
  gated: boolean;
  uploadSarif: boolean;
}

/** What started the workflow. A comment on the conversation comes with no commit. */
interface WorkflowEvent {
  number?: number;
  headSha?: string;
  comment?: LineComment;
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
  const gated = String(review.failOn) !== 'none';
  if (!gated) review.failOn = undefined;
  const flag = { type: 'boolean' } as const;
  const uploadSarif = checkValue(flag, fromText(flag, text('upload_sarif') ?? true), 'The input upload_sarif');
  return { review, gated, uploadSarif: uploadSarif === true };
}

export function connection(): Connection {
  return {
    apiUrl: process.env.GITHUB_API_URL || 'https://api.github.com',
    repository: process.env.GITHUB_REPOSITORY ?? '',
    token: text('github_token'),
    accessHint:
      "Check the job's permissions: a review needs contents: read and pull-requests: write, and a denial actions: write.",
  };
}

/** The jobs of a matrix share an id, so their values are part of the name. */
export function jobName(): string {
  const { GITHUB_WORKFLOW: workflow, GITHUB_JOB: job, AMICUS_JOB_MATRIX: matrix = '' } = process.env;
  const values = Object.values(fieldsOf(parseJson(matrix))).map((value) => JSON.stringify(value));
  return text('name') ?? [workflow, job, ...values].filter(Boolean).join(' / ');
}

export function readEvent(): WorkflowEvent {
  const path = process.env.GITHUB_EVENT_PATH;
  const { pull_request: pull, issue, comment } = JSON.parse(path ? readFileSync(path, 'utf8') : '{}');
  if (Number.isInteger(pull?.number)) return { number: pull.number, headSha: String(pull.head?.sha), comment };
  return comment && issue?.pull_request && Number.isInteger(issue.number) ? { number: issue.number, comment } : {};
}
