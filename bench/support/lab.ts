import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Script, type ScriptedProvider, startScriptedProvider } from '../../src/scripted/provider.ts';
import { closedPort } from '../../test/support/ports.ts';
import { CLI, measure, type Program, type Sample, scratchDir } from './measure.ts';

export const CALL_MS = 200;

/** A scripted provider, and a scratch home and project in which amicus knows it as `lab`. */
export interface Lab {
  provider: ScriptedProvider;
  home: string;
  write(name: string, content: string | object): string;
  /** The program in this lab. Its proxy is a closed port, so that no peer reaches past loopback. */
  program(argv: string[], env?: NodeJS.ProcessEnv): Program;
  amicus(...args: string[]): Program;
  bare(...rounds: number[]): Program;
  /** Runs the program, and counts its calls to the provider. */
  counted(program: Program): Promise<Sample & { calls: number }>;
}

export function labModels(count: number): string {
  return Array.from({ length: count }, (_, index) => `lab/m${index}`).join();
}

export function peerScript(name: string): string {
  return join(import.meta.dirname, '..', 'peers', name);
}

/** Some peers ask for a whole reply, where the scripted provider would stream. */
function streamedIfAsked(script: Script): Script {
  return async (request) => {
    const reply = await script(request);
    if (request.body.stream || request.format === 'google') return reply;
    const choices = [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: reply.text } }];
    const usage = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 };
    return { ...reply, body: { id: 'c', object: 'chat.completion', created: 0, model: request.model, choices, usage } };
  };
}

export async function inLab<Result>(script: Script, work: (lab: Lab) => Promise<Result>): Promise<Result> {
  const provider = await startScriptedProvider(streamedIfAsked(script));
  const [home, cwd] = [scratchDir(), scratchDir()];
  const config = { providers: { lab: { baseURL: provider.baseURL } } };
  mkdirSync(join(home, 'amicus'));
  writeFileSync(join(home, 'amicus', 'config.json'), JSON.stringify(config));
  const nowhere = `http://127.0.0.1:${await closedPort()}`;
  const proxies = { HTTPS_PROXY: nowhere, HTTP_PROXY: nowhere, NO_PROXY: '127.0.0.1' };
  const base = { PATH: process.env.PATH, HOME: home, AMICUS_CONFIG_DIR: join(home, 'amicus'), ...proxies };
  const program: Lab['program'] = (argv, env) => ({ argv, cwd, env: { ...base, ...env }, ownEnv: true });
  try {
    return await work({
      ...{ provider, home, program },
      write(name, content) {
        writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
        return join(cwd, name);
      },
      amicus: (...args) => program([process.execPath, CLI, ...args]),
      bare: (...rounds) => program([process.execPath, peerScript('bare.mjs'), provider.baseURL, ...rounds.map(String)]),
      async counted(contender) {
        provider.requests.length = 0;
        return { ...(await measure(contender)), calls: provider.requests.length };
      },
    });
  } finally {
    await provider.close();
  }
}
