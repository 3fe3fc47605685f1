import { createGoogleGenerativeAI, type GoogleLanguageModelOptions } from '@ai-sdk/google';
import { THREE_EFFORTS } from '../../../domain/models/descriptors.ts';
import { type Call, thinkingBudget, thinkingNotice } from '../call.ts';
import { sdkSettings, streamModel } from './stream.ts';

const NEVER_THINKS = /^(gemma|gemini-(1|2\.0))/;
/** Gemini 3.7 dropped the level, and Pro models never had it. */
const HAS_MINIMAL = /^gemini-(3(\.[0-6])?-flash|flash-)/;
const SMALLEST_PRO_BUDGET = 128;

/** Gemini 2.5 takes a budget of tokens and later models a level. A Pro model cannot stop thinking. */
function thinkingConfig({ request, settings, reply }: Call): GoogleLanguageModelOptions['thinkingConfig'] {
  const { thinking, streamReasoning } = settings;
  const model = request.route.wireModel;
  if (NEVER_THINKS.test(model)) return undefined;
  const shown = streamReasoning ? { includeThoughts: true } : undefined;
  if (!thinking) return shown;
  const isPro = model.includes('-pro');
  if (model.startsWith('gemini-2.5')) {
    const budget = Math.max(thinkingBudget(thinking, settings.cap), isPro ? SMALLEST_PRO_BUDGET : 0);
    if (thinking === 'none' && budget > 0) reply.notice(thinkingNotice(request, 'minimal'));
    return { ...(budget > 0 && shown), thinkingBudget: budget };
  }
  if (thinking !== 'none' && thinking !== 'minimal') return { ...shown, thinkingLevel: THREE_EFFORTS[thinking] };
  const least = HAS_MINIMAL.test(model) ? 'minimal' : 'low';
  if (least !== thinking) reply.notice(thinkingNotice(request, least));
  return { ...shown, thinkingLevel: least };
}

export function callGoogle(call: Call): Promise<void> {
  const model = createGoogleGenerativeAI(sdkSettings(call))(call.request.route.wireModel);
  return streamModel(call, model, { providerOptions: { google: { thinkingConfig: thinkingConfig(call) } } });
}
