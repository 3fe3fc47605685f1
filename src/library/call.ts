// What stands between a program and a launch. A program can pass anything, and its callbacks can throw.

import { AmicusError, badArgs, messageOf, spelledError } from '../domain/errors.ts';
import { fieldsOf, isRecord } from '../domain/json.ts';
import { readOptions } from '../domain/options/check.ts';
import type { Operation } from '../domain/options/option.ts';
import { optionsOn, spellAsField } from '../domain/options/options.ts';
import { SAVED_NAME } from '../domain/pack-names.ts';
import { nearestNames } from '../domain/text/nearest.ts';
import type { RunControls } from '../features/launch/options.ts';

const CALLBACKS = ['onStarted', 'onEvent', 'onNotice'] as const;

/** Passed over in silence, `dryRun` or a misspelt `maxCost` would spend money. */
export function refuseUnknown(options: object, names: readonly string[]): void {
  const [unknown] = Object.entries(options).find(([name, value]) => value !== undefined && !names.includes(name)) ?? [];
  if (unknown === undefined) return;
  const [nearest] = nearestNames(unknown, names);
  const hint = nearest ? `Did you mean ${nearest}?` : `The options are ${names.join(', ')}.`;
  throw badArgs(`There is no option "${unknown}".`, hint);
}

/** A callback is called from a timer or a transition, where an exception would end the process, or a paid run. */
function guardCallback<Value>(
  callback: ((value: Value) => void) | undefined,
  onError?: (text: string) => void,
): (value: Value) => void {
  let told = false;
  const tell = (error: unknown): void => {
    if (!told) onError?.(`Warning: a callback threw: ${messageOf(error)}. The run goes on.`);
    told = true;
  };
  // The executor runs at once, and catches both what is thrown and what an async callback rejects with.
  return (value) => void new Promise((resolve) => resolve(callback?.(value))).catch(tell);
}

function checkCustomModels(models: unknown): void {
  const hint = 'Give each as name: function, or as name: { generate: function, price: { input, output } }.';
  if (!isRecord(models)) throw badArgs('customModels is not an object.', hint);
  for (const [name, model] of Object.entries(models)) {
    if (!SAVED_NAME.test(name)) {
      throw badArgs(`A custom model cannot be named ${JSON.stringify(name)}.`, 'Use letters, digits, ".", "_" or "-".');
    }
    const { generate, price } = typeof model === 'function' ? { generate: model, price: undefined } : fieldsOf(model);
    if (typeof generate !== 'function') throw badArgs(`The custom model ${name} has no function.`, hint);
    const { input, output } = fieldsOf(price);
    if (price !== undefined && ![input, output].every((rate) => Number.isFinite(rate) && Number(rate) >= 0)) {
      throw badArgs(`The price of ${name} is not valid.`, 'Give { input, output }, in US dollars per token.');
    }
  }
}

function controlsOf(given: RunControls): RunControls {
  const notFunction = CALLBACKS.find((name) => given[name] && typeof given[name] !== 'function');
  if (notFunction) throw badArgs(`${notFunction} is not a function.`, 'Give a function, or leave it out.');
  const signal = given.signal ?? undefined;
  if (signal && typeof signal.addEventListener !== 'function') {
    throw badArgs('signal is not an AbortSignal.', 'Give the signal of an AbortController.');
  }
  const customModels = given.customModels ?? undefined;
  if (customModels !== undefined) checkCustomModels(customModels);
  const onNotice = guardCallback(given.onNotice);
  return {
    face: 'library',
    signal,
    customModels,
    onNotice,
    onEvent: guardCallback(given.onEvent, onNotice),
    onStarted: guardCallback(given.onStarted, onNotice),
  };
}

/**
 * Checks a program's options, and passes them to `launch`. An error names options as the library does. `ownNames` are
 * options of this call that are not in the table, and that `launch` checks.
 */
export async function call<Options extends RunControls, Result>(
  operation: Operation,
  given: Options,
  launch: (options: Options) => Promise<Result>,
  ownNames: readonly (keyof Options & string)[] = [],
): Promise<Result> {
  const offered = optionsOn('library', operation);
  try {
    if (!isRecord(given)) throw badArgs('The options are not an object.', 'Pass one, as in { models, maxCost }.');
    refuseUnknown(given, [...offered.map(({ name }) => name), ...ownNames, 'signal', 'customModels', ...CALLBACKS]);
    const own = Object.fromEntries(ownNames.map((name) => [name, given[name]]));
    return await launch({
      ...own,
      ...readOptions(offered, ({ name }) => given[name]),
      ...controlsOf(given),
    } as Options);
  } catch (error) {
    throw error instanceof AmicusError ? spelledError(error, spellAsField(offered)) : error;
  }
}
