// The operations word their errors for the command line. A model needs to know what a flag is called in its tool.
import type { Tool } from './tool.ts';

/** Where a flag's argument is not its own name in camel case. */
const ARGUMENTS: Record<string, string[]> = {
  '--cwd': ['project'],
  '--no-context': ['includeContext: false'],
  '--session-id': ['parentSession'],
  '--timeout': ['timeout', 'timeoutMinutes'],
  '--prompt-file': ['briefingFile'],
  '--claude-review': ['claudeReviewFile'],
};

function argumentFor(flag: string, { input }: Tool): string | undefined {
  const camelCase = flag.slice(2).replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  return (ARGUMENTS[flag] ?? [camelCase]).find((argument) => Object.hasOwn(input.shape, argument.split(':')[0] ?? ''));
}

/** The hint, and what each flag in it or in the message means for this tool. Flags of a whole command stay as they are. */
export function hintFor(tool: Tool, { message, hint }: { message: string; hint: string | null }): string | null {
  const prose = `${message}\n${hint ?? ''}`.replace(/\b(?:amicus|git|npm) [a-z][^,;\n]*/g, '');
  const meanings = [...new Set(prose.match(/(?<![\w"'-])--[a-z][a-z-]*/g))].map((flag) => {
    const argument = argumentFor(flag, tool);
    return argument ? `${flag} is ${argument}` : `${flag} is only on the command line`;
  });
  return meanings.length === 0 ? hint : `${hint ?? ''} In amicus_${tool.name}, ${meanings.join('; ')}.`.trim();
}
