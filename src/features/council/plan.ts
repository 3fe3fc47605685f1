// The pre-flight: everything that can refuse a council does so here, before any file is written or call made.

import { resolve } from 'node:path';
import type { Config } from '../../domain/config/config.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import { COUNCIL_PART } from '../../domain/council/stage-table.ts';
import { windowNotices } from '../../domain/council/window-notices.ts';
import { badArgs } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { READ_TOOLS, type ToolboxSpec } from '../../domain/leg/tools.ts';
import { option } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { phrase } from '../../domain/phrase.ts';
import { briefingTitle } from '../../domain/run-title.ts';
import { maskKnownSecrets } from '../../domain/secrets/known-secrets.ts';
import { loadConfig } from '../../store/config/config.ts';
import { issuedTokens } from '../../store/config/token-command.ts';
import { defaultRunDir, resolveProject } from '../../store/paths.ts';
import { randomHex } from '../../store/random.ts';
import { checkIdIsFree, checkPartsAreFree } from '../../store/runs/claim.ts';
import { checkOutDir, hasForeignIgnoreFile } from '../../store/runs/council-dir.ts';
import { benchLabel } from '../launch/bench.ts';
import { launchLimits } from '../launch/limits.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { readPrompt } from '../launch/prompt.ts';
import { applyPack } from '../packs/apply.ts';
import { readClaudeReview } from './claude-review.ts';
import { intentOf } from './intent.ts';
import { withParts } from './plan-parts.ts';
import { droppedNotes, seatCouncil } from './seating.ts';

export interface PlannedCouncil {
  plan: CouncilPlan;
  /** The options as given, with those of the pack. */
  options: CouncilOptions;
  notices: string[];
}

export function readOnlyToolbox(tools: readonly string[] | undefined, project: string): ToolboxSpec | undefined {
  if (!tools?.length) return undefined;
  return { project, mode: 'Plan', builtin: READ_TOOLS.filter((tool) => tools.includes(tool)), mcpServers: [] };
}

function configFor({ scripted }: CouncilExtras): Config {
  return scripted ? { providers: { [scripted.providerId]: { baseURL: scripted.baseURL } } } : loadConfig();
}

export async function planCouncil(given: CouncilOptions, extras: CouncilExtras): Promise<PlannedCouncil> {
  const { options, pack, warnings } = await applyPack('council', given);
  const { failOn = null, claudeReviewFile, tag, template } = options;
  const intent = intentOf(options);
  if (options.quick && options.debate) {
    throw badArgs(
      'A quick run has no cross-review, so it has nothing to debate.',
      phrase`Pass ${option('debate', false)} for a quick run, or ${option('quick', false)} for a debate.`,
    );
  }
  const project = resolveProject(options.project);
  const config = configFor(extras);
  const limits = launchLimits(options, config);
  const runId = checkId(options.runId ?? randomHex(8), 'run id');
  const runDir = resolve(project, options.outDir ?? defaultRunDir(project, runId, config.runsDir));
  checkOutDir(runDir);
  checkIdIsFree(project, runId);
  if (options.runId !== undefined) checkPartsAreFree(project, runId, COUNCIL_PART);
  if (extras.proof) await (await import('./proof-workspace.ts')).requireSandbox(Boolean(extras.scripted));
  const toolbox = readOnlyToolbox(options.tools, project);
  const prompt = await readPrompt(options, project);
  const claudeReview = claudeReviewFile === undefined ? null : readClaudeReview(claudeReviewFile);
  const { bench, chair, dropped, notices } = extras.seating ?? (await seatCouncil(options, config));
  const whole: CouncilPlan = {
    runId,
    createdAt: new Date().toISOString(),
    project,
    runDir,
    bench,
    chair,
    limits,
    failOn,
    toolbox,
    toolsRead: extras.toolsRead,
    excluded: extras.excluded,
    // A token command runs when a seat is routed, which is after the material was read.
    material: maskKnownSecrets(prompt.text, issuedTokens()),
    materialTruncated: extras.materialTruncated ?? false,
    coverage: extras.coverage,
    recall: extras.recall,
    reviewedCode: extras.reviewedCode,
    proof: extras.proof,
    claudeReview,
    intent,
    debate: options.debate ?? false,
    quick: options.quick || undefined,
    thinking: options.thinking,
    gateway: options.gateway ?? OPTIONS.gateway.default,
    notes: [...(extras.notes ?? []), ...droppedNotes(dropped, options.council)],
    labels: {
      title: extras.title ?? briefingTitle(prompt.text),
      councilName: benchLabel(options),
      tag,
      template,
      pack,
      scripted: extras.scripted ? true : undefined,
      droppedMembers: dropped.length > 0 ? dropped : undefined,
    },
  };
  const plan = await withParts(whole, extras, async (briefing) => {
    const { text } = await readPrompt({ ...options, prompt: briefing }, project);
    return maskKnownSecrets(text, issuedTokens());
  });
  if (hasForeignIgnoreFile(runDir)) {
    notices.push(`${runDir} has a .gitignore of its own, so git may list the run's files. They hold the material.`);
  }
  return { plan, options, notices: [...warnings, ...prompt.notices, ...notices, ...windowNotices(plan)] };
}
