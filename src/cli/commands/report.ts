import { type Command, defineCommand } from '../command.ts';

export const reportCommands: Command[] = [
  defineCommand({
    name: 'council report',
    group: 'runs',
    args: '<verdict>',
    summary: 'Print the report of a verdict as Markdown or HTML, or in another tool’s format',
    flags: {
      md: { type: 'boolean', description: 'Markdown (the default)' },
      html: { type: 'boolean', description: 'One self-contained HTML page' },
      sarif: { type: 'boolean', description: 'SARIF 2.1.0, for code scanning' },
      gitlab: { type: 'boolean', description: 'A GitLab Code Quality report' },
      rdjson: { type: 'boolean', description: 'Diagnostics for reviewdog' },
      wave: { type: 'string', value: 'file', description: 'A wave.json, for times and costs that the verdict lacks' },
      json: { type: 'boolean', description: 'Print a failure as an error document' },
    },
    examples: ['council report verdict.json --html > report.html'],
    run: async ({ args: [file = ''], flags }) => (await import('../council/report.ts')).runReport(file, flags),
  }),
];
