import { AmicusError } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { type Phrase, phrase } from '../../domain/phrase.ts';

export const BUILTIN_TEMPLATES: ReadonlyMap<string, string> = new Map([
  [
    'review',
    `Review {{artifact_path}}, which is given in full below.

What to look at:
{{prompt}}

Report what is wrong or missing, worst first. For each problem give its severity (blocker, major, minor or nit),
the place, a short quote, and why it matters. If you find nothing, say so.

--- {{artifact_path}} ---
{{artifact}}
`,
  ],
]);

export interface TemplateValues {
  prompt?: string;
  artifact?: { path: string; text: string };
  date: string;
  project: string;
  vars: Record<string, string>;
}

const SLOT = /\{\{([^{}\n]{1,100})\}\}/g;

export function slotsOf(template: string): string[] {
  return [...new Set([...template.matchAll(SLOT)].map(([, slot = '']) => slot.trim()))];
}

function renderError(problem: string, hint: Phrase): AmicusError {
  return new AmicusError('TEMPLATE_RENDER', `The template ${problem}.`, hint);
}

function unfilled(name: string, slot: string): AmicusError {
  const filler = slot.startsWith('var.')
    ? option('vars', `${slot.slice('var.'.length)}=<value>`)
    : slot === 'prompt'
      ? option('promptFile', '<file>')
      : ['artifact', 'artifact_path'].includes(slot) && option('artifact', '<file>');
  if (filler) return renderError(`${name} has nothing to put in {{${slot}}}`, phrase`Pass ${filler}.`);
  return renderError(
    `${name} has an unknown slot, {{${slot}}}`,
    'Use {{prompt}}, {{artifact}}, {{artifact_path}}, {{date}}, {{project}} or {{var.<key>}}.',
  );
}

/** Fills in one pass, so that braces inside a value stay as they are. */
export function renderTemplate(
  { name, text }: { name: string; text: string },
  { prompt, artifact, date, project, vars }: TemplateValues,
): { text: string; notices: string[] } {
  const values = new Map<string, string | undefined>([
    ...Object.entries({ prompt, artifact: artifact?.text, artifact_path: artifact?.path, date, project }),
    ...Object.entries(vars).map(([key, value]) => [`var.${key}`, value] as const),
  ]);
  const slots = slotsOf(text);
  const missing = slots.find((slot) => values.get(slot) === undefined);
  if (missing !== undefined) throw unfilled(name, missing);
  if (prompt !== undefined && !slots.includes('prompt')) {
    throw renderError(`${name} has no {{prompt}}, so the prompt would be lost`, 'Add the slot, or pass no prompt.');
  }
  if (artifact && !slots.includes('artifact') && !slots.includes('artifact_path')) {
    throw renderError(
      `${name} has no {{artifact}}, so the artifact would be lost`,
      phrase`Add the slot, or drop ${option('artifact')}.`,
    );
  }
  return {
    text: text.replace(SLOT, (_, slot: string) => values.get(slot.trim()) ?? ''),
    notices: Object.keys(vars)
      .filter((key) => !slots.includes(`var.${key}`))
      .map((key) => `The template ${name} has no {{var.${key}}}, so --var ${key} is not used.`),
  };
}
