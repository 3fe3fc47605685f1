// `--retry-failed`: the legs of a finished wave that gave no answer, as a new wave with the same messages.

import type { Config } from '../../domain/config/config.ts';
import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { badArgs } from '../../domain/errors.ts';
import type { Message } from '../../domain/leg/message.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { type StoredWave, statusOfWave } from '../../domain/stored-runs.ts';
import { sumUsage } from '../../domain/usage.ts';
import { readHistory } from '../../store/runs/conversation.ts';
import { readWaveBriefing } from '../../store/runs/list.ts';
import { findRun } from '../../store/runs/locate.ts';
import { readLegs, readWaveDocument, readWaveMetadata } from '../../store/runs/read.ts';
import { benchLabel, routerFor } from '../launch/bench.ts';
import { refuseStarvingCeiling } from '../launch/limits.ts';
import type { FanoutOptions } from '../launch/options.ts';
import { equipSession } from '../sidecar/prepare.ts';
import { inheritedSettings } from '../sidecar/resumption.ts';
import { routeLegs, type WantedModel } from './legs.ts';
import type { FanoutPlan } from './plan.ts';

/** The saved messages are sent again, so nothing that would shape new ones can be given. */
const INHERITED = [
  'prompt',
  'promptFile',
  'template',
  'artifact',
  'vars',
  'summaryLength',
  'sessionId',
  'sessionDir',
  'includeContext',
  'contextTurns',
  'contextSince',
  'contextMaxTokens',
  'council',
  'tag',
] as const;

function finishedWave(waveId: string, searchedFrom: string): StoredWave {
  const found = findRun(searchedFrom, waveId);
  if (found?.type !== 'wave') throw badArgs(`There is no wave "${waveId}".`, 'Run amicus list to see the ids.');
  const wave = readWaveMetadata(found.project, waveId);
  if (wave.councilRunId) {
    throw badArgs(`${waveId} is part of a council.`, `Run amicus council resume ${wave.councilRunId}.`);
  }
  if (statusOfWave(wave) === 'running') {
    throw badArgs(`${waveId} is still running.`, `Wait for it: amicus watch ${waveId}`);
  }
  return { ...wave, project: found.project };
}

/** All the legs of a wave are sent the same, so one that never started takes another's. */
function messagesFirstSent({ project, taskId, legs }: StoredWave, legId: string): Message[] {
  for (const id of [legId, ...legs]) {
    const history = readHistory(project, id);
    const firstReply = history.findIndex(({ role }) => role === 'assistant');
    const opening = firstReply < 0 ? history : history.slice(0, firstReply);
    if (opening.at(-1)?.role === 'user') return opening;
  }
  throw badArgs(`The messages that ${taskId} sent were not saved.`, 'Run the fanout again with its prompt.');
}

/** The model that the leg was first sent to, unless it never had a route or the gateway is to change. */
function wantedBy({ model, modelInput = model, fallback }: SessionMetadata, { gateway }: FanoutOptions): WantedModel {
  const resolved = fallback?.from ?? model;
  return { modelInput, model: gateway || resolved === modelInput ? undefined : resolved };
}

/** Gives the wave's own document when it has nothing to retry. */
export async function planRetry(
  waveId: string,
  options: FanoutOptions,
  from: string,
  config: Config,
): Promise<FanoutPlan | WaveDocument> {
  const given = INHERITED.find((name) => options[name] !== undefined);
  if (given)
    throw badArgs(
      `A retry takes its prompt, context, models and tag from ${waveId}.`,
      phrase`Leave out ${option(given, options[given] === false ? false : undefined)}.`,
    );
  const wave = finishedWave(waveId, from);
  const { project, prompt, tag, pack, retriedBy = [] } = wave;
  const isChosen = ({ model, modelInput }: SessionMetadata): boolean =>
    options.models?.some((name) => name === model || name === modelInput) ?? true;
  const failed = readLegs(project, wave).filter((leg) => leg.status !== 'complete' && isChosen(leg));
  if (!failed[0]) {
    const notice = `${waveId} has no failed leg${options.models ? ' of those models' : ''} to retry.`;
    options.onNotice?.(notice);
    return { ...readWaveDocument(project, waveId), notices: [notice], exitCode: 0 };
  }
  refuseStarvingCeiling(wave, failed, failed.length / wave.legs.length, options);
  const inherited = inheritedSettings(failed[0]);
  if (options.agent !== undefined && options.agent !== inherited.mode) {
    throw badArgs(
      `The messages of ${waveId} were written for the ${inherited.mode} agent.`,
      phrase`Leave out ${option('agent')}.`,
    );
  }
  const { notices, ...equipment } = await equipSession(options, {
    project,
    interactive: false,
    defaultAgent: inherited.mode,
  });
  if (retriedBy.length > 0) {
    notices.push(`${waveId} was retried before, as ${retriedBy.join(', ')}; its failed legs run again.`);
  }
  const router = routerFor(options, config);
  const routed = await routeLegs(
    failed.map((leg) => wantedBy(leg, options)),
    router,
    options,
    config,
  );
  const legs = routed.map((leg, index) => {
    const legId = failed[index]?.taskId ?? '';
    const thinking = options.thinking ?? inherited.thinking;
    return { ...leg, ...equipment, thinking, messages: messagesFirstSent(wave, legId), retryOf: { waveId, legId } };
  });
  return {
    project,
    prompt,
    tag,
    pack,
    legs,
    retryOf: waveId,
    earlierMaxCost: wave.maxCost,
    councilName: benchLabel(options),
    briefing: readWaveBriefing(project, waveId) ?? wave.briefing,
    notices: [...router.notices, ...notices],
    effective: (document) =>
      document.legs.map(({ model, status, usage, retryOf: origLegId = '' }, index) => ({
        origLegId,
        model,
        status,
        usage: sumUsage([failed[index]?.usage ?? [], usage ?? []].flat()),
      })),
  };
}
