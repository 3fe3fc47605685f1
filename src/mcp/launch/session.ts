import { applyPack } from '../../features/packs/apply.ts';
import { continueSession } from '../../features/sidecar/continue.ts';
import { earlierSession, type Session, type StartOptions } from '../../features/sidecar/launch.ts';
import { resumeSession } from '../../features/sidecar/resume.ts';
import { startSession } from '../../features/sidecar/start.ts';
import type { Launched, SessionRequest, Setting } from './messages.ts';

function withUsableAgent(options: StartOptions, agent: string | undefined): StartOptions {
  if (!options.noUi || agent !== 'Chat') return options;
  options.onNotice?.('Chat needs a window to ask in, so this session runs as Build: it edits and runs without asking.');
  return { ...options, agent: 'Build' };
}

async function launchSession(request: SessionRequest, given: StartOptions): Promise<Session> {
  if (request.kind === 'start') {
    const { options } = await applyPack('solo', given);
    return startSession(withUsableAgent(options, options.agent));
  }
  const { agent, mode } = earlierSession(request.id, given);
  // An agent that ran a session headless does not expect its sequel to wait for a person.
  const options = withUsableAgent({ ...given, noUi: given.noUi ?? mode === 'headless' }, given.agent ?? agent);
  return (request.kind === 'resume' ? resumeSession : continueSession)(request.id, options);
}

/** Launches a session, and opens its window if it is interactive. */
export async function openSession(
  request: SessionRequest,
  setting: Setting,
): Promise<{ done: Promise<unknown>; window?: Launched['window'] }> {
  let markStarted = (): void => {};
  const started = new Promise<void>((resolve) => (markStarted = resolve));
  const onStarted: Setting['onStarted'] = (run) => {
    setting.onStarted?.(run);
    markStarted();
  };
  const session = await launchSession(request, { ...request.options, ...setting, onStarted });
  const { model, project, done } = session;
  // The caller uses the id at once, so the session must be on disk first.
  await Promise.race([started, done]);
  if (!session.interactive) return { done };
  try {
    const { openSessionWindow } = await import('../../web/open.ts');
    return { done, window: await openSessionWindow(session, { model, project, position: request.position }) };
  } catch (error) {
    session.abort();
    throw error;
  }
}
