import { resolve } from 'node:path';
import type { CouncilLaunch } from '../../actors/council.ts';
import { JOURNAL_FORMAT, Journal } from '../../actors/journal.ts';
import { canBeCompleted } from '../../domain/council/history.ts';
import { PARTS_UNASKED } from '../../domain/council/parts/schedule.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import { ceilingToJudgeAgain, howToResume } from '../../domain/council/resume-hints.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { Entry, JournalEntry } from '../../domain/documents/council/journal.ts';
import { AmicusError } from '../../domain/errors.ts';
import { checkId, isId } from '../../domain/ids.ts';
import type { OptionsOf } from '../../domain/options/options.ts';
import type { Route } from '../../domain/route.ts';
import { MINUTE_MS } from '../../domain/units.ts';
import { loadConfig } from '../../store/config/config.ts';
import { isDirectory } from '../../store/files/inspect.ts';
import { resolveProject } from '../../store/paths.ts';
import { awaitHolder } from '../../store/runs/claim.ts';
import { claimCouncilDir } from '../../store/runs/council-dir.ts';
import { findRun } from '../../store/runs/locate.ts';
import { readCouncilRun } from '../../store/runs/read.ts';
import { readEvents } from '../../store/runs/results.ts';
import { holdsRun, readJournal, restoreRunFile } from '../../store/runs/run-file.ts';
import { routerFor } from '../launch/bench.ts';
import type { RunControls } from '../launch/options.ts';
import { readDecided } from '../scoring/verdict.ts';
import { executeCouncil } from './execute-council.ts';
import { readOnlyToolbox } from './plan.ts';

export interface ResumeCouncilOptions extends OptionsOf<'councilResume'>, RunControls {
  /** The run's id, or its directory. */
  run: string;
}

function locate(options: ResumeCouncilOptions): { runDir: string; project: string } {
  const project = resolveProject(options.project);
  const found = isId(options.run) ? findRun(project, options.run) : undefined;
  const foundDir = found?.type === 'council-run' ? found.dir : undefined;
  // The run of a read-only project is found through its own directory, which is not its project.
  if (found && foundDir && foundDir !== found.project) return { runDir: foundDir, project: found.project };
  const runDir = foundDir ?? [resolve(options.run), resolve(project, options.run)].find(holdsRun);
  if (runDir) {
    // A directory that was copied from another machine names a project that is not here.
    const recorded = readCouncilRun(runDir).project;
    return { runDir, project: recorded && isDirectory(recorded) ? recorded : project };
  }
  const hint =
    found?.type === 'wave'
      ? `Run amicus fanout --retry-failed ${found.id}.`
      : found
        ? `Run amicus resume ${found.id}.`
        : "Give a council's id from amicus list, or its run directory.";
  throw new AmicusError('BAD_SESSION', `There is no council "${options.run}" in ${project}.`, hint);
}

function latestPlan(journal: readonly JournalEntry[], runDir: string): Entry<'plan'> {
  const entry = journal.findLast((line) => line.kind === 'plan');
  const refuse = (why: string, hint: string): AmicusError =>
    new AmicusError('BAD_SESSION', `The run in ${runDir} cannot be resumed: ${why}.`, hint);
  if (!entry) throw refuse('it has no journal', 'Start a new run.');
  if (entry.format > JOURNAL_FORMAT) throw refuse('a newer amicus wrote it', 'Run amicus update.');
  if (entry.plan.labels.scripted) throw refuse('its scripted provider is gone', 'Run amicus demo again.');
  return entry;
}

/** Addresses come from today's config, so that a file in a run directory can never send a key or material elsewhere. */
async function rerouted(
  { bench, chair }: CouncilPlan,
  { customModels }: RunControls,
): Promise<Pick<CouncilPlan, 'bench' | 'chair'>> {
  const config = loadConfig();
  const reroute = async (route: Route): Promise<Route> => {
    const wanted = route.gateway === 'direct' ? 'direct' : 'auto';
    const router = routerFor({ gateway: wanted, validateModel: false, customModels }, config);
    const { gateway, provider, baseURL, flavor, concurrency, contextTokens, price } = await router.route(route.model, {
      inherited: true,
    });
    // A local server may have been given a longer window since a prompt was refused.
    const window = { contextTokens: contextTokens ?? route.contextTokens };
    // The user may have given the true price since, as the notice of a borrowed one asks.
    const cost = { price: price && !price.borrowedFrom ? price : (route.price ?? price) };
    return { ...route, gateway, provider, baseURL, flavor, concurrency, ...window, ...cost };
  };
  const seats = bench.map(async ({ seat, route, fallbacks }) => {
    const [own = route, ...substitutes] = await Promise.all([route, ...fallbacks].map(reroute));
    return { seat, route: own, fallbacks: substitutes };
  });
  return { bench: await Promise.all(seats), chair: chair && (await reroute(chair)) };
}

/** Whether no further call could add to the run. */
function lacksNothing(run: CouncilRun, runDir: string): boolean {
  if (run.status !== 'partial') return run.status === 'complete';
  const journal = readJournal(runDir);
  return journal.length === 0 || run.scripted === true || !canBeCompleted(run, new Journal(journal).hasLostCalls);
}

/** With no ceiling, each resume of a run that has its verdict reviews as many more parts as a new run would. */
function nextPartLimit({ partLimit }: CouncilPlan, { status }: CouncilRun): number | undefined {
  return partLimit && status === 'partial' ? partLimit + PARTS_UNASKED : partLimit;
}

/** Why a run keeps its verdict: a late review would set that aside, and the ceiling may not pay for a new one. */
function ceilingTooLow(run: CouncilRun, plan: CouncilPlan): string | undefined {
  if (run.status !== 'partial') return undefined;
  const ceiling = ceilingToJudgeAgain(plan, Object.keys(run.labelMap ?? {}).length, run.usage?.cost.amount ?? 0);
  const command = ceiling && howToResume(plan, ceiling);
  const why = 'its ceiling may not pay for the missing reviews and for judging them all again';
  return command && `${run.runId} keeps its verdict, and no call is made: ${why}. To go on: ${command}`;
}

/** A council that no process is running. */
export interface StoppedCouncil {
  run: CouncilRun;
  journal: readonly JournalEntry[];
  /** As it was stored, with the limits that it would go on under. */
  plan: CouncilPlan;
}

/** How a further process differs from the last. */
interface Continuation extends Pick<CouncilLaunch, 'reopens' | 'addsProofs'> {
  changes: Partial<CouncilPlan>;
}

function asFound(run: CouncilRun, runDir: string): CouncilRun {
  return { ...run, options: { ...run.options, outDir: runDir } };
}

/** Runs a council again from its journal. `decide` is asked once the run is claimed, and gives undefined to leave it as it is. */
export async function continueCouncil(
  options: ResumeCouncilOptions,
  decide: (stopped: StoppedCouncil) => Continuation | undefined,
): Promise<CouncilRun> {
  const { maxCost, timeoutMinutes } = options;
  const { runDir, project } = locate(options);
  restoreRunFile(runDir);
  const runId = checkId(readCouncilRun(runDir).runId, 'run id');
  await awaitHolder(runId, runDir, options.onNotice);
  // The claim that follows takes the place of the one that tells when the run was last seen.
  const { crashedAt } = readCouncilRun(runDir);
  const release = claimCouncilDir({ project, runId, runDir }, true);
  try {
    const stored = asFound(readCouncilRun(runDir), runDir);
    const earlierJournal = readJournal(runDir);
    const { plan: earlier, nonce } = latestPlan(earlierJournal, runDir);
    const timeoutMs = timeoutMinutes === undefined ? earlier.limits.timeoutMs : timeoutMinutes * MINUTE_MS;
    const limits = { ...earlier.limits, timeoutMs, maxCost: maxCost ?? earlier.limits.maxCost, face: options.face };
    const continuation = decide({ run: stored, journal: earlierJournal, plan: { ...earlier, limits } });
    if (!continuation) return stored;
    const { changes, reopens, addsProofs } = continuation;
    const plan: CouncilPlan = {
      ...earlier,
      ...changes,
      ...(await rerouted(earlier, options)),
      runId,
      runDir,
      project,
      limits,
      toolbox: earlier.toolbox && readOnlyToolbox(earlier.toolbox.builtin, project),
    };
    const earlierRun = { earlierJournal, earlierStages: stored.stages, earlierEvents: readEvents(runDir), crashedAt };
    // A kill can fall between the writes of verdict.json and decisions.json. The journal then has the decisions.
    const decided = stored.completedAt || addsProofs ? readDecided(runDir) : undefined;
    return await executeCouncil({ plan, nonce, ...earlierRun, reopens, addsProofs, decided }, options);
  } finally {
    release();
  }
}

/** Makes the calls that a run lacks, however it ended. A run that lacks none is returned as it is. */
export async function resumeCouncil(options: ResumeCouncilOptions): Promise<CouncilRun> {
  const { runDir } = locate(options);
  restoreRunFile(runDir);
  const found = readCouncilRun(runDir);
  if (lacksNothing(found, runDir)) {
    options.onNotice?.(`${found.runId} has finished, so no call is made. For other limits, start a new run.`);
    return asFound(found, runDir);
  }
  return continueCouncil(options, ({ run, plan }) => {
    // Another process may have finished the run just before the claim.
    if (lacksNothing(run, runDir)) return undefined;
    const tooLow = ceilingTooLow(run, plan);
    if (tooLow) {
      options.onNotice?.(tooLow);
      return undefined;
    }
    // The owner of a run that was killed never wrote `completedAt`.
    const reopens = (Boolean(run.completedAt) && run.status !== 'aborted') || undefined;
    return { reopens, changes: { partLimit: options.maxCost === undefined ? nextPartLimit(plan, run) : undefined } };
  });
}
