import { badArgs } from '../../domain/errors.ts';
import { chartLayouts, charts } from '../../features/chart/describe-charts.ts';
import { chartMermaid } from '../../features/chart/mermaid.ts';
import { chartSvg } from '../../features/chart/svg.ts';
import { print } from '../output.ts';

export function chart(machine: string | undefined, { mermaid, svg }: { mermaid?: boolean; svg?: boolean }): number {
  if (mermaid && svg) throw badArgs('--mermaid and --svg cannot be printed together.', 'Give one of them.');
  print(svg ? chartSvg(chartLayouts(machine)) : charts(machine).map(chartMermaid).join('\n\n'));
  return 0;
}
