import { resolve } from 'node:path';
import type { PromptRecord } from '../../domain/documents/runs/wave.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { MAX_BRIEFING_BYTES, readStdinText, readUserText } from '../../store/files/user-file.ts';
import type { LaunchOptions } from './options.ts';

type GivenPrompt = { text: string | undefined } & Omit<PromptRecord, 'chars'>;

async function givenPrompt({ prompt, promptFile }: LaunchOptions): Promise<GivenPrompt> {
  const [first, ...others] = [...new Set([promptFile ?? []].flat())];
  if (first === undefined) return { text: prompt, source: 'inline', file: null };
  if (prompt !== undefined) {
    throw badArgs(phrase`Both ${option('prompt')} and ${option('promptFile')} were given.`, 'Pass one of them.');
  }
  const texts: string[] = [];
  for (const path of [first, ...others]) {
    const text = path === '-' ? await readStdinText('The prompt') : readUserText(resolve(path), 'The prompt file');
    texts.push(checkPrompt(text, path === '-' ? null : resolve(path)));
  }
  const text = texts.join('\n\n');
  return first === '-' ? { text, source: 'stdin', file: null } : { text, source: 'file', file: resolve(first) };
}

function checkPrompt(text: string | undefined, file: string | null): string {
  if (text === undefined) {
    throw new AmicusError(
      'MISSING_PROMPT',
      'No prompt was given.',
      phrase`Pass ${option('promptFile')}, or outside a council ${option('prompt')}.`,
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
    throw badArgs(
      phrase`${option('artifact')} and ${option('vars')} fill a template, and none was named.`,
      phrase`Add ${option('template', '<name>')}.`,
    );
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
