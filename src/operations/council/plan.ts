// The pre-flight: everything that can refuse a council does so here, before any file is written or call made.
import { resolve } from 'node:path';
import type { Config } from '../../domain/config/config.ts';
import type { BenchSeat, CouncilPlan } from '../../domain/council/plan.ts';
import { CLAUDE, mintSeats } from '../../domain/council/seats.ts';
import { COUNCIL_PART } from '../../domain/council/waves.ts';
import type { Seat } from '../../domain/documents/council/seat.ts';
import type { Note } from '../../domain/documents/note.ts';
import { AmicusError, badArgs, toAmicusError } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { READ_TOOLS, type ToolboxSpec } from '../../domain/leg/tools.ts';
import type { Route } from '../../domain/route.ts';
import { FAIL_ON } from '../../domain/scoring/scales.ts';
import { loadConfig } from '../../store/config/config.ts';
import { resolveProject } from '../../store/paths.ts';
import { randomHex } from '../../store/random.ts';
import { checkIdIsFree, checkPartsAreFree } from '../../store/runs/claim.ts';
import { checkOutDir, hasForeignIgnoreFile } from '../../store/runs/council-dir.ts';
import { benchLabel, chooseBench, fallbacksOf, routerFor } from '../launch/bench.ts';
import { checkPositive, launchLimits } from '../launch/limits.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { checkPriceCap, unpricedNotices } from '../launch/price-guard.ts';
import { readPrompt } from '../launch/prompt.ts';
import { applyPack } from '../packs/apply.ts';
import type { ResolvedBench } from '../routing/bench.ts';
import { readClaudeReview } from './claude-review.ts';

export interface PlannedCouncil {
  plan: CouncilPlan;
  notices: string[];
}

type Seating = Pick<CouncilPlan, 'bench' | 'chair'> & Pick<ResolvedBench, 'dropped'> & { notices: string[] };

export function readOnlyToolbox(tools: readonly string[] | undefined, project: string): ToolboxSpec | undefined {
  if (!tools?.length) return undefined;
  const wanted = tools.map((tool) => tool.toLowerCase());
  const builtin = READ_TOOLS.filter((tool) => wanted.includes(tool));
  const unknown = wanted.find((tool) => !builtin.some((known) => known === tool));
  if (unknown !== undefined) {
    throw badArgs(`A council has no tool "${unknown}".`, `Choose from ${READ_TOOLS.join(', ')}.`);
  }
  return { project, mode: 'Plan', builtin, mcpServers: [] };
}

/** Whoever names only local models expects the material to stay local, and may have forgotten the configured chair. */
function outsideChairNotices(bench: readonly BenchSeat[], chair: Route | null): string[] {
  if (!chair || chair.gateway === 'local' || bench.some(({ route }) => route.gateway !== 'local')) return [];
  return [
    `The bench is local, but the chair in config.json, ${chair.model}, is not, and gets the material too. To keep it local, name a local --chair.`,
  ];
}

/** The configured chair stands aside when it could not serve; a named one is refused. */
function chairOf(options: CouncilOptions, members: readonly string[], { chair }: Config): string | undefined {
  if (options.chair !== undefined) return options.chair;
  const isTaken = chair && (members.includes(chair) || (chair === CLAUDE && options.claudeReviewFile !== undefined));
  return isTaken ? undefined : chair;
}

/** A refusal also says what the command line does not show: a member that was dropped, or a pack's part in it. */
function seatsOf(
  seating: Parameters<typeof mintSeats>[0],
  dropped: Seating['dropped'],
  pack: string | undefined,
): Seat[] {
  try {
    return mintSeats(seating);
  } catch (error) {
    const { code, message, hint } = toAmicusError(error);
    const causes = dropped.map(({ member, reason }) => `${member} is left out: ${reason}`);
    if (pack !== undefined) causes.push(`The pack ${pack} sets what no flag does.`);
    throw new AmicusError(code, [message, ...causes].join(' '), hint);
  }
}

async function seatCouncil(options: CouncilOptions, config: Config): Promise<Seating> {
  const router = routerFor(options, config);
  const { members: models, dropped } = await chooseBench(options, router, config);
  const chairInput = chairOf(options, models, config);
  const { critic, lenses, claudeReviewFile } = options;
  const seating = { models, chair: chairInput, critic, lenses, withClaudeReview: claudeReviewFile !== undefined };
  const seats = seatsOf(seating, dropped, options.pack);
  const [chair, ...bench] = await Promise.all([
    chairInput ? router.route(chairInput) : null,
    ...seats.map(async (seat): Promise<BenchSeat> => {
      const route = await router.route(seat.alias);
      return { seat, route, fallbacks: await fallbacksOf(route, router, options, config) };
    }),
  ]);
  const routes = [...bench.map(({ route }) => route), ...(chair ? [chair] : [])];
  if (options.costGate !== false) checkPriceCap(routes, config);
  const ofChair = options.chair === undefined ? outsideChairNotices(bench, chair) : [];
  return { bench, chair, dropped, notices: [...router.notices, ...unpricedNotices(routes), ...ofChair] };
}

function droppedNotes(dropped: Seating['dropped'], council: string | undefined): Note[] {
  if (dropped.length === 0) return [];
  const note: Note = {
    kind: 'degrade',
    channel: 'dropped-members',
    what: `The council ${council} sits without ${dropped.map(({ member }) => member).join(', ')}`,
    why: [...new Set(dropped.map(({ reason }) => reason))].join(' '),
    effect: 'The bench is smaller',
    remedy: `amicus council show ${council}`,
    data: { members: dropped },
  };
  return [note];
}

function configFor({ scripted }: CouncilExtras): Config {
  return scripted ? { providers: { [scripted.providerId]: { baseURL: scripted.baseURL } } } : loadConfig();
}

export async function planCouncil(given: CouncilOptions, extras: CouncilExtras): Promise<PlannedCouncil> {
  const { options, pack } = await applyPack('council', given);
  const { failOn = null, claudeReviewFile, tag, template } = options;
  const project = resolveProject(options.project);
  const config = configFor(extras);
  const limits = launchLimits(options, config);
  checkPositive(options.deadlineMinutes, '--deadline', 'minutes');
  if (failOn !== null && !FAIL_ON.includes(failOn)) {
    throw badArgs(`A gate cannot fail on "${failOn}".`, `Choose from ${FAIL_ON.join(', ')}.`);
  }
  const runId = checkId(options.runId ?? randomHex(8), 'run id');
  const runDir = resolve(project, options.outDir ?? `council-${runId}`);
  checkOutDir(runDir);
  checkIdIsFree(project, runId);
  if (options.runId !== undefined) checkPartsAreFree(project, runId, COUNCIL_PART);
  const toolbox = readOnlyToolbox(options.tools, project);
  const prompt = await readPrompt(options, project);
  const claudeReview = claudeReviewFile === undefined ? null : readClaudeReview(claudeReviewFile);
  const { bench, chair, dropped, notices } = await seatCouncil(options, config);
  const plan: CouncilPlan = {
    runId,
    createdAt: new Date().toISOString(),
    project,
    runDir,
    bench,
    chair,
    limits,
    failOn,
    toolbox,
    material: prompt.text,
    materialTruncated: extras.materialTruncated ?? false,
    claudeReview,
    debate: options.debate ?? false,
    gateway: options.gateway ?? 'auto',
    notes: [...(extras.notes ?? []), ...droppedNotes(dropped, options.council)],
    labels: {
      councilName: benchLabel(options),
      tag,
      template,
      pack,
      scripted: extras.scripted ? true : undefined,
      droppedMembers: dropped.length > 0 ? dropped : undefined,
    },
  };
  if (hasForeignIgnoreFile(runDir)) {
    notices.push(`${runDir} has a .gitignore of its own, so git may list the run's files. They hold the material.`);
  }
  return { plan, notices: [...prompt.notices, ...notices] };
}
