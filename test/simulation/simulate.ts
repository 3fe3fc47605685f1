import assert from 'node:assert/strict';
import { Journal } from '../../src/actors/journal.ts';
import { checkReopenedRun, checkRun } from './checks.ts';
import { checkReopening } from './reopen.ts';
import { isFated, type Scenario } from './scenario.ts';
import { Simulation } from './world.ts';

/** The tally, less what it says of the legs' times and costs. */
function scores({ run, disk }: Simulation) {
  const { runStats: _, ...tally } = disk.files['tally.json'] ?? {};
  return { tally, verdict: run.overallVerdict, error: run.error?.code };
}

/** A crash just after a partial result is written leaves an ended run. The next process reopens it, and may redo a stage. */
function checkDisturbedRun(simulation: Simulation) {
  const entries = simulation.disk.journal.map((line) => JSON.parse(line));
  const hasRedone = entries.some(({ reopens }) => reopens) && new Journal(entries).history.superseded.length > 0;
  (hasRedone ? checkReopenedRun : checkRun)(simulation);
}

/** Runs a scenario undisturbed, then with its crashes and aborts, resuming after each. Gives what it came across. */
export async function simulate(scenario: Scenario): Promise<string[]> {
  const undisturbed = new Simulation(scenario);
  await undisturbed.process();
  checkRun(undisturbed);
  const { run } = undisturbed;
  const seen = [
    `exit ${run.exitCode}`,
    run.error?.code,
    ...new Set(undisturbed.disk.events.map(({ machine, to }) => `${machine} ${to}`)),
    ...(run.degrades ?? []).flatMap((note) => [note.channel, note.data?.fate, note.data?.reason]),
  ];
  const [undisturbedScores, { writes }] = [scores(undisturbed), undisturbed];
  // It takes several more runs, so only a part of the scenarios have it.
  if (scenario.orderSeed % 5 === 0) seen.push(...(await checkReopening(undisturbed, scenario)));
  if (scenario.interruptions.length === 0) return seen;

  // Its replies are the same, and arrive in another order.
  const disturbed = new Simulation({ ...scenario, orderSeed: scenario.orderSeed + 1 });
  const isOver = () => disturbed.run !== undefined && disturbed.run.status !== 'aborted';
  for (const { kind, at } of scenario.interruptions) {
    if (isOver()) break;
    const { crashed } = await disturbed.process({ kind, atWrite: Math.floor(at * writes) });
    if (!crashed) checkDisturbedRun(disturbed);
    seen.push(crashed ? 'crashed' : disturbed.run.status);
  }
  if (!isOver()) await disturbed.process();
  checkDisturbedRun(disturbed);
  if (isFated(scenario)) assert.deepEqual(scores(disturbed), undisturbedScores);
  return seen;
}
