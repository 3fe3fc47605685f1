import { FAIL_ON } from '../../domain/scoring/scales.ts';
import { type Command, defineCommand, jsonFlag } from '../command.ts';

export const scoringCommands: Command[] = [
  defineCommand({
    name: 'council validate',
    group: 'scoring',
    args: '<file>',
    summary: 'Check a review against the findings format: exit 0 valid, 2 invalid',
    flags: jsonFlag,
    examples: ['council validate review.md'],
    run: async ({ args: [file = ''], flags }) => (await import('../scoring/validate.ts')).runValidate(file, flags),
  }),
  defineCommand({
    name: 'council tally',
    group: 'scoring',
    args: '<file>',
    summary: 'Score findings and votes, group them into issues, and compute the gate',
    flags: {
      ledger: { type: 'boolean', negatable: 'only', description: 'Leave the run out of the stats' },
      'fail-on': { type: 'string', choices: FAIL_ON, description: 'Exit 3 if the gate fails here, 2 if inconclusive' },
      ...jsonFlag,
    },
    examples: ['council tally tally-input.json --json > tally.json'],
    run: async ({ args: [file = ''], flags }) => (await import('../scoring/tally.ts')).runTally(file, flags),
  }),
  defineCommand({
    name: 'council verdict',
    group: 'scoring',
    args: '<tally>',
    summary: 'Write the verdict for a tally, with your decisions on its findings',
    flags: {
      decisions: { type: 'string', value: 'file', description: 'A JSON list of {id, decision}' },
      out: { type: 'string', short: 'o', value: 'file', description: 'Where to write it (./verdict.json)' },
      render: { type: 'boolean', description: 'Write report.html beside it' },
      ...jsonFlag,
    },
    examples: ['council verdict tally.json --decisions decisions.json --render'],
    run: async ({ args: [file = ''], flags }) => (await import('../scoring/verdict.ts')).runVerdict(file, flags),
  }),
  defineCommand({
    name: 'council stats',
    group: 'scoring',
    summary: 'Show how each model has done across your councils',
    flags: jsonFlag,
    run: async ({ flags }) => (await import('../scoring/stats.ts')).runStats(flags),
  }),
];
