// From flags to the options of the operations.
import { badArgs } from '../../domain/errors.ts';
import type { BenchOptions, CouncilOptions, LaunchOptions, SessionOptions } from '../../features/launch/options.ts';
import type { FlagValues, Invocation } from '../command.ts';
import type { benchFlags, councilFlags, launchFlags, promptFlags, sessionFlags } from '../commands/launch-flags.ts';

function variables(pairs: readonly string[] | undefined): Record<string, string> | undefined {
  const entries = pairs?.map((pair) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw badArgs(`--var "${pair}" has no key=value form.`, 'Write --var key=value.');
    return [key.trim(), value];
  });
  return entries && Object.fromEntries(entries);
}

export function launchOptions(flags: Invocation<typeof launchFlags & typeof promptFlags>['flags']): LaunchOptions {
  return {
    project: flags.cwd,
    prompt: flags.prompt,
    promptFile: flags['prompt-file'],
    template: flags.template,
    artifact: flags.artifact,
    vars: variables(flags.var),
    pack: flags.pack,
    gateway: flags.gateway,
    validateModel: flags['validate-model'],
    maxCost: flags['max-cost'],
    costGate: flags['cost-gate'],
    timeoutMinutes: flags.timeout,
    fallback: flags.fallback,
    tag: flags.tag,
  };
}

export function sessionOptions(flags: FlagValues<typeof sessionFlags>): SessionOptions {
  return {
    agent: flags.agent,
    thinking: flags.thinking,
    summaryLength: flags['summary-length'],
    includeContext: flags.context,
    sessionId: flags['session-id'],
    sessionDir: flags['session-dir'],
    client: flags.client,
    coworkProcess: flags['cowork-process'],
    contextTurns: flags['context-turns'],
    contextSince: flags['context-since'],
    contextMaxTokens: flags['context-max-tokens'],
    mcp: flags.mcp,
    mcpConfig: flags['mcp-config'],
    inheritMcp: flags['no-mcp'] ? false : undefined,
    excludeMcp: flags['exclude-mcp'],
  };
}

export function benchOptions(flags: FlagValues<typeof benchFlags>): BenchOptions {
  return {
    models: flags.models,
    council: flags.council,
    councilName: flags['council-name'],
    onComplete: flags['on-complete'],
  };
}

export function councilOptions(flags: Invocation<typeof councilFlags & typeof promptFlags>['flags']): CouncilOptions {
  return {
    ...launchOptions(flags),
    ...benchOptions(flags),
    runId: flags['run-id'],
    outDir: flags['out-dir'],
    chair: flags.chair,
    critic: flags.critic,
    lenses: flags.lenses,
    debate: flags.debate,
    claudeReviewFile: flags['claude-review'],
    tools: flags.tools,
    failOn: flags['fail-on'],
    deadlineMinutes: flags.deadline,
  };
}
