// A rejected request costs nothing, so a seat is not lost over a parameter that it can do without.
import { type CallRequest, THINKING_LEVELS, type Thinking } from '../../domain/leg/call.ts';
import { schemaBreaksCache } from '../../domain/models/caching.ts';
import { descriptorOf } from '../../domain/models/descriptors.ts';
import { type Call, type Settings, thinkingNotice, type Wire } from './call.ts';
import { classify, isBadRequest, NO_SUPPORT, oversizedRequest, TOO_LONG } from './failures/classify.ts';
import { causesOf } from './failures/describe.ts';
import { ProviderError } from './failures/provider-error.ts';

type Lesson = Partial<Settings> & { windowTokens?: number };

/** What each model's rejections have shown, kept for the length of a run. */
export type Lessons = Map<string, Lesson>;

interface Adaptation {
  change: Partial<Settings>;
  /** What later calls keep of it, where that is not the change itself. */
  lesson?: Lesson;
  notice?: string;
}

/** `words` is the rejected parameter's name and the server's message. */
type Rule = (words: string, call: Call, error: ProviderError) => Adaptation | undefined;

/** With less room than this an answer is cut, so the prompt counts as too long. */
const LEAST_ROOM_TOKENS = 512;
/** For a server that calls the cap too large and names no limit. */
const COMMON_CAP_TOKENS = 4096;
const DENSE_CHARS_PER_TOKEN = 3;

const NAMES_CAP = /max[_ ]?(?:completion_?|output_?|new_?)?tokens|(?:output|completion|maximum) tokens/i;
/** Such a message is about the cap, even if it also speaks of the window or of too many tokens. */
const BOUNDS_CAP = /max[_ ]?\w*tokens\W* (?:must|should) be (?:less|at most|<)/i;
const TOO_LARGE =
  /range|too (?:large|big|high)|at most|exceed|less than|between|maximum|limit|<=|\d > \d|not be (?:greater|larger|more)/i;

function roughPromptTokens({ messages, tools }: CallRequest): number {
  return Math.ceil(JSON.stringify([messages, tools]).length / DENSE_CHARS_PER_TOKEN);
}

function firstNumber(words: string, ...patterns: RegExp[]): number | undefined {
  return patterns.map((pattern) => Number(pattern.exec(words)?.[1])).find((found) => found > 0);
}

/** The prompt fits the window, but not together with the cap. */
const fitWindow: Rule = (words, { request, settings: { cap } }) => {
  const windowTokens = firstNumber(
    words,
    /context (?:length|window|size) (?:is|of) (?:only )?(\d+)/i,
    /\d \+ \d+ > (\d+)/,
    /tokens \+ \S+ must be <= (\d+)/,
  );
  if (!windowTokens) return undefined;
  const requested = firstNumber(words, /requested (?:about |a total of )?(\d+) tokens/);
  // "At least" is a lower bound that vLLM derives from the cap, and no count.
  const counted = /at least \d/.test(words)
    ? undefined
    : firstNumber(words, /(\d+) `?inputs?`? tokens/, /(\d+) \+ \d+ >/);
  const promptTokens = requested
    ? requested - cap
    : (counted ?? (NAMES_CAP.test(words) ? roughPromptTokens(request) : Infinity));
  const room = windowTokens - promptTokens;
  if (room < LEAST_ROOM_TOKENS || room >= cap) return undefined;
  const notice = `${request.route.model} has a window of ${windowTokens} tokens, so its output cap was lowered to fit.`;
  return { change: { cap: room }, lesson: { windowTokens }, notice };
};

/** Groq and OpenAI count the cap against a plan's tokens per minute, and never serve a request that is over them. */
const fitRateLimit: Rule = (_words, { request, settings: { cap } }, error) => {
  const sizes = oversizedRequest(error);
  if (!sizes || sizes.requested < cap) return undefined;
  const room = sizes.limit - (sizes.requested - cap);
  if (room < LEAST_ROOM_TOKENS || room >= cap) return undefined;
  const notice = `${request.route.model} is limited to ${sizes.limit} tokens a minute, so its output cap was lowered to fit.`;
  return { change: { cap: room }, lesson: { windowTokens: sizes.limit }, notice };
};

const lowerCap: Rule = (words, { request, settings }, error) => {
  if (oversizedRequest(error) || (TOO_LONG.test(words) && !BOUNDS_CAP.test(words))) return undefined;
  // A number that touches a letter or a dash is part of a name.
  const numbers = (words.match(/(?<![\w.-])\d+(?![\w-]|\.[1-9])/g) ?? []).map(Number);
  // Smaller numbers are a range's start or a status.
  const limits = numbers.filter((limit) => limit >= LEAST_ROOM_TOKENS && limit < settings.cap);
  const quotesCap = numbers.includes(settings.cap) && limits.length > 0;
  if (!quotesCap && !(NAMES_CAP.test(words) && TOO_LARGE.test(words))) return undefined;
  const cap = limits.length > 0 ? Math.max(...limits) - Number(words.includes('exclusive')) : COMMON_CAP_TOKENS;
  if (cap >= settings.cap) return undefined;
  return {
    change: { cap },
    notice: `${request.route.model} rejected the output cap, which was lowered to ${cap} tokens.`,
  };
};

const renameCap: Rule = (words, { settings }) => {
  const other = settings.capField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  const isUnknown = words.includes(settings.capField) && NO_SUPPORT.test(words);
  return isUnknown || words.includes(other) ? { change: { capField: other } } : undefined;
};

const dropStreamOptions: Rule = (words, { request, settings }) => {
  if (!settings.stream || !settings.streamOptions || !/stream_?options|include_usage/i.test(words)) return undefined;
  const notice = `${request.route.model} does not take stream_options, so it may not report what a call used.`;
  return { change: { streamOptions: false }, notice };
};

const stopStreaming: Rule = (words, { request, settings }) => {
  if (!settings.stream || !/\bstream(?:ing|ed)?\b/i.test(words)) return undefined;
  const notice = `${request.route.model} does not stream, so it is silent until its whole answer is ready.`;
  return { change: { stream: false }, notice };
};

const dropCacheHints: Rule = (words, { request, settings }) => {
  if (!request.cache || !settings.cacheHints || !/cache_?control|prompt[_ ]cach/i.test(words)) return undefined;
  const notice = `${request.route.model} rejected the settings for its prompt cache, and was called again without them.`;
  return { change: { cacheHints: false }, notice };
};

const hideReasoning: Rule = (words, { settings }) =>
  settings.streamReasoning && /reasoning.summar|include_?thoughts|thinking\.[a-z._]*display/i.test(words)
    ? { change: { streamReasoning: false } }
    : undefined;

/** The level nearest to `wanted` among those that the message offers. */
function offeredLevel(words: string, wanted: Thinking): Thinking | undefined {
  const offer =
    /(?:supported|allowed|valid) (?:values|levels)(.*)|(?:one of|should be)(.*)/is.exec(words)?.slice(1).join('') ?? '';
  const distance = (level: Thinking): number =>
    Math.abs(THINKING_LEVELS.indexOf(level) - THINKING_LEVELS.indexOf(wanted));
  return THINKING_LEVELS.filter(
    (level) => level !== wanted && level !== 'none' && offer.split(/\W+/).includes(level),
  ).sort((a, b) => distance(a) - distance(b))[0];
}

const THINKING = /think|reasoning|effort/i;

const changeThinking: Rule = (words, { request, settings }) => {
  const thinking = settings.thinking && THINKING.test(words) ? offeredLevel(words, settings.thinking) : undefined;
  return thinking && { change: { thinking }, notice: thinkingNotice(request, thinking) };
};

const dropThinking: Rule = (words, { request, settings }) =>
  settings.thinking && THINKING.test(words)
    ? { change: { thinking: undefined }, notice: thinkingNotice(request) }
    : undefined;

/** Servers word this in every way. So it is tried last for any rejection, and blamed only if the call then passes. */
const dropReplySchema: Rule = (_words, { request, settings }, error) => {
  const mayBeSchema = ['format-rejected', 'other'].includes(classify(error, request));
  if (!request.responseSchema || !settings.replySchema || !mayBeSchema) return undefined;
  const notice = `${request.route.model} rejected a call that had a reply schema, and was called again without one.`;
  return { change: { replySchema: false }, notice };
};

const CAP_RULES = [fitRateLimit, fitWindow, lowerCap];
const RULES = [
  dropCacheHints,
  ...CAP_RULES,
  renameCap,
  dropStreamOptions,
  stopStreaming,
  hideReasoning,
  changeThinking,
  dropThinking,
  dropReplySchema,
];

function lessonKey({ route, thinking }: CallRequest): string {
  return `${route.baseURL} ${route.model} ${thinking}`;
}

/** The settings with which a call begins: the provider's usual ones, and what the run has learned of the model. */
export function firstSettings(request: CallRequest, lessons: Lessons): Settings {
  const { capField, streamOptions, replySchema } = descriptorOf(request.route).quirks;
  const { windowTokens, cap = Infinity, ...learned } = lessons.get(lessonKey(request)) ?? {};
  const room = windowTokens ? Math.max(LEAST_ROOM_TOKENS, windowTokens - roughPromptTokens(request)) : Infinity;
  const usual = {
    thinking: request.thinking,
    streamReasoning: true,
    stream: true,
    capField,
    streamOptions,
    replySchema: replySchema && !(request.cache?.prefixChars && schemaBreaksCache(request.route)),
    cacheHints: true,
  };
  return { ...usual, ...learned, cap: Math.min(request.maxOutputTokens, cap, room) };
}

function rulesFor(error: ProviderError, { request, reply }: Call): Rule[] {
  // Some servers answer 200, and put the rejection in the stream's first event.
  if (reply.billable && (reply.hasOutput || reply.tokens || !isBadRequest(error))) return [];
  const failureClass = classify(error, request);
  if (['refusal', 'auth', 'billing', 'rate-limit'].includes(failureClass)) return [];
  if (isBadRequest(error) || error.status === 501) return RULES;
  return failureClass === 'context' || error.status === 500 ? CAP_RULES : [];
}

function adaptationTo(thrown: unknown, call: Call, unused: Set<Rule>): Adaptation | undefined {
  const error = causesOf(thrown).find((cause) => cause instanceof ProviderError);
  if (!error) return undefined;
  const words = `${error.fields.param ?? ''} ${error.message}`.replace(/(?<=\d),(?=\d{3}\b)/g, '');
  for (const rule of rulesFor(error, call).filter((candidate) => unused.has(candidate))) {
    const adaptation = rule(words, call, error);
    if (!adaptation) continue;
    unused.delete(rule);
    return adaptation;
  }
  return undefined;
}

/** Sends a call, and again after each rejection that a rule can answer. Each rule changes `call.settings` at most once. */
export async function sendAdapting(wire: Wire, call: Call, lessons: Lessons): Promise<void> {
  const { request, reply } = call;
  const unused = new Set(RULES);
  const made: Adaptation[] = [];
  try {
    for (;;) {
      try {
        return await wire(call);
      } catch (error) {
        const adaptation = adaptationTo(error, call, unused);
        if (!adaptation) throw error;
        made.push(adaptation);
        Object.assign(call.settings, adaptation.change);
      }
    }
  } finally {
    // Only a call that got through shows that the changes were the right ones.
    for (const { change, lesson = change, notice } of reply.hasOutput || reply.ending ? made : []) {
      lessons.set(lessonKey(request), { ...lessons.get(lessonKey(request)), ...lesson });
      if (notice) reply.notice(notice);
    }
  }
}
