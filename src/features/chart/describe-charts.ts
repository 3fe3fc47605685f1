import { badArgs } from '../../domain/errors.ts';
import { allMachines, machines } from '../../machines/index.ts';
import { type Chart, chartOf } from './graph.ts';
import { type ChartLayout, layOutChart } from './layout.ts';

/** The state chart of the machine named, or of every machine. */
export function charts(machine?: string): Chart[] {
  const named = Object.entries(allMachines).filter(([name]) => name === (machine?.toLowerCase() ?? name));
  if (named.length > 0) return named.map(([name, definition]) => chartOf(name, definition));
  throw badArgs(`There is no machine "${machine}".`, `Choose one of: ${Object.keys(allMachines).join(', ')}.`);
}

export function chartLayouts(machine?: string): ChartLayout[] {
  return charts(machine).map((chart) => layOutChart(chart));
}

/** For the Workspace, which shows only the charts of a run. */
export function runChartLayouts(): ChartLayout[] {
  return Object.entries(machines).map(([name, machine]) => layOutChart(chartOf(name, machine), { compact: true }));
}
