import { createGoogleGenerativeAI, type GoogleLanguageModelOptions } from '@ai-sdk/google';
import { THREE_EFFORTS } from '../../../domain/models/descriptors.ts';
import { type Call, thinkingBudget } from '../call.ts';
import { sdkSettings, streamModel } from './stream.ts';

const NEVER_THINKS = /^(gemma|gemini-(1|2\.0))/;
const SMALLEST_PRO_BUDGET = 128;

/** Gemini 2.5 takes a budget of tokens and later models a level. A Pro model cannot stop thinking. */
function thinkingConfig({ request, settings }: Call): GoogleLanguageModelOptions['thinkingConfig'] {
  const { thinking, streamReasoning } = settings;
  const model = request.route.wireModel;
  if (NEVER_THINKS.test(model)) return undefined;
  const shown = streamReasoning ? { includeThoughts: true } : undefined;
  if (!thinking) return shown;
  const isPro = model.includes('-pro');
  if (model.startsWith('gemini-2.5')) {
    const budget = Math.max(thinkingBudget(thinking, request.maxOutputTokens), isPro ? SMALLEST_PRO_BUDGET : 0);
    return { ...(budget > 0 && shown), thinkingBudget: budget };
  }
  const least = isPro ? 'low' : 'minimal';
  return { ...shown, thinkingLevel: thinking === 'none' || thinking === 'minimal' ? least : THREE_EFFORTS[thinking] };
}

export function callGoogle(call: Call): Promise<void> {
  const model = createGoogleGenerativeAI(sdkSettings(call))(call.request.route.wireModel);
  return streamModel(call, model, { providerOptions: { google: { thinkingConfig: thinkingConfig(call) } } });
}
