import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { REVIEW_INPUTS } from '../../src/action/inputs.ts';

const BLOCK =
  /^( *)# Generated from src\/domain\/options\/table.ts: (inputs|env)\n[\s\S]*?^ *# End of the generated part\n/gm;

function inputs(): object {
  const entries = REVIEW_INPUTS.map(({ name, help, default: unset, action }) => [
    name,
    // A default that the code applies anyway is only described, so that an input left out stays unset.
    { description: `${action?.help ?? help}${unset === undefined ? '' : ` (${unset})`}.`, default: action?.default },
  ]);
  return Object.fromEntries(entries);
}

function env(): object {
  return Object.fromEntries(REVIEW_INPUTS.map(({ name }) => [`INPUT_${name.toUpperCase()}`, `\${{ inputs.${name} }}`]));
}

/** Fills the two marked parts of action.yml. The rest of that file is written by hand. */
export function generate(): Record<string, string> {
  const filled = readFileSync('action.yml', 'utf8').replace(BLOCK, (block, indent: string, part: string) => {
    const [opening, closing] = [block.split('\n')[0], block.split('\n').at(-2)];
    const lines = stringify(part === 'inputs' ? inputs() : env(), { lineWidth: 0 })
      .trimEnd()
      .split('\n');
    return [opening, ...lines.map((line) => indent + line), closing, ''].join('\n');
  });
  return { 'action.yml': filled };
}
