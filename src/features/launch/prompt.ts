import { resolve } from 'node:path';
import type { PromptRecord } from '../../domain/documents/runs/wave.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { MAX_BRIEFING_BYTES, readStdinText, readUserText } from '../../store/files/user-file.ts';
import type { LaunchOptions } from './options.ts';

type GivenPrompt = { text: string | undefined } & Omit<PromptRecord, 'chars'>;

async function givenPrompt({ prompt, promptFile }: LaunchOptions): Promise<GivenPrompt> {
  if (promptFile === undefined) return { text: prompt, source: 'inline', file: null };
  if (prompt !== undefined) throw badArgs('Both --prompt and --prompt-file were given.', 'Pass one of them.');
  if (promptFile === '-') return { text: await readStdinText('The prompt'), source: 'stdin', file: null };
  const file = resolve(promptFile);
  return { text: readUserText(file, 'The prompt file'), source: 'file', file };
}

function checkPrompt(text: string | undefined, file: string | null): string {
  if (text === undefined) {
    throw new AmicusError(
      'MISSING_PROMPT',
      'No prompt was given.',
      'Pass --prompt-file <file>, or outside a council --prompt <text>.',
    );
  }
  if (!text.trim()) throw badArgs(`The prompt${file ? ` file ${file}` : ''} is empty.`, 'Write the task in it.');
  if (Buffer.byteLength(text) > MAX_BRIEFING_BYTES) {
    throw badArgs(`The prompt is over the limit of ${MAX_BRIEFING_BYTES / MEGABYTE} MB.`, 'Pass a smaller part of it.');
  }
  return text;
}

/** The task of a launch: the prompt as given, or the template filled with it. */
export async function readPrompt(
  options: LaunchOptions,
  project: string,
): Promise<{ text: string; record: PromptRecord; notices: string[] }> {
  const { template, artifact, vars = {} } = options;
  if (template === undefined && (artifact !== undefined || Object.keys(vars).length > 0)) {
    throw badArgs('--artifact and --var fill a template, and none was named.', 'Add --template <name>.');
  }
  const { text: given, source, file } = await givenPrompt(options);
  if (template === undefined) {
    const text = checkPrompt(given, file);
    return { text, record: { source, file, chars: text.length }, notices: [] };
  }
  const { fillTemplate } = await import('../packs/fill-template.ts');
  const prompt = given === undefined ? undefined : checkPrompt(given, file);
  const { text, notices } = fillTemplate(template, { prompt, artifact, vars, project });
  return { text: checkPrompt(text, null), record: { source: 'template', file, chars: text.length }, notices };
}
