// A scripted ACP agent. FAKE_AGENT holds its script as JSON; it appends what it receives to the file `script.log`.
import { spawn } from 'node:child_process';
import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const script = JSON.parse(process.env.FAKE_AGENT);
const record = (entry) => appendFileSync(script.log, `${JSON.stringify(entry)}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const answers = [];

let prompts = 0;

async function runTurn(sessionId) {
  const { steps = [], ending } = (prompts++ > 0 && script.next) || script;
  for (const step of JSON.parse(JSON.stringify(steps).replaceAll('$CWD', JSON.stringify(process.cwd()).slice(1, -1)))) {
    if (step.look) record({ seen: readdirSync('.', { recursive: true }).sort() });
    if (step.write) writeFileSync(step.write, 'written');
    if (step.stderr) console.error(step.stderr);
    if (step.update) send({ method: 'session/update', params: { sessionId, update: step.update } });
    if (step.ask) {
      const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
        kind,
        name: kind,
        optionId: kind,
      }));
      send({ id: 'ask', method: 'session/request_permission', params: { sessionId, toolCall: step.ask, options } });
      record({ answer: await new Promise((resolve) => answers.push(resolve)) });
    }
    if (step.spawn) {
      record({
        pid: spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { ...step.spawn, stdio: 'inherit' }).pid,
      });
    }
    if (step.crash) process.stderr.write(step.crash, () => process.exit(3));
    if (step.hang || step.crash) await new Promise(() => setInterval(() => {}, 1000));
  }
  return { stopReason: 'end_turn', ...ending };
}

const results = {
  initialize: () => ({ protocolVersion: 1 }),
  'session/new': () => ({ sessionId: 'one', ...script.session }),
  'session/set_config_option': () => ({ configOptions: script.session.configOptions }),
  'session/prompt': ({ sessionId }) => runTurn(sessionId),
};

record({ pid: process.pid, env: process.env });
console.log('Loaded cached credentials.');
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) return result && answers.shift()(result.outcome.optionId);
  record({ method, params });
  const error = script.errors?.[method];
  send(error ? { id, error } : { id, result: (await results[method]?.(params)) ?? {} });
});
