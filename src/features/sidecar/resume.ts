import { endedAt } from '../../domain/endings.ts';
import { AmicusError } from '../../domain/errors.ts';
import type { OptionsOf } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { loadConfig } from '../../store/config/config.ts';
import { settleKilledRuns } from '../../store/ledgers/open-runs.ts';
import { resolveProject } from '../../store/paths.ts';
import { awaitHolder } from '../../store/runs/claim.ts';
import { readHistory } from '../../store/runs/conversation.ts';
import { locateRun } from '../../store/runs/locate.ts';
import { inheritedCeiling, refuseStarvingCeiling } from '../launch/limits.ts';
import type { RunControls } from '../launch/options.ts';
import { millisecondsUntil } from '../observe/live-leg.ts';
import { earlierSession, launch, routeSession, type Session } from './launch.ts';
import { equipSession } from './prepare.ts';
import { inheritedSettings, resumingMessages } from './resumption.ts';

type ResumeOptions = OptionsOf<'resume'> & RunControls;

/** Takes a session up again, under its own id and with its whole history. */
export async function resumeSession(id: string, options: ResumeOptions = {}): Promise<Session> {
  const place = locateRun(resolveProject(options.project), id);
  if (place.type === 'run') await awaitHolder(id, place.dir, options.onNotice);
  const earlier = earlierSession(id, options);
  await settleKilledRuns();
  const { project, briefing, tag, pack, continuesFrom, parentWave, councilRunId } = earlier;
  if (parentWave) {
    const again = councilRunId ? `council resume ${councilRunId}` : `fanout --retry-failed ${parentWave}`;
    const hint = `Follow it up with amicus continue ${id}, or run what failed again with amicus ${again}.`;
    throw new AmicusError('BAD_SESSION', `${id} is a leg of the wave ${parentWave}, and cannot resume alone.`, hint);
  }
  refuseStarvingCeiling(earlier, [earlier], 1, options);
  const inherited = inheritedSettings(earlier);
  const setting = { project, interactive: !options.noUi };
  const { notices, toolbox, mode } = await equipSession(options, { ...setting, defaultAgent: inherited.mode });
  const config = loadConfig();
  const { notices: routeNotices, ...routing } = await routeSession(earlier, options, config);
  const history = readHistory(project, id);
  const summaryLength = options.summaryLength ?? earlier.summaryLength ?? OPTIONS.summaryLength.default;
  const { maxCost, notices: ofCeiling } = inheritedCeiling(options, earlier.maxCost, config);
  const messages = resumingMessages(earlier, history, { ...setting, mode, summaryLength });
  const origin = { op: 'resume', continuesFrom, tag, pack, thinking: options.thinking ?? inherited.thinking } as const;
  const pausedMs = (earlier.pausedMs ?? 0) + (millisecondsUntil(endedAt(earlier), Date.now()) ?? 0);
  return launch(
    { ...origin, pausedMs, taskId: id, project, ...routing, toolbox, mode, history, messages, briefing },
    [...routeNotices, ...notices, ...ofCeiling],
    { ...options, maxCost, summaryLength },
    config,
  );
}
