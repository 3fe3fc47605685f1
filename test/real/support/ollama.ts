import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { closedPort } from '../../support/ports.ts';
import { until } from '../../support/sandbox.ts';
import { CACHE, condaProgram, install } from './programs.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const FILES = [
  'config.json',
  'model.safetensors',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
];

function downloadModel() {
  const directory = join(CACHE, 'SmolLM2-135M-Instruct');
  for (const file of FILES.filter((name) => !existsSync(join(directory, name)))) {
    const partial = join(directory, `${file}.part`);
    install('curl', ['-fsSL', '--create-dirs', '-o', partial, `https://huggingface.co/${MODEL}/resolve/main/${file}`]);
    renameSync(partial, join(directory, file));
  }
  return directory;
}

/** A real Ollama server on a port of its own, with one small instruct model under each of `names`. Each takes one request at a time. */
export async function startOllama(names: string[], settings: NodeJS.ProcessEnv = {}) {
  const ollama = condaProgram('ollama', 'ollama=*=cpu*');
  const host = `127.0.0.1:${await closedPort()}`;
  const env = {
    ...process.env,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: join(CACHE, 'ollama-models'),
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_NUM_PARALLEL: '1',
    ...settings,
  };
  const modelfile = join(downloadModel(), 'Modelfile');
  const server = spawn(ollama, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.setEncoding('utf8').on('data', (text) => (log += text));
  const exited = once(server, 'exit');
  async function stop() {
    server.kill();
    await exited;
  }

  try {
    const listed = await until(async () => (await fetch(`http://${host}/api/tags`)).text(), 'Ollama to start');
    // More threads spin-wait for each other, and crawl on a busy machine.
    writeFileSync(modelfile, 'FROM .\nPARAMETER num_thread 1\nPARAMETER seed 1\n');
    for (const name of names.filter((wanted) => !listed.includes(`"${wanted}:`))) {
      await promisify(execFile)(ollama, ['create', name, '--file', modelfile], { env });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { host, baseURL: `http://${host}/v1`, stop, log: () => log };
}
