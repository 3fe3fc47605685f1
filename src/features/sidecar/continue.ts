import type { OptionsOf } from '../../domain/options/options.ts';
import { loadConfig } from '../../store/config/config.ts';
import { readHistory } from '../../store/runs/conversation.ts';
import type { RunControls } from '../launch/options.ts';
import { readPrompt } from '../launch/prompt.ts';
import { contextWindow, fittedTo } from './context.ts';
import { earlierSession, launch, newTaskId, routeSession, type Session } from './launch.ts';
import { prepareSession } from './prepare.ts';
import { inheritedSettings } from './resumption.ts';
import { historyEntries, selectContext } from './transcripts/turns.ts';

type ContinueOptions = OptionsOf<'continue'> & RunControls;

/** Starts a new session that has an earlier one, or a fanout leg, as its background. */
export async function continueSession(id: string, options: ContinueOptions): Promise<Session> {
  const earlier = earlierSession(id, options);
  const { project, tag } = earlier;
  const inherited = inheritedSettings(earlier);
  const taskId = newTaskId(options, project);
  const prompt = await readPrompt(options, project);
  const config = loadConfig();
  const { notices: routeNotices, ...routing } = await routeSession(options.model ?? earlier, options, config);
  const window = contextWindow(fittedTo([routing.route], options));
  const { notices, ...prepared } = await prepareSession(options, {
    project,
    prompt: prompt.text,
    interactive: !options.noUi,
    defaultAgent: inherited.mode,
    context: selectContext(historyEntries(readHistory(project, id)), window).text,
  });
  const origin = { op: 'continue', continuesFrom: id, tag, thinking: options.thinking ?? inherited.thinking } as const;
  return launch(
    { ...origin, taskId, project, ...routing, ...prepared, history: [], briefing: prompt.text },
    [...prompt.notices, ...routeNotices, ...notices],
    options,
    config,
  );
}
