// What start, continue and resume share.

import { launchSession } from '../../actors/session.ts';
import type { Config } from '../../domain/config/config.ts';
import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { charsOf } from '../../domain/leg/history.ts';
import type { SessionHandle } from '../../domain/leg/session.ts';
import type { OptionsOf } from '../../domain/options/options.ts';
import { option } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { phrase } from '../../domain/phrase.ts';
import { foldHeader } from '../../domain/prompts/session.ts';
import type { Route } from '../../domain/route.ts';
import { resolveProject, sessionDir } from '../../store/paths.ts';
import { randomHex } from '../../store/random.ts';
import { hasSession } from '../../store/runs/claim.ts';
import { locateRun } from '../../store/runs/locate.ts';
import { readSessionMetadata } from '../../store/runs/read.ts';
import { fallbacksOf, routerFor } from '../launch/bench.ts';
import { launchLimits } from '../launch/limits.ts';
import type { RunControls } from '../launch/options.ts';
import { guardPrices } from '../launch/price-guard.ts';
import { recordOptions } from '../packs/recorded-options.ts';
import { clientOf } from './context.ts';

export interface StartOptions extends OptionsOf<'start'>, RunControls {}

export interface Session extends SessionHandle {
  model: string;
  project: string;
  interactive: boolean;
  /** The lines that go before the summary of a folded session. */
  foldHeader: string;
}

interface Routing {
  route: Route;
  fallbacks: Route[];
  notices: string[];
}

type Plan = Omit<Parameters<typeof launchSession>[0], 'limits' | 'interactive' | 'summaryLength'>;

export function newTaskId({ taskId }: StartOptions, project: string): string {
  if (taskId === undefined) return randomHex(8);
  if (!hasSession(project, checkId(taskId, 'task id'))) return taskId;
  throw badArgs(`The id ${taskId} is taken.`, `Choose another, or go on with it: amicus resume ${taskId}`);
}

/** A session that has ended, with the project where it is now. */
export function earlierSession(id: string, options: StartOptions): SessionMetadata {
  if (options.tag !== undefined)
    throw badArgs('The tag is inherited from the earlier session.', phrase`Leave out ${option('tag')}.`);
  const { type, project } = locateRun(resolveProject(options.project), id);
  if (type === 'council-run') {
    const hint = `To ask it something, run amicus ask --about ${id} "Why?". To finish it, run amicus council resume ${id}.`;
    throw new AmicusError('BAD_SESSION', `${id} is a council, not a session.`, hint);
  }
  const metadata = readSessionMetadata(project, id);
  if (metadata.status !== 'running') return { ...metadata, project };
  throw new AmicusError('BAD_SESSION', `${id} is still running.`, `Wait for it, or stop it: amicus abort ${id}`);
}

/** `model` is what the user names, or the session whose model is inherited. */
export async function routeSession(
  model: string | SessionMetadata,
  options: StartOptions,
  config: Config,
): Promise<Routing> {
  const router = routerFor(options, config);
  const inherit = async ({ model, modelInput = model }: SessionMetadata): Promise<Route> => ({
    // The resolved id, since an alias may have moved on; but that id also names the gateway.
    ...(await router.route(options.gateway ? modelInput : model, { inherited: true })),
    modelInput,
  });
  const route = await (typeof model === 'string' ? router.route(model) : inherit(model));
  const fallbacks = await fallbacksOf(route, router, options, config);
  return { route, fallbacks, notices: router.notices };
}

export function launch(plan: Plan, notices: readonly string[], options: StartOptions, config: Config): Session {
  const { route, project, taskId } = plan;
  const limits = launchLimits(options, config);
  const promptChars = charsOf([...plan.history, ...plan.messages]);
  for (const notice of [...notices, ...guardPrices([route], promptChars, options, config)]) options.onNotice?.(notice);
  const interactive = !options.noUi;
  const handle = launchSession(
    {
      ...plan,
      // An agent brings its own tools.
      toolbox: route.gateway === 'agent' ? undefined : plan.toolbox,
      limits,
      interactive,
      summaryLength: options.summaryLength ?? OPTIONS.summaryLength.default,
    },
    options,
  );
  if (plan.op !== 'resume') recordOptions(sessionDir(project, taskId), options);
  const header = foldHeader({ nonce: randomHex(16), model: route.model, taskId, client: clientOf(options), project });
  return { ...handle, model: route.model, project, interactive, foldHeader: header };
}
