import { createOpenAI, type OpenAILanguageModelResponsesOptions } from '@ai-sdk/openai';
import { isOpenAIAddress } from '../../../domain/models/descriptors.ts';
import { breakpointOptions, cacheKey } from '../cache.ts';
import type { Call } from '../call.ts';
import { withStableItemIds } from './item-ids.ts';
import { sdkSettings, streamModel } from './stream.ts';

export function callResponses(call: Call): Promise<void> {
  const { thinking, streamReasoning } = call.settings;
  const openai = {
    // OpenAI would otherwise keep the prompt and the reply. Reasoning then comes back encrypted, for the next step.
    store: false,
    promptCacheKey: cacheKey(call),
    promptCacheOptions: breakpointOptions(call),
    reasoningEffort: thinking,
    reasoningSummary: streamReasoning && thinking !== 'none' ? 'auto' : undefined,
  } satisfies OpenAILanguageModelResponsesOptions;
  const { baseURL, wireModel } = call.request.route;
  const model = createOpenAI(sdkSettings(call, isOpenAIAddress(baseURL) ? undefined : withStableItemIds)).responses(
    wireModel,
  );
  return streamModel(call, model, { providerOptions: { openai } });
}
