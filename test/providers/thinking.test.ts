import { describe, expect, it } from 'vitest';
import { THINKING_LEVELS } from '../../src/domain/leg/call.ts';
import { call } from './support.ts';

const gemini = (thinkingConfig: object) => ({ generationConfig: { thinkingConfig } });

describe('a thinking level', () => {
  it.each([
    ['openrouter', 'qwen/qwen3.7-max', 'xhigh', { reasoning: { effort: 'xhigh' } }],
    ['openai chat', 'gpt-5.6-terra', 'low', { reasoning_effort: 'low' }],
    ['openai responses', 'gpt-5.6-sol-pro', 'high', { reasoning: { effort: 'high', summary: 'auto' }, store: false }],
    ['deepseek', 'deepseek-v4-pro', 'none', { thinking: { type: 'disabled' } }],
    ['deepseek', 'deepseek-v4-pro', 'xhigh', { thinking: { type: 'enabled' }, reasoning_effort: 'max' }],
    ['local', 'small', 'minimal', { reasoning_effort: 'low' }],
    ['anthropic', 'claude-opus-5', 'xhigh', { thinking: { type: 'adaptive' }, output_config: { effort: 'xhigh' } }],
    ['anthropic', 'claude-sonnet-4-6', 'xhigh', { output_config: { effort: 'max' } }],
    ['anthropic', 'claude-haiku-4-5-20251001', 'low', { thinking: { type: 'enabled', budget_tokens: 2048 } }],
    ['google', 'gemini-3.6-flash', 'none', gemini({ thinkingLevel: 'minimal' })],
    ['google', 'gemini-3.1-pro-preview', 'minimal', gemini({ thinkingLevel: 'low' })],
    ['google', 'gemini-2.5-flash', 'none', gemini({ thinkingBudget: 0 })],
    ['google', 'gemini-2.5-pro', 'xhigh', gemini({ thinkingBudget: 6000 })],
  ] as const)('reaches %s %s as its own setting for %s', async (target, wireModel, thinking, expected) => {
    const { sent } = await call(target, { text: 'a' }, { thinking, route: { wireModel } });
    expect(sent.body).toMatchObject(expected);
  });

  it.each(THINKING_LEVELS)('never raises the output cap at %s', async (thinking) => {
    for (const maxOutputTokens of [500, 4000, 32_000]) {
      const route = { wireModel: 'claude-haiku-4-5-20251001' };
      const { sent } = await call('anthropic', { text: 'a' }, { thinking, maxOutputTokens, route });
      expect(sent.maxOutputTokens).toBe(maxOutputTokens);
      expect(sent.body.thinking?.budget_tokens ?? 0).toBeLessThan(maxOutputTokens);
    }
  });

  it.each([
    ['claude-opus-5', { type: 'adaptive', display: 'summarized' }],
    ['claude-sonnet-6-1', { type: 'adaptive', display: 'summarized' }],
    ['claude-sonnet-4-6', undefined],
    ['claude-3-5-haiku-20241022', undefined],
  ])('when none is given, has %s stream the thinking that it does anyway', async (wireModel, thinking) => {
    expect((await call('anthropic', { text: 'a' }, { route: { wireModel } })).sent.body.thinking).toEqual(thinking);
  });

  it.each([
    ['google', 'gemini-3.7-flash', gemini({ thinkingLevel: 'low' }), 'at low'],
    ['google', 'gemini-4-hydrogen', gemini({ thinkingLevel: 'low' }), 'at low'],
    [
      'anthropic',
      'claude-fable-5',
      { thinking: { display: 'summarized' }, output_config: { effort: 'low' } },
      'at low',
    ],
    // The library drops the setting for this model, with a warning.
    ['openai responses', 'gpt-4.1-codex', {}, 'as it does by default'],
  ] as const)('that %s %s lacks is replaced, with a notice', async (target, wireModel, body, outcome) => {
    const result = await call(target, { text: 'a' }, { thinking: 'none', route: { wireModel } });
    expect(result.sent.body).toMatchObject(body);
    expect(result.notices).toEqual([expect.stringContaining(`does not take --thinking none, so it thinks ${outcome}`)]);
  });

  it('survives when OpenAI refuses only to summarise the reasoning', async () => {
    const error = { param: 'reasoning.summary', message: 'Your organization must be verified.' };
    const script = ({ body }: any) => (body.reasoning.summary ? { status: 400, body: { error } } : { text: 'a' });
    const result = await call('openai responses', script, { thinking: 'high' });
    expect(result).toMatchObject({ text: 'a', notices: [], sent: { body: { reasoning: { effort: 'high' } } } });
  });
});
