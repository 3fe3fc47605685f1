import type { Command } from '../command.ts';
import { askCommands } from './ask.ts';
import { chartCommands } from './chart.ts';
import { demoCommands } from './demo.ts';
import { fixCommands } from './fix.ts';
import { hostsCommands } from './hosts.ts';
import { modelsCommands } from './models.ts';
import { observeCommands } from './observe.ts';
import { packsCommands } from './packs.ts';
import { proveCommands } from './prove.ts';
import { reportCommands } from './report.ts';
import { reviewCommands } from './review.ts';
import { runsCommands } from './runs.ts';
import { scoringCommands } from './scoring.ts';
import { sidecarCommands } from './sidecar.ts';

/** Help lists the commands of each group in this order. */
export const commands: readonly Command[] = [
  ...demoCommands,
  ...reviewCommands,
  ...askCommands,
  ...proveCommands,
  ...fixCommands,
  ...runsCommands,
  ...reportCommands,
  ...scoringCommands,
  ...sidecarCommands,
  ...observeCommands,
  ...modelsCommands,
  ...packsCommands,
  ...hostsCommands,
  ...chartCommands,
];
