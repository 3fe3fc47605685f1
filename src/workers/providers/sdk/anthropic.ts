import { type AnthropicLanguageModelOptions, createAnthropic } from '@ai-sdk/anthropic';
import { THREE_EFFORTS } from '../../../domain/models/descriptors.ts';
import { type Call, thinkingBudget, thinkingNotice } from '../call.ts';
import { sdkSettings, streamModel } from './stream.ts';

/** Up to Claude 4.5, thinking takes a budget of tokens; later models take an effort. */
const TAKES_BUDGET = /^claude-(3|[a-z]+-4(-[015])?(-\d{8})?$)/;
const LACKS_XHIGH = /^claude-[a-z]+-4-6/;
/** From Claude 5 on a model thinks unasked, and streams none of it unless it is asked for a summary. */
const THINKS_BY_DEFAULT = /^claude-[a-z]+-([5-9]|\d\d)\b/;
const ALWAYS_THINKS = /^claude-(fable|mythos|opus-(5-[5-9]\b|[6-9]))/;
const SMALLEST_BUDGET = 1024;

function thinkingOptions({ request, settings, reply }: Call): {
  options: Pick<AnthropicLanguageModelOptions, 'thinking' | 'effort'>;
  budgetTokens?: number;
} {
  const { thinking, streamReasoning } = settings;
  const model = request.route.wireModel;
  const adaptive = { type: 'adaptive', display: streamReasoning ? 'summarized' : undefined } as const;
  if (!thinking) return { options: THINKS_BY_DEFAULT.test(model) && streamReasoning ? { thinking: adaptive } : {} };
  if (thinking === 'none' && ALWAYS_THINKS.test(model)) {
    reply.notice(thinkingNotice(request, 'low'));
    return { options: { thinking: adaptive, effort: 'low' } };
  }
  if (thinking === 'none') return { options: { thinking: { type: 'disabled' } } };
  if (TAKES_BUDGET.test(model)) {
    const budgetTokens = thinkingBudget(thinking, settings.cap);
    if (budgetTokens < SMALLEST_BUDGET) return { options: {} };
    return { options: { thinking: { type: 'enabled', budgetTokens } }, budgetTokens };
  }
  const effort = thinking !== 'xhigh' ? THREE_EFFORTS[thinking] : LACKS_XHIGH.test(model) ? 'max' : 'xhigh';
  return { options: { thinking: adaptive, effort } };
}

export function callAnthropic(call: Call): Promise<void> {
  const { route } = call.request;
  const { options, budgetTokens = 0 } = thinkingOptions(call);
  return streamModel(call, createAnthropic(sdkSettings(call))(route.wireModel), {
    // The library adds the budget to the cap.
    maxOutputTokens: call.settings.cap - budgetTokens,
    providerOptions: { anthropic: options },
  });
}
