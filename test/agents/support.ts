import { fileURLToPath } from 'node:url';
import type { Sandbox } from '../support/sandbox.ts';

const FAKE_AGENT = fileURLToPath(new URL('fake-agent.mjs', import.meta.url));

export const say = (text: string) => ({
  update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
});

/** The command of an agent that follows `script`, and what it has recorded so far. */
export function fakeAgent(box: Sandbox, script: object) {
  const log = box.write('../agent.jsonl', '');
  const recorded = (field: string) => box.readLines(log).filter((entry) => field in entry);
  return {
    command: { command: process.execPath, args: [FAKE_AGENT], env: { FAKE_AGENT: JSON.stringify({ ...script, log }) } },
    env: () => recorded('env')[0].env,
    pids: () => recorded('pid').map(({ pid }) => pid),
    seen: () => recorded('seen').map(({ seen }) => seen),
    answers: () => recorded('answer').map(({ answer }) => answer),
    paramsOf: (name: string) => recorded('method').flatMap(({ method, params }) => (method === name ? [params] : [])),
  };
}
