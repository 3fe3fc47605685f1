import { DECISION_VERBS, FAIL_ON } from '../../domain/scoring/scales.ts';
import { type Command, defineCommand, jsonFlag } from '../command.ts';

export const scoringCommands: Command[] = [
  defineCommand({
    name: 'decide',
    group: 'daily',
    args: '<run> <issue> <decision>',
    summary: `Record your decision on an issue: ${DECISION_VERBS.join(', ')}`,
    flags: {
      reason: { type: 'string', value: 'text', description: 'Why; later reviews tell the seats why you denied it' },
      ...jsonFlag,
    },
    examples: ['decide 3f9a1c2e 2 deny --reason "The caller checks it"', 'decide 3f9a1c2e 2 clear'],
    run: async ({ args, flags }) => (await import('../scoring/decide.ts')).runDecide(args, flags),
  }),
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
