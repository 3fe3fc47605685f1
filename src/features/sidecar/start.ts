import { AmicusError } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { loadConfig } from '../../store/config/config.ts';
import { resolveProject } from '../../store/paths.ts';
import { readPrompt } from '../launch/prompt.ts';
import { applyPack } from '../packs/apply.ts';
import { fittedTo } from './context.ts';
import { launch, newTaskId, routeSession, type Session, type StartOptions } from './launch.ts';
import { prepareSession } from './prepare.ts';

/** Forks the calling conversation to a model. It throws only before the launch; `done` then holds the outcome. */
export async function startSession(given: StartOptions): Promise<Session> {
  const { options, pack, warnings } = await applyPack('solo', given);
  const project = resolveProject(options.project);
  const taskId = newTaskId(options, project);
  const prompt = await readPrompt(options, project);
  const config = loadConfig();
  const model = options.model ?? config.default;
  if (!model) {
    throw new AmicusError(
      'BAD_MODEL',
      'No model was named, and none is the default.',
      phrase`Pass ${option('model')}, or run amicus setup.`,
    );
  }
  const { notices: routeNotices, ...routing } = await routeSession(model, options, config);
  const { notices, ...prepared } = await prepareSession(fittedTo([routing.route], options), {
    project,
    prompt: prompt.text,
    interactive: !options.noUi,
    defaultAgent: options.noUi ? 'Build' : 'Chat',
  });
  const { thinking, tag } = options;
  return launch(
    { op: 'start', taskId, project, ...routing, ...prepared, history: [], briefing: prompt.text, thinking, tag, pack },
    [...warnings, ...prompt.notices, ...routeNotices, ...notices],
    options,
    config,
  );
}
