// A council on the scripted provider, for tests that go through the built CLI.
import { onTestFinished } from 'vitest';
import { type ScriptedReply, type ScriptedRequest, startScriptedProvider } from '../../src/scripted/provider.ts';
import { MATERIAL, usualReply } from './replies.ts';
import { sandbox } from './sandbox.ts';

export * from './replies.ts';

export type Override = (request: ScriptedRequest) => ScriptedReply | undefined | Promise<ScriptedReply | undefined>;

interface Options {
  config?: object;
  env?: Record<string, string>;
  /** Dollars per token, for every model. */
  pricing?: { prompt: number; completion: number };
}

/**
 * A sandbox with brief.md, and the aliases a to f and boss for the local models lab/a and so on.
 * `override` gives the replies that differ from the usual. The provider closes with the test.
 */
export async function scriptedCouncil(override: Override = () => undefined, { config, env, pricing }: Options = {}) {
  const provider = await startScriptedProvider(async (request) => (await override(request)) ?? usualReply(request));
  onTestFinished(() => provider.close());
  const aliases = Object.fromEntries([...'abcdef', 'boss'].map((name) => [name, `lab/${name}`]));
  const lab = { type: 'openai-compatible', baseURL: provider.baseURL, flavor: 'generic', pricing };
  const box = sandbox({ config: { aliases, providers: { lab }, ...config }, env: { AMICUS_LEG_RETRIES: '0', ...env } });
  box.write('brief.md', MATERIAL);
  /** The run is "r", in council-r; with no --models the bench is a, b and c. */
  const args = (...flags: string[]) => [
    ...['council', 'run', '--prompt-file', 'brief.md', '--run-id', 'r'],
    ...(flags.includes('--models') || flags.includes('--council') ? [] : ['--models', 'a,b,c']),
    ...flags,
  ];
  return {
    ...box,
    provider,
    args,
    council: (...flags: string[]) => box.run(args(...flags)),
    runFile: (name: string) =>
      name.endsWith('.json')
        ? box.readJson('council-r', name)
        : name.endsWith('.jsonl')
          ? box.readLines('council-r', name)
          : box.read('council-r', name),
    spendRows: () => box.readLines(box.configDir, 'spend-ledger.jsonl'),
    /** The leg of each request so far, without the run's id. */
    legsCalled: () => provider.requests.map(({ legId }) => legId?.replace(/^r-/, '')),
  };
}
