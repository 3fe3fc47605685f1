import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { allMachines as machines } from '../../src/machines/index.ts';
import { admissionModel } from './admission-model.ts';
import { githubRequestModel, rerunModel } from './github-models.ts';
import { legModel } from './leg-model.ts';
import { chairModel, councilModel, repairModel, retryUnitModel, stageModel, waveModel } from './parent-models.ts';
import { partModel, partsModel } from './part-models.ts';
import { proofModel } from './proof-model.ts';
import { walk } from './walk.ts';

const MODELS = [
  partModel,
  partsModel,
  admissionModel,
  legModel,
  waveModel,
  retryUnitModel,
  repairModel,
  chairModel,
  proofModel,
  stageModel,
  councilModel,
  githubRequestModel,
  rerunModel,
];

test.each(Object.keys(machines))('every state and transition of the %s chart is reached, and can end', (name) => {
  const model = MODELS.find(({ machine }) => machine === machines[name]);
  expect(walk(model)).toEqual({ states: [], transitions: [], traps: [] });
});

test('a transition that no model takes is reported, and so is a state with no way out', () => {
  const machine = createMachine({
    id: 'm',
    initial: 'a',
    states: { a: { on: { go: 'end', stray: 'stuck', added: 'b' } }, b: {}, stuck: {}, end: { type: 'final' } },
  });
  const events = () => [{ type: 'go' }, { type: 'stray' }];
  expect(walk({ machine, inputs: [{}], events, essence: () => 0, check() {} })).toEqual({
    states: ['m.b'],
    transitions: ['m.a: added [else] → m.b'],
    traps: [expect.stringContaining('stuck')],
  });
});
