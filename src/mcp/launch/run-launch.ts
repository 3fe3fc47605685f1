// The process that carries out one launch. Once the run has begun it needs nothing from the server.

import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { TERMINAL_EVENTS } from '../../domain/endings.ts';
import { toAmicusError } from '../../domain/errors.ts';
import type { StartedRun } from '../../features/launch/options.ts';
import type {
  CouncilRequest,
  Launched,
  LaunchReport,
  LaunchRequest,
  SessionRequest,
  Setting,
  Unsaved,
} from './messages.ts';

function report(message: LaunchReport): void {
  // The callback takes the error when the server has gone.
  if (process.connected) process.send?.(message, () => {});
}

type Ended = CouncilRun | WaveDocument | null;

async function runOnBench(request: Exclude<LaunchRequest, SessionRequest>, setting: Setting): Promise<Ended> {
  switch (request.kind) {
    case 'fanout':
      return (await import('../../features/fanout/run-fanout.ts')).runFanout({ ...request.options, ...setting });
    case 'council':
      return (await import('../../features/council/run-council.ts')).runCouncil({ ...request.options, ...setting }, {});
    case 'review':
      return (await import('../../features/review/run-review.ts')).runReview({ ...request.options, ...setting });
    case 'ask':
      return (await import('../../features/ask/run-ask.ts')).runAsk({ ...request.options, ...setting });
    case 'prove':
      return (await import('../../features/proof/prove-issues.ts')).proveIssues({ ...request.options, ...setting });
    case 'council-resume':
      return (await import('../../features/council/resume.ts')).resumeCouncil({ ...request.options, ...setting });
  }
}

async function estimate({ kind, options: given }: CouncilRequest, setting: Setting): Promise<Launched['estimate']> {
  const options = { ...given, ...setting };
  if (kind === 'ask') return (await import('../../features/ask/run-ask.ts')).estimateAsk(options);
  if (kind === 'council') return (await import('../../features/council/estimate.ts')).estimateCouncil(options);
  return (await (await import('../../features/review/run-review.ts')).estimateReview(options)) ?? undefined;
}

/** After a fault of the disk, a council gives its answers as notices, and a wave has them in its document. */
function unsavedOf(ended: Ended, notices: readonly string[]): Unsaved | undefined {
  if (!ended?.error) return undefined;
  if (ended.type === 'wave') {
    const hasAnswers = ended.legs.some(({ summary }) => summary);
    return hasAnswers && ended.exitCode === 1
      ? { error: ended.error, answers: JSON.stringify(ended, null, 2) }
      : undefined;
  }
  const { code, message, hint } = ended.error;
  return code === 'INTERNAL'
    ? { error: [message, hint].filter(Boolean).join('. '), answers: notices.join('\n\n') }
    : undefined;
}

function isSession(request: LaunchRequest): request is LaunchRequest & SessionRequest {
  return ['start', 'continue', 'resume'].includes(request.kind);
}

export async function runLaunch(request: LaunchRequest, signal: AbortSignal): Promise<void> {
  const launched: Launched = { notices: [] };
  const laterNotices: string[] = [];
  let announced = false;
  const announce = (): void => {
    if (!announced) report({ type: 'launched', ...launched });
    announced = true;
  };
  const isWave = request.kind === 'fanout' || (request.kind === 'ask' && request.options.model !== undefined);
  const terminalEvent = TERMINAL_EVENTS[isWave ? 'wave' : 'council-run'];
  const setting: Setting = {
    project: request.project,
    signal,
    onNotice: (notice) => void (announced ? laterNotices : launched.notices).push(notice),
    onEvent: (event) => void (event.event === terminalEvent && report({ type: 'ended', event })),
    onStarted(run: StartedRun): void {
      launched.run = run;
      // A session is announced once its window is up; any other run after the notices that it starts with.
      if (!isSession(request)) setImmediate(announce);
    },
  };
  try {
    if (isSession(request)) {
      const { openSession } = await import('./session.ts');
      const { done, window } = await openSession(request, setting);
      launched.window = window;
      announce();
      await done;
    } else if ('dryRun' in request && request.dryRun) launched.estimate = await estimate(request, setting);
    else {
      const unsaved = unsavedOf(await runOnBench(request, setting), laterNotices);
      announce();
      if (unsaved) report({ type: 'unsaved', ...unsaved });
    }
    announce();
  } catch (error) {
    const { code, wording } = toAmicusError(error);
    report({ type: 'refused', error: { code, ...wording } });
  }
}
