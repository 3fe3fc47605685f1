// From a question to the launch that answers it: a council with the task intent, or a fanout of one model.
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { type OptionsOf, option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { briefingTitle } from '../../domain/run-title.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import { loadConfig } from '../../store/config/config.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { resolveProject } from '../../store/paths.ts';
import type { CouncilExtras, CouncilOptions, FanoutOptions, RunControls } from '../launch/options.ts';
import type { EarlierRun } from './earlier-run.ts';

export interface AskOptions extends OptionsOf<'ask'>, RunControls {}

export type PreparedQuestion =
  { kind: 'council'; options: CouncilOptions; extras: CouncilExtras } | { kind: 'fanout'; options: FanoutOptions };

/** What a face adds to the user's options. */
interface AskContext {
  /** Text that came on standard input, beside the question. */
  piped?: string;
  askForBench?(): Promise<{ models: string[]; chair?: string }>;
}

const COUNCIL_ONLY = [
  'models',
  'council',
  'chair',
  'critic',
  'lenses',
  'debate',
  'tools',
  'deadlineMinutes',
  'outDir',
  'runId',
] as const;

const FOLLOW_UP =
  'This is a follow-up to an earlier council, whose material and discussion are below. Answer the new question, and ' +
  'do not repeat the earlier work. The earlier council may have been wrong: check it against the material, and say so if it was.';

async function earlierRunOf({ about, issue }: AskOptions, project: string): Promise<EarlierRun | undefined> {
  if (about !== undefined) return (await import('./earlier-run.ts')).readEarlierRun(about, issue, project);
  if (issue === undefined) return undefined;
  throw badArgs(
    phrase`${option('issue')} names an issue of an earlier run.`,
    phrase`Name the run with ${option('about')}.`,
  );
}

function briefingOf(question: string, attached: readonly string[], earlier: EarlierRun | undefined): string {
  const hasMore = earlier !== undefined || attached.length > 0;
  return paragraphs(
    hasMore ? `The question: ${question}` : question,
    earlier?.subject && `It is about this:\n${earlier.subject}`,
    earlier && FOLLOW_UP,
    earlier?.background,
    ...attached,
    // The background has a request of its own, which must not be the last that a model reads.
    earlier && `The question to answer now: ${question}`,
  );
}

/** The bench that is named, else that of the earlier run, else the saved one, else one that is asked for. */
async function benchOf(
  options: AskOptions,
  earlier: EarlierRun | undefined,
  { askForBench }: AskContext,
): Promise<CouncilOptions> {
  if (options.models !== undefined || options.council !== undefined) return {};
  // An earlier chair that sat on the bench cannot be named again, so the chair is chosen as for any run.
  if (earlier?.bench.length) return { models: earlier.bench };
  const { council } = loadConfig();
  if (council !== undefined) return { council };
  if (!askForBench) {
    throw badArgs(
      'No models are named for the question.',
      phrase`Pass ${option('models', 'gemini,gpt,opus')}, or run amicus setup to save a bench.`,
    );
  }
  const { models, chair } = await askForBench();
  return { models, chair: options.chair ?? chair };
}

/** A list of one model asks that model alone, since a council needs two. */
export function withLoneModel(options: AskOptions): AskOptions {
  const isLone = options.models?.length === 1 && options.model === undefined;
  return isLone ? { ...options, model: options.models?.[0], models: undefined } : options;
}

/** Builds the prompt, and calls no model. */
export async function prepareQuestion(given: AskOptions, context: AskContext = {}): Promise<PreparedQuestion> {
  const { question = '', files = [], about: _about, issue: _issue, model, maxBytes, ...shared } = given;
  if (!question.trim()) {
    throw new AmicusError(
      'MISSING_PROMPT',
      'No question was given.',
      'Give one, as in: amicus ask "Postgres or DynamoDB?"',
    );
  }
  const misplaced = model === undefined ? undefined : COUNCIL_ONLY.find((name) => given[name]);
  if (misplaced)
    throw badArgs(
      phrase`${option(misplaced)} is for a council, and one model is asked.`,
      'Leave it out, or name two or more models.',
    );
  const project = resolveProject(given.project);
  const earlier = await earlierRunOf(given, project);
  const attached: string[] = [];
  if (context.piped?.trim())
    attached.push(`The text that came with the question:\n${maskSecrets(context.piped, knownSecrets())}`);
  if (files.length > 0) {
    const { readFiles } = await import('../review/read-files.ts');
    attached.push(
      `The files that came with the question follow. ${await readFiles(files, { project, maxBytes, onNotice: given.onNotice })}`,
    );
  }
  const prompt = briefingOf(question.trim(), attached, earlier);
  if (model !== undefined) {
    return { kind: 'fanout', options: { ...shared, models: [model], includeContext: false, prompt } };
  }
  const options: CouncilOptions = { ...shared, ...(await benchOf(given, earlier, context)), prompt, intent: 'task' };
  return { kind: 'council', options, extras: { title: briefingTitle(question) } };
}

/** An estimate is made only for a council. */
export function councilToEstimate(prepared: PreparedQuestion): PreparedQuestion & { kind: 'council' } {
  if (prepared.kind === 'council') return prepared;
  throw badArgs(
    'A dry run estimates a council, and one model is asked.',
    phrase`Leave it out, and limit the cost with ${option('maxCost')}.`,
  );
}
