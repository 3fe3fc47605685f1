// The records here have the shapes that Claude Code 2.1, Codex 0.177 and Gemini CLI 0.72 write.
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { callerContext } from '../../src/features/sidecar/context.ts';
import { sandbox } from '../support/sandbox.ts';
import { assistant, transcript, transcriptDir, user } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const lines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const text = (words: string) => ({ type: 'text', text: words });
const item = (payload: object) => ({ type: 'response_item', payload });
const codexSays = (role: string, ...texts: string[]) =>
  item({ type: 'message', role, content: texts.map((words) => ({ type: 'input_text', text: words })) });
const geminiUser = (id: string, ...texts: string[]) => ({
  id,
  type: 'user',
  content: texts.map((words) => ({ text: words })),
});

function hosts() {
  const box = sandbox();
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, box.home);
  const notices: string[] = [];
  return {
    ...box,
    notices,
    claude: (...records: object[]) =>
      box.write(join(transcriptDir(box.home, box.project), 'c.jsonl'), transcript(...records)),
    codex: (id: string, records: object[], meta = {}) =>
      box.write(
        join(box.home, '.codex/sessions/2026/01/02', `rollout-2026-01-02T03-04-05-${id}.jsonl`),
        lines([{ type: 'session_meta', payload: { id, cwd: box.project, ...meta } }, ...records]),
      ),
    gemini(records: object[], project = box.project, name = 'mine') {
      box.write(join(box.home, '.gemini/tmp', name, '.project_root'), project);
      const head = { sessionId: 'g', projectHash: 'h', kind: 'main' };
      return box.write(
        join(box.home, '.gemini/tmp', name, 'chats/session-2026-01-02T03-04-g.jsonl'),
        lines([head, ...records]),
      );
    },
    said: async (options = {}) =>
      (await callerContext(options, box.project, notices))
        .split('\n\n')
        .map((entry) => entry.replace(/^\[\w+( @ \S+)?\] /, '')),
  };
}

describe('Claude Code', () => {
  test('what the editor attached is not what the user said', async () => {
    const box = hosts();
    box.claude(
      user([text('<ide_selection>A=secret</ide_selection>B=secret</ide_selection>'), text('Why?')]),
      user('<ide_opened_file>.env</ide_opened_file>\nAnd this?<system-reminder>secret</system-reminder>'),
      user('What is an <ide_selection> tag?'),
      user([text('<ide_diagnostics>secret')]),
    );
    expect(await box.said({ contextTurns: 3 })).toEqual(['Why?', 'And this?', 'What is an <ide_selection> tag?']);
  });

  test('a message typed mid-turn is, even as the last record, and one that a program queued is not', async () => {
    const box = hosts();
    const queued = (attachment: object) => ({
      type: 'attachment',
      attachment: { type: 'queued_command', ...attachment },
    });
    box.claude(
      user('Migrate.'),
      queued({ commandMode: 'task-notification', prompt: 'A task ended.' }),
      queued({ commandMode: 'prompt', origin: { kind: 'peer' }, prompt: 'From another agent.' }),
      queued({
        commandMode: 'prompt',
        prompt: [text('<ide_selection>secret</ide_selection>'), text('Not that table.')],
      }),
    );
    expect(await box.said()).toEqual(['Migrate.', 'Not that table.']);
  });

  test('a ! command cuts nothing off, by its link or by counting as a turn', async () => {
    const box = hosts();
    const command = '<bash-input>ls</bash-input>';
    box.claude(
      user('Before.'),
      user(command, { parentUuid: null }),
      user('<bash-stdout>a</bash-stdout>'),
      user('After.'),
    );
    expect(await box.said({ contextTurns: 2 })).toEqual(['Before.', command, '[tool_result]', 'After.']);
  });
});

test('of a Codex rollout, only what was said and not rolled back is sent', async () => {
  const box = hosts();
  const marked = codexSays('user', 'House rules.', 'Second.');
  Object.assign(marked.payload, {
    internal_chat_message_metadata_passthrough: { content_item_kinds: ['skill.body', 'user.text'] },
  });
  box.codex('t', [
    codexSays('developer', 'You are Codex.'),
    codexSays('user', '# AGENTS.md instructions for /p\n\nrules', '<environment_context>\n</environment_context>'),
    codexSays(
      'user',
      '# Context from my IDE setup:\n\n## Active selection of the file:\nsecret\n## My request for Codex:\nFirst.',
    ),
    { type: 'event_msg', payload: { type: 'user_message', message: 'First.' } },
    item({ type: 'reasoning', summary: [{ text: 'private' }] }),
    item({ type: 'custom_tool_call', name: 'exec', input: 'cat .env' }),
    item({ type: 'custom_tool_call_output', output: 'secret' }),
    codexSays('assistant', 'So.'),
    codexSays('user', 'Dropped.'),
    codexSays('assistant', 'Dropped.'),
    { type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } },
    codexSays('user', '<user_shell_command>secret</user_shell_command>'),
    marked,
  ]);
  expect(await box.said({ client: 'codex' })).toEqual([
    'First.',
    '[tool_use: exec]',
    '[tool_result]',
    'So.',
    '[tool_result]',
    'Second.',
  ]);
});

test('of a Gemini CLI chat, only what was said and not rewound is sent', async () => {
  const box = hosts();
  const answer = { id: '3', type: 'gemini', content: 'Looking.', thoughts: [{ description: 'private' }] };
  const records = [
    geminiUser('1', '<session_context>files</session_context>'),
    geminiUser('2', 'Why @.env?', '\n--- Content from referenced files ---', 'secret'),
    answer,
    { ...answer, toolCalls: [{ name: 'read_file', result: 'secret' }] },
    { id: '4', type: 'user', content: [{ functionResponse: {} }, { text: 'secret' }] },
    geminiUser('5', 'Dropped.'),
    { id: '6', type: 'gemini', content: 'Dropped.' },
    { $rewindTo: '5' },
    { $set: { lastUpdated: 'now' } },
    geminiUser('7', "Here is the user's editor context as a JSON object.\nsecret"),
    geminiUser('8', 'I ran the following shell command:\nsecret'),
    { id: '9', type: 'info', content: 'An update is there.' },
  ];
  box.gemini(records);
  expect(await box.said({ client: 'gemini' })).toEqual([
    'Why @.env?',
    'Looking.\n[tool_use: read_file]',
    '[tool_result]',
    '[tool_result]',
  ]);
  const older = box.write('old.json', JSON.stringify({ projectHash: 'h', messages: records.slice(0, 3) }, null, 2));
  expect(await box.said({ sessionId: older })).toEqual(['Why @.env?', 'Looking.']);
});

describe('whose conversation is sent', () => {
  test("never another host's or another project's, and the caller is told", async () => {
    const box = hosts();
    box.claude(user('claude'), assistant('claude'));
    box.codex('elsewhere', [codexSays('user', 'elsewhere')], { cwd: box.home });
    box.codex('helper', [codexSays('user', 'helper')], { source: { subagent: 'review' } });
    box.gemini([geminiUser('1', 'elsewhere')], box.home);
    for (const client of ['codex', 'gemini', 'cowork']) expect(await box.said({ client })).toEqual(['']);
    for (const name of ['GEMINI_CLI', 'CURSOR_AGENT', 'CODEX_THREAD_ID']) {
      vi.stubEnv(name, '1');
      expect(await box.said()).toEqual(['']);
      vi.stubEnv(name, '');
    }
    expect(box.notices).toEqual(Array(6).fill(expect.stringMatching(/^No context: .*only the prompt\.$/)));
  });

  test('the thread that Codex names, and of nested hosts the one that wrote last', async () => {
    const box = hosts();
    const named = box.codex('named', [codexSays('user', 'named')]);
    utimesSync(named, 0, 1000);
    box.codex('newer', [codexSays('user', 'newer')]);
    vi.stubEnv('CODEX_THREAD_ID', 'named');
    expect(await box.said()).toEqual(['named']);

    const claude = box.claude(user('claude'));
    vi.stubEnv('CLAUDECODE', '1');
    expect(await box.said()).toEqual(['claude']);
    utimesSync(claude, 0, 500);
    expect(await box.said()).toEqual(['named']);

    vi.stubEnv('CODEX_THREAD_ID', 'unrecorded');
    expect(await box.said()).toEqual(['']);
  });
});
