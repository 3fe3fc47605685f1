/** The one of `choices` that `value` names, whatever its letter case and surrounding space. */
export function matchChoice<Choice extends string>(choices: readonly Choice[], value: unknown): Choice | undefined {
  if (typeof value !== 'string') return undefined;
  const wanted = value.trim().toLowerCase();
  return choices.find((choice) => choice.toLowerCase() === wanted);
}
