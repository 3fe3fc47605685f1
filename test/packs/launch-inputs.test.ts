import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { beforeEach, describe, expect, test } from 'vitest';
import { readPrompt } from '../../src/features/launch/prompt.ts';
import { applyPack } from '../../src/features/packs/apply.ts';
import { scriptedCouncil } from '../support/council.ts';
import { CLI, type Sandbox, sandbox } from '../support/sandbox.ts';

let box: Sandbox;
beforeEach(() => {
  box = sandbox();
  process.env.AMICUS_CONFIG_DIR = box.configDir;
});

const SAVED_AS = {
  'a byte order mark': (text: string) => Buffer.from(`\ufeff${text}`),
  CRLF: (text: string) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'UTF-16': (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
};

describe('a pack', () => {
  const pack = {
    name: 'release',
    kind: 'council',
    bench: ['a', 'b'],
    critic: 'a',
    description: 'révision',
    options: { timeout: 3, maxCost: 2, debate: true },
    briefing: { template: 'brief.md' },
  };
  const apply = (written: object, options = {}, kind: any = 'council') =>
    applyPack<any>(kind, { pack: box.write('team/pack.json', written), ...options });

  test('fills what the caller left unset, and finds its template beside it', async () => {
    const { options } = await apply(pack, { maxCost: 5, debate: false, timeoutMinutes: undefined });
    expect(options).toMatchObject({ models: ['a', 'b'], critic: 'a', timeoutMinutes: 3, maxCost: 5, debate: false });
    expect(options.template).toBe(box.path('team', 'brief.md'));
  });

  test('yields to an option that excludes one of its own', async () => {
    const { options } = await apply(pack, { council: 'budget', lenses: ['x', 'y'] });
    expect([options.models, options.critic]).toEqual([undefined, undefined]);
  });

  test('is recorded by the hash of its key-sorted JSON', async () => {
    const sorted = '{"kind":"solo","model":"m","name":"s","options":{"noContext":true,"noUi":true}}';
    const applied = await apply(
      { options: { noUi: true, noContext: true }, name: 's', model: 'm', kind: 'solo' },
      {},
      'solo',
    );
    const hash = createHash('sha256').update(sorted).digest('hex').slice(0, 12);
    expect(applied.pack).toEqual({ name: 's', version: '1.0.0', hash, source: 'path' });
    expect(applied.options).toMatchObject({ model: 'm', noUi: true, includeContext: false });
  });

  test.each(Object.entries(SAVED_AS))('saved with %s is the same pack', async (_how, encode) => {
    expect(await apply(encode(JSON.stringify(pack, null, 2)))).toEqual(await apply(pack));
  });

  test('typed by hand, with capitals, quoted numbers, nulls and a note, gives the same options', async () => {
    const options = { timeout: '3', maxCost: 2, debate: true, gateway: null };
    const typed = await apply({ ...pack, kind: ' Council', options, comment: 'for releases' });
    expect(typed.options).toEqual((await apply(pack)).options);
  });

  test.each([
    [{ options: { maxcost: 1 } }, 'no option maxcost'],
    [{ maxCost: 1 }, 'belongs under "options"'],
    [{ options: { onComplete: 'rm -r .' } }, 'no option onComplete'],
    [{ options: { agent: 'Build' } }, 'no option agent'],
    [{ options: { timeout: '3 minutes' } }, 'options.timeout'],
    [{ max_cost: 1 }, 'a slip for maxCost'],
    [{ option: { maxCost: 1 } }, 'a slip for options'],
    [{ bench: ['a'] }, 'bench'],
    [{ chair: 'b' }, 'on the bench'],
  ])('with %j is refused', async (change, cause) => {
    const refusal = { code: 'PACK_INVALID', message: expect.stringContaining(cause) };
    await expect(apply({ ...pack, ...change })).rejects.toMatchObject(refusal);
  });

  test.each([
    [{ failOn: 'major' }, 'failOn belongs under "options"'],
    [{ deadline: 'Friday' }, 'deadline belongs under "options"'],
    [{ thinking: 'hard' }, 'thinking belongs under "options"'],
    [{ tool: 'jira' }, 'tool looks like a slip for tools'],
  ])('with %j, which 0.1.0 took for a note, opens with a warning', async (change, cause) => {
    const { options, warnings } = await apply({ ...pack, ...change });
    expect(options).toEqual((await apply(pack)).options);
    expect(warnings).toEqual([expect.stringContaining(cause)]);
  });

  test('of another kind, or one that is not there, is refused', async () => {
    await expect(apply(pack, {}, 'fanout')).rejects.toMatchObject({ code: 'PACK_KIND_MISMATCH' });
    await expect(applyPack('solo', { pack: 'none' })).rejects.toMatchObject({ code: 'PACK_NOT_FOUND' });
  });
});

describe('a prompt', () => {
  const filled = (template: string | Buffer, options = {}) =>
    readPrompt({ template: box.write('t.md', template), ...options }, '/the/project');

  test.each(Object.entries(SAVED_AS))('and its template, saved with %s, give the clean text', async (_how, encode) => {
    const promptFile = box.write('p.md', encode('é\nb'));
    expect((await filled(encode('à\n{{prompt}}'), { promptFile })).text).toBe('à\né\nb');
  });

  test('fills every slot, and leaves the braces and dollars in a value alone', async () => {
    const artifact = box.write('a.vue', '{{ date }} $& {{nope}}');
    const template = '{{ prompt }}|{{artifact}}|{{artifact_path}}|{{project}}|{{var.who}}|{{date}}';
    const { text, notices } = await filled(template, {
      prompt: '{{project}}',
      artifact,
      vars: { who: 'me', idle: 'x' },
    });
    const date = expect.stringMatching(/^\d{4}-\d\d-\d\d$/);
    expect(text.split('|')).toEqual(['{{project}}', '{{ date }} $& {{nope}}', artifact, '/the/project', 'me', date]);
    expect(notices).toEqual([expect.stringContaining('--var idle is not used')]);
  });

  test.each([
    ['{{constructor}}', {}, 'unknown slot'],
    ['{{var.key}}', {}, 'nothing to put in {{var.key}}'],
    ['{{prompt}}', {}, 'nothing to put in {{prompt}}'],
    ['fixed', { prompt: 'p' }, 'the prompt would be lost'],
    ['fixed', { artifact: import.meta.filename }, 'the artifact would be lost'],
  ])('is refused for the template %j with %j', async (template, options, cause) => {
    const refusal = { code: 'TEMPLATE_RENDER', message: expect.stringContaining(cause) };
    await expect(filled(template, options)).rejects.toMatchObject(refusal);
  });

  test.each([
    [{}, 'MISSING_PROMPT'],
    [{ prompt: ' \n' }, 'BAD_ARGS'],
    [{ prompt: 'a', promptFile: 'b' }, 'BAD_ARGS'],
    [{ prompt: 'a', vars: { k: 'v' } }, 'BAD_ARGS'],
    [{ prompt: 'a', template: 'reveiw' }, 'TEMPLATE_NOT_FOUND'],
  ])('given as %j is refused with %s', async (options, code) => {
    await expect(readPrompt(options, box.project)).rejects.toMatchObject({ code });
  });

  test('refuses a credential file as its template or its artifact', async () => {
    const secrets = box.write('.env', 'KEY=secret');
    await expect(readPrompt({ template: secrets }, box.project)).rejects.toThrow('credential file');
    await expect(filled('{{artifact}}', { artifact: secrets })).rejects.toThrow('credential file');
  });

  test.skipIf(process.platform === 'win32')('refuses a credential file that is reached through links', async () => {
    box.write('real/sub/file', '');
    symlinkSync(box.write('real/.env', 'KEY=secret'), box.path('real/notes.txt'));
    symlinkSync(box.path('real/sub'), box.path('link'));
    const artifact = `${box.path('link')}/../notes.txt`;
    await expect(filled('{{artifact}}', { artifact })).rejects.toThrow('credential file');
  });

  test.skipIf(process.platform === 'win32')('takes its artifact from a pipe', async () => {
    const { write, project, env, provider } = await scriptedCouncil(undefined, { env: { AMICUS_CONFIG_DIR: '' } });
    write('quote.md', 'Look: {{artifact}}');
    const script = 'echo piped | "$0" "$1" fanout --models a --template quote.md --artifact /dev/stdin';
    await promisify(execFile)('/bin/sh', ['-c', script, process.execPath, CLI], { cwd: project, env });
    expect(provider.requests[0].prompt).toContain('Look: piped');
  });

  test('refuses an artifact over 256 KB', async () => {
    const artifact = box.write('big.txt', 'x'.repeat(256 * 1024 + 1));
    await expect(filled('{{artifact}}', { artifact })).rejects.toThrow('256 KB');
  });
});
