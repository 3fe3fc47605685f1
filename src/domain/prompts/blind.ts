import type { RaisedFinding, Vote } from '../documents/scoring/finding.ts';
import type { Route } from '../route.ts';

const MASK = '[model]';
const SHORTEST_NAME = 3;

type Named = Pick<Route, 'modelInput' | 'model' | 'wireModel' | 'gateway'>;

function namesOf({ modelInput, model, wireModel, gateway }: Named): string[] {
  const [name = '', vendor = ''] = model.split('/').reverse();
  // "claude-opus-5" calls itself Claude, or Opus; "gpt-5.6" calls itself GPT or ChatGPT.
  const families = name.match(/^[a-z]+|opus|sonnet|haiku/gi) ?? [];
  const nicknames = /^gpt/i.test(name) ? ['chatgpt'] : [];
  return [model, wireModel, modelInput, name, ...families, ...nicknames, gateway === 'local' ? '' : vendor];
}

/** Returns a function that masks a reviewer's own model's names, but for those that the material has too. */
export function masker(routes: readonly Named[], lowerCaseMaterial: string): (text: string) => string {
  const names = [...new Set(routes.flatMap(namesOf))]
    .filter((name) => name.length >= SHORTEST_NAME && !lowerCaseMaterial.includes(name.toLowerCase()))
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[^a-zA-Z0-9]/g, '\\$&'));
  if (names.length === 0) return (text) => text;
  const pattern = new RegExp(`(?<![a-z0-9])(?:${names.join('|')})(?![a-z])(?:[- ]?\\d[\\d.]{0,6}\\b)?`, 'gi');
  return (text) => text.replace(pattern, MASK);
}

/** A finding with every text in it masked, but for the quote, which is the material's. */
export function blindFinding<Finding extends RaisedFinding & { adjudications?: Vote[] }>(
  finding: Finding,
  mask: (text: string) => string,
): Finding {
  const masked = (text: string | undefined): string | undefined => text && mask(text);
  const { claim, location, rationale, adjudications } = finding;
  return {
    ...finding,
    claim: masked(claim),
    location: masked(location),
    rationale: masked(rationale),
    adjudications: adjudications?.map((vote) => ({ ...vote, reason: masked(vote.reason) })),
  };
}
