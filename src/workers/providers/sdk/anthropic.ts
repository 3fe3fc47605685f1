import { type AnthropicLanguageModelOptions, createAnthropic } from '@ai-sdk/anthropic';
import { THREE_EFFORTS } from '../../../domain/models/descriptors.ts';
import { type Call, thinkingBudget } from '../call.ts';
import { sdkSettings, streamModel } from './stream.ts';

/** Up to Claude 4.5, thinking takes a budget of tokens; later models take an effort. */
const TAKES_BUDGET = /^claude-(3|[a-z]+-4(-[015])?(-\d{8})?$)/;
const LACKS_XHIGH = /^claude-[a-z]+-4-6/;
const SMALLEST_BUDGET = 1024;

function thinkingOptions({ request, settings }: Call): {
  options: Pick<AnthropicLanguageModelOptions, 'thinking' | 'effort'>;
  budgetTokens?: number;
} {
  const { thinking, streamReasoning } = settings;
  const model = request.route.wireModel;
  if (!thinking) return { options: {} };
  if (thinking === 'none') return { options: { thinking: { type: 'disabled' } } };
  if (TAKES_BUDGET.test(model)) {
    const budgetTokens = thinkingBudget(thinking, request.maxOutputTokens);
    if (budgetTokens < SMALLEST_BUDGET) return { options: {} };
    return { options: { thinking: { type: 'enabled', budgetTokens } }, budgetTokens };
  }
  const effort = thinking !== 'xhigh' ? THREE_EFFORTS[thinking] : LACKS_XHIGH.test(model) ? 'max' : 'xhigh';
  return { options: { thinking: { type: 'adaptive', ...(streamReasoning && { display: 'summarized' }) }, effort } };
}

export function callAnthropic(call: Call): Promise<void> {
  const { route, maxOutputTokens } = call.request;
  const { options, budgetTokens = 0 } = thinkingOptions(call);
  return streamModel(call, createAnthropic(sdkSettings(call))(route.wireModel), {
    // The library adds the budget to the cap.
    maxOutputTokens: maxOutputTokens - budgetTokens,
    providerOptions: { anthropic: options },
  });
}
