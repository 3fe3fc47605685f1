import type { Config } from '../../domain/config/config.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import type { RunScope } from '../../domain/leg/records.ts';
import type { AgentMode } from '../../domain/leg/tools.ts';
import { benchLabel, chooseBench, routerFor } from '../launch/bench.ts';
import type { FanoutOptions } from '../launch/options.ts';
import { readPrompt } from '../launch/prompt.ts';
import { fittedTo } from '../sidecar/context.ts';
import { prepareSession } from '../sidecar/prepare.ts';
import { type LegDraft, routeLegs } from './legs.ts';

export interface FanoutPlan extends Pick<RunScope, 'project' | 'briefing' | 'prompt' | 'councilName' | 'tag' | 'pack'> {
  legs: LegDraft[];
  notices: string[];
  retryOf?: string;
  /** The ceiling of the wave that is retried. */
  earlierMaxCost?: number;
  /** For a retry: what its legs and those before them come to. */
  effective?(document: WaveDocument): WaveDocument['effective'];
}

export async function planFanout(
  options: FanoutOptions,
  project: string,
  config: Config,
  defaultAgent: AgentMode,
): Promise<FanoutPlan> {
  const prompt = await readPrompt(options, project);
  const router = routerFor(options, config);
  const { members, dropped } = await chooseBench(options, router, config);
  const routed = await routeLegs(
    members.map((modelInput) => ({ modelInput })),
    router,
    options,
    config,
  );
  const setting = { project, prompt: prompt.text, interactive: false, defaultAgent };
  const fitted = fittedTo(
    routed.map(({ route }) => route),
    options,
  );
  const { notices, ...session } = await prepareSession(fitted, setting);
  return {
    project,
    briefing: prompt.text,
    prompt: prompt.record,
    councilName: benchLabel(options),
    tag: options.tag,
    legs: routed.map((leg) => ({ ...leg, ...session, thinking: options.thinking })),
    notices: [
      ...prompt.notices,
      ...dropped.map(({ member, reason }) => `${member} is left out: ${reason}`),
      ...router.notices,
      ...notices,
    ],
  };
}
