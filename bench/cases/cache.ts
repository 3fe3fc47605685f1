import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScriptedReply, ScriptedRequest } from '../../src/scripted/script.ts';
import { FINDING, MATERIAL, review, usualReply } from '../../test/support/replies.ts';
import { billInput, type CacheRules, type InputTokens } from '../support/cache-billing.ts';
import { inLab, type Lab } from '../support/lab.ts';
import { CLI, type Row } from '../support/measure.ts';

const MATERIAL_CHARS = 100_000;
const LEAST_READ_SHARE = 0.4;
const MOST_QUICK_SHARE = 0.45;

const MARKED = { read: 0.1, write: 1.25, leastTokens: 1024 };
/** Only OpenAI states its step. It is assumed for the others, who may well have a finer one. */
const AUTOMATIC = { read: 0.1, write: 1, leastTokens: 1024, stepTokens: 2048 };

/** Each model's name gets a suffix, so that the five seats and the chair are six models. */
const VENDORS: [name: string, model: string, rules: CacheRules][] = [
  ['Anthropic', 'anthropic/claude-opus-5', { ...MARKED, mark: 'cache_control' }],
  ['Claude through OpenRouter', 'openrouter/anthropic/claude-opus-5', { ...MARKED, mark: 'cache_control' }],
  ['Claude through LiteLLM', 'litellm/claude-opus-5', { ...MARKED, mark: 'cache_control' }],
  ['OpenAI, from GPT-5.6', 'openai/gpt-5.6-pro', { ...MARKED, mark: 'prompt_cache_breakpoint' }],
  ['OpenAI, GPT-5.5', 'openai/gpt-5.5', AUTOMATIC],
  ['Google', 'google/gemini-3-pro', { ...AUTOMATIC, leastTokens: 4096 }],
  ['DeepSeek', 'deepseek/deepseek-v4-pro', AUTOMATIC],
  ['Mistral', 'mistral/mistral-large', AUTOMATIC],
  ['xAI', 'xai/grok-4', { ...AUTOMATIC, read: 0.25 }],
  ['Groq', 'groq/gpt-oss-120b', { ...AUTOMATIC, read: 0.5 }],
];

/** A review has about 2,500 characters, and all seats raise the same defect. */
function reply(request: ScriptedRequest): ScriptedReply {
  const prose = 'The loop adds each price to a sum that was never set. '.repeat(42);
  return request.prompt.includes('"overall"') ? { text: review([FINDING], prose) } : usualReply(request);
}

function connectVendors({ home, provider: { baseURL } }: Lab): NodeJS.ProcessEnv {
  const providers = Object.fromEntries(
    ['litellm', 'mistral', 'xai', 'groq'].map((flavor) => [flavor, { flavor, baseURL }]),
  );
  writeFileSync(join(home, 'amicus', 'config.json'), JSON.stringify({ providers }));
  const hosted = ['ANTHROPIC', 'OPENROUTER', 'OPENAI', 'GOOGLE', 'DEEPSEEK'].flatMap((name) => [
    [`${name}_BASE_URL`, baseURL],
    [`${name === 'GOOGLE' ? 'GEMINI' : name}_API_KEY`, 'scripted-provider-key'],
  ]);
  return Object.fromEntries(hosted);
}

const allOf = ({ input, cacheRead, cacheWrite }: InputTokens): number => input + cacheRead + cacheWrite;

export default function cache(): Promise<Row[]> {
  return inLab(reply, async (lab) => {
    const env = connectVendors(lab);
    const brief = lab.write('brief.md', MATERIAL.padEnd(MATERIAL_CHARS, 'const filler = 1;\n'));
    const rows: Row[] = [];
    for (const [name, model, rules] of VENDORS) {
      const billed = async (...flags: string[]): Promise<InputTokens> => {
        const seats = [...'abcde'].map((letter) => `${model}-${letter}`).join();
        const args = ['council', 'run', '--prompt-file', brief, '--models', seats, '--no-cost-gate', ...flags];
        await lab.counted(lab.program([process.execPath, CLI, ...args], env));
        return billInput(lab.provider.requests, rules);
      };
      const full = await billed('--chair', `${model}-f`);
      const quick = await billed('--quick');
      const uncached = allOf(full);
      const costRatio = ({ input, cacheRead, cacheWrite }: InputTokens): string =>
        ((input + cacheRead * rules.read + cacheWrite * rules.write) / uncached).toFixed(2);
      const [readShare, quickShare] = [full.cacheRead / uncached, allOf(quick) / uncached];
      rows.push({
        case: `Cache, five seats on 100 KB: ${name}`,
        measured: `${(100 * readShare).toFixed(1)}% of ${Math.round(uncached)} tokens read, input cost ${costRatio(full)}×; quick sends ${quickShare.toFixed(3)}×, input cost ${costRatio(quick)}×`,
        target: `${100 * LEAST_READ_SHARE}% read; quick ${MOST_QUICK_SHARE}×`,
        met: readShare >= LEAST_READ_SHARE && quickShare <= MOST_QUICK_SHARE,
      });
    }
    return rows;
  });
}
