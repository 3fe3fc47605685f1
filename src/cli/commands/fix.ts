import { type Command, defineCommand, jsonFlag } from '../command.ts';

export const fixCommands: Command[] = [
  defineCommand({
    name: 'fix',
    group: 'daily',
    args: '<run> [issues...]',
    summary: "Apply a review's fixes to the working tree: those of the issues named, or of the recommended ones",
    flags: {
      'dry-run': { type: 'boolean', description: 'Change nothing, and print the patch' },
      'add-test': { type: 'boolean', description: "Also add each proved fix's reproduction, as a test" },
      ...jsonFlag,
    },
    examples: ['fix 3f9a1c2e --dry-run', 'fix 3f9a1c2e issue-1 --add-test'],
    async run({ args: [run = '', ...named], flags }) {
      const issues = named.flatMap((names) => names.split(','));
      const options = { run, issues, dryRun: flags['dry-run'], addTest: flags['add-test'], project: flags.cwd };
      return (await import('../fix/fix.ts')).fix(options, flags.json);
    },
  }),
];
