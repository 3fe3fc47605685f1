import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editJsonText } from '../../src/domain/config/json-text.ts';
import { keyOf, modelsBox } from './support.ts';

const SAVINGS: Record<string, (text: string) => string | Buffer> = {
  'a byte order mark and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'UTF-16, as PowerShell saves it': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Windows-1252': (text) => Buffer.from(text, 'latin1'),
};

test.each(Object.entries(SAVINGS))('config.json and .env are read and edited when saved with %s', async (_, save) => {
  const box = await modelsBox();
  box.write(box.configPath, save('{\n  "owner": "Zoë",\n  "councils": { "mine": ["gpt", "claude"] }\n}\n'));
  box.write(box.envPath, save(`OPENAI_API_KEY=${keyOf('openai')}\n# Zoë\n`));
  expect((await box.json('council', 'show', 'mine')).routes).toEqual({ gpt: 'openai/gpt-5.6-terra' });
  expect(box.seen).toContainEqual(expect.objectContaining({ server: 'openai', key: keyOf('openai') }));
  await Promise.all([box.run(['setup', '--add-alias', 'a=b/c']), box.run(['key', 'google', keyOf('google')])]);
  expect(box.config()).toEqual({ owner: 'Zoë', councils: { mine: ['gpt', 'claude'] }, aliases: { a: 'b/c' } });
  expect(box.read(box.envPath)).toBe(
    `OPENAI_API_KEY=${keyOf('openai')}\n# Zoë\nGOOGLE_GENERATIVE_AI_API_KEY=${keyOf('google')}\n`,
  );
});

test('.env takes export, quotes, spaces and comments, and its last line for a name wins', async () => {
  const box = await modelsBox();
  const lines = [
    '# OPENROUTER_API_KEY=commented-out',
    'OPENROUTER_API_KEY=replaced-below',
    `export OPENROUTER_API_KEY="${keyOf('openrouter')}" # mine`,
    `  OPENAI_API_KEY = '${keyOf('openai')}'  `,
    `ANTHROPIC_API_KEY=${keyOf('anthropic')} # work`,
    `$env:GEMINI_API_KEY=“${keyOf('google')}”`,
    'DEEPSEEK_API_KEY= # none yet',
  ];
  box.write(box.envPath, lines.join('\n'));
  expect((await box.json('models')).lastRefreshError).toBeNull();
  expect(box.contacted()).toEqual(['anthropic', 'google', 'openai', 'openrouter']);
  expect((await box.json('key')).keys[0]).toMatchObject({ provider: 'openrouter', masked: '****wxyz' });
});

test('a write keeps comments, unknown keys and a null', async () => {
  const box = await modelsBox();
  box.write(box.configPath, '{\n  // my note\n  "future": { "a": [1, 2] },\n  "chair": null,\n}\n');
  expect((await box.run(['council', 'save', 'mine', '--models', 'gpt, claude,'])).code).toBe(0);
  expect(box.read(box.configPath)).toMatch(/\/\/ my note\n {2}"future": \{ "a": \[1, 2\] \},\n {2}"chair": null/);
  expect((await box.json('council', 'list')).councils[0].members).toEqual(['gpt', 'claude']);
  if (process.platform !== 'win32') expect(statSync(box.configPath).mode & 0o777).toBe(0o600);
});

test('an edited text always holds the new value', () => {
  const record = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 2 }));
  const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));
  fc.assert(
    fc.property(record.map(asJson), record.map(asJson), fc.nat(4), (before, after, indent) => {
      expect(JSON.parse(editJsonText(JSON.stringify(before, null, indent), before, after))).toEqual(after);
    }),
    { seed: 6, numRuns: 300 },
  );
});

describe('a broken config is named and never overwritten', () => {
  test.each([
    ['{\n  "default": "gpt"\n  "chair": "opus"\n}', 'is not valid JSON at line 3'],
    ['{"chair": ["a/b"]}', '"chair" must be a string'],
    ['{"routing": {"prefer": "cheapest"}}', '"routing.prefer" must be one of direct, openrouter'],
    ['{"providers": {"antropic": {"concurrency": 2}}}', 'a misspelling of "anthropic"'],
    ['{"providers": {"lab": {"baseURL": "lab:8000"}}}', '"providers.lab.baseURL" must be an http or https URL'],
    ['{"providers": {"openai": {"baseURL": "http://lab.invalid"}}}', '"providers.openai" needs an id'],
    ['{"maxCost": "2"}', '"maxCost" must be a number'],
    ['[]', 'must hold one JSON object'],
    ['PK\u0003\u0004\0\0\0', 'is binary'],
  ])('%j', async (text, problem) => {
    const box = await modelsBox();
    box.write(box.configPath, text);
    const { code, stderr } = await box.run(['council', 'save', 'mine', '--models', 'gpt,claude']);
    expect(code).toBe(1);
    expect(stderr).toContain(box.configPath);
    expect(stderr).toContain(problem);
    expect(box.read(box.configPath)).toBe(text);
    expect(readdirSync(box.configDir)).toEqual(['config.json']);
  });

  test('by any command that writes', async () => {
    const box = await modelsBox({ keys: ['openrouter'] });
    box.write(box.configPath, '{"default": ');
    const commands = [
      ['setup', '--yes'],
      ['setup', '--add-alias', 'a=b/c'],
      ['provider', 'add', 'ollama', '--bearer', 'token'],
      ['provider', 'remove', 'ollama'],
      ['key', 'openai', keyOf('openai')],
    ];
    for (const { error } of await Promise.all(commands.map((args) => box.json(...args)))) {
      expect(error).toMatchObject({ code: 'BAD_ARGS', message: expect.stringContaining('at line 1') });
    }
    expect(box.read(box.configPath)).toBe('{"default": ');
    expect(readdirSync(box.configDir)).toEqual(['config.json']);
  });
});

test('processes that change the config and .env at once lose no change', async () => {
  const box = await modelsBox();
  const names = ['aa', 'bb', 'cc', 'dd', 'ee'];
  const results = await Promise.all(
    names.flatMap((name) => [
      box.run(['council', 'save', name, '--models', 'gpt,claude']),
      box.run(['provider', 'add', name, '--url', box.urlOf(name), '--bearer', `token-${name}`]),
    ]),
  );
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(results.map(() => [0, '']));
  expect(Object.keys(box.config().councils).sort()).toEqual(names);
  expect(Object.keys(box.config().providers).sort()).toEqual(names);
  const lines = names.map((name) => `${name.toUpperCase()}_API_KEY=token-${name}`);
  expect(box.read(box.envPath).trim().split('\n').sort()).toEqual(lines);
  expect(readdirSync(box.configDir).sort()).toEqual(['.env', 'config.json']);
});

test('the lock of a process that died is taken over', async () => {
  const box = await modelsBox({ config: {} });
  mkdirSync(`${box.configPath}.lock`);
  utimesSync(`${box.configPath}.lock`, 1, 1);
  expect((await box.run(['setup', '--add-alias', 'a=b/c'])).code).toBe(0);
  expect(box.config()).toEqual({ aliases: { a: 'b/c' } });
});

test.skipIf(process.platform === 'win32')('a config that is a link stays one', async () => {
  const box = await modelsBox();
  const target = box.write('dotfiles/amicus.json', '');
  mkdirSync(box.configDir, { recursive: true });
  symlinkSync(target, box.configPath);
  await box.run(['setup', '--add-alias', 'a=b/c']);
  expect(lstatSync(box.configPath).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(target, 'utf8'))).toEqual({ aliases: { a: 'b/c' } });
});
