import { type Command, defineCommand } from '../command.ts';

export const chartCommands: Command[] = [
  defineCommand({
    name: 'chart',
    group: 'advanced',
    args: '[machine]',
    summary: 'Draw the state chart of one machine, such as council, stage or leg, or of all of them',
    flags: {
      mermaid: { type: 'boolean', description: 'As Mermaid (the default)' },
      svg: { type: 'boolean', description: 'As an SVG image' },
    },
    examples: ['chart leg --svg > leg.svg'],
    run: async ({ args, flags }) => (await import('../observe/chart.ts')).chart(args[0], flags),
  }),
];
