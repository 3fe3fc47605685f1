import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { HOSTED } from '../../src/domain/models/descriptors.ts';
import { startScriptedProvider } from '../../src/scripted/provider.ts';
import type { Script, ScriptedReply } from '../../src/scripted/script.ts';
import { isAlive } from '../../src/store/runs/owner.ts';
import { sandbox } from '../support/sandbox.ts';

/** A command line that runs this Node. */
export const node = (...args: string[]) => [`"${process.execPath}"`, ...args].join(' ');

/** Starts a child, writes both pids to pids.json, and runs on for two minutes. */
export const RUNAWAY = `
  const options = { detached: process.argv[2] === 'detached', stdio: 'inherit' };
  const child = require('node:child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120000)'], options);
  require('node:fs').writeFileSync('pids.json', JSON.stringify([process.pid, child.pid]));
  process.on('SIGTERM', () => {});`;

export function isRunning(pid: number) {
  if (process.platform !== 'linux') return isAlive({ pid });
  // In a container with no init, a killed orphan stays a zombie.
  return isAlive({ pid }) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

export const transcriptDir = (home: string, project: string) =>
  join(home, '.claude', 'projects', project.replace(/[^a-zA-Z0-9]/g, '-'));

/** Records in Claude Code's format, each the child of the one before unless it names its parent. */
export function transcript(...records: object[]) {
  const linked = records.map((record: any, index) => ({
    parentUuid: index ? (records[index - 1].uuid ?? `id-${index - 1}`) : null,
    isSidechain: false,
    uuid: `id-${index}`,
    timestamp: '2026-01-02T03:04:05.000Z',
    ...record,
  }));
  return linked.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export const user = (content, fields = {}) => ({ type: 'user', message: { role: 'user', content }, ...fields });
export const assistant = (content, fields = {}) => ({
  type: 'assistant',
  message: { role: 'assistant', content },
  ...fields,
});

/** A model for each wire format. */
export const MODELS = {
  chat: 'lab/coder',
  openrouter: 'openrouter/qwen/qwen3-coder-next',
  responses: 'openai/gpt-5.3-codex',
  anthropic: 'anthropic/claude-sonnet-5',
  google: 'google/gemini-3.6-flash',
};

export const KEY = 'scripted-provider-key';

export const call = (name: string, input: unknown) => ({ toolCalls: [{ name, input }] });

/** Gives the replies in turn, whatever is asked, and the last one from then on. */
export function inOrder(...replies: ScriptedReply[]): Script {
  let next = 0;
  return () => replies[Math.min(next++, replies.length - 1)];
}

/** A sandbox in which every provider is the scripted one. */
export async function scripted(script: Script) {
  const { baseURL, requests, close } = await startScriptedProvider(script);
  onTestFinished(close);
  const env = Object.fromEntries(
    Object.entries(HOSTED).flatMap(([id, { keyNames }]) => [
      [`${id.toUpperCase()}_BASE_URL`, baseURL],
      [keyNames[0], KEY],
    ]),
  );
  const config = {
    default: MODELS.chat,
    providers: { lab: { type: 'openai-compatible', baseURL, flavor: 'generic' } },
  };
  return { ...sandbox({ config, env }), requests };
}
