import type { IncomingHttpHeaders } from 'node:http';
import { fieldsOf, isRecord, parseJson } from '../../../domain/json.ts';

/** The error fields of every provider that we call. Any of them can be missing, or of another type. */
interface ErrorFields {
  message?: unknown;
  code?: unknown;
  type?: unknown;
  status?: unknown;
  param?: unknown;
  /** A list from Google, and an object from Anthropic. */
  details?: unknown;
  /** OpenRouter. */
  metadata?: { raw?: unknown; reason?: unknown; reasons?: unknown; error_type?: unknown } | null;
  /** AWS. */
  __type?: unknown;
  /** llama.cpp. */
  n_prompt_tokens?: unknown;
  n_ctx?: unknown;
}

interface GoogleDetail {
  reason?: string;
  retryDelay?: string;
  violations?: { quotaId?: string }[];
}

const MAX_DEPTH = 12;
const MS_BY_UNIT: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1, milli: 1 };
const MESSAGE_FIELD = /^(?:message|msg|details?|errors?|title|reason|description|error_?(?:message|description))$/i;
const CODE_FIELD = /^(?:code|type|object|status|param|metadata)$/;

function errorFieldsOf(body: unknown): ErrorFields {
  if (typeof body === 'string') return { message: body };
  if (Array.isArray(body)) return errorFieldsOf(body[0]);
  if (typeof body !== 'object' || body === null) return {};
  const { error, ...beside } = fieldsOf(body);
  if (typeof error === 'object' && error !== null) return errorFieldsOf(error);
  const words = [error, beside.message]
    .map((part) => wordsIn(part))
    .filter(Boolean)
    .join(': ');
  return { ...beside, message: words || wordsIn(beside) };
}

/**
 * A server's words, whatever their shape. A validation error gives the field and what is wrong with it, and not the
 * `input` beside them, which can be the whole request.
 */
function wordsIn(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value;
  if (depth > MAX_DEPTH) return '';
  if (Array.isArray(value))
    return value
      .map((item) => wordsIn(item, depth + 1))
      .filter(Boolean)
      .join('; ');
  if (!isRecord(value)) return '';
  const { loc, path = loc, input: _input, ...rest } = value;
  const named = Object.entries(rest).filter(([name]) => MESSAGE_FIELD.test(name));
  const others = Object.entries(rest).filter(([name]) => !CODE_FIELD.test(name));
  const labelled = others.map(([name, part]) => ({ path: [name], message: part }));
  const words = wordsIn(named.length > 0 ? named.map(([, part]) => part) : labelled, depth + 1);
  return words && Array.isArray(path) ? `${path.join('.')}: ${words}` : words;
}

/** As in "try again in 1m4.5s" or "retry after 5 seconds". A gateway often passes on the words and drops the header. */
function waitInWordsMs(message: string): number {
  const wait = /(?:try again|retry) (?:in|after) ((?:[\d.]+ ?(?:ms|[hms])[a-z]* ?){1,3})/i.exec(message)?.[1];
  if (!wait) return Number.NaN;
  const amounts = [...wait.toLowerCase().matchAll(/([\d.]+) ?(ms|milli|[hms])/g)];
  return amounts.reduce((sumMs, [, amount, unit = '']) => sumMs + Number(amount) * (MS_BY_UNIT[unit] ?? 1), 0);
}

/** An error that a provider sent: as an HTTP rejection, or inside a response that began well. */
export class ProviderError extends Error {
  readonly fields: ErrorFields;
  /** The HTTP status of a rejection, else the one that the error names. */
  readonly status: number | undefined;
  readonly details: (GoogleDetail | null)[];
  private readonly vendorCode: unknown;
  private readonly headers: IncomingHttpHeaders;

  constructor(body: unknown, status?: number, headers: IncomingHttpHeaders = {}) {
    const fields = errorFieldsOf(body);
    // OpenRouter says only "Provider returned error", and keeps the vendor's words in `raw`.
    const raw = fields.metadata?.raw;
    const vendor = errorFieldsOf(typeof raw === 'string' ? (parseJson(raw) ?? raw) : raw);
    super([fields.message, vendor.message].filter(Boolean).join(': '));
    this.vendorCode = vendor.code;
    const named = Number(fields.code);
    this.fields = fields;
    this.status = status ?? (named >= 400 && named < 600 ? named : undefined);
    this.details = Array.isArray(fields.details) ? fields.details : [];
    this.headers = headers;
  }

  /** Every name that the provider gives this error, in lower case. */
  get codes(): string[] {
    const { code, type, status, metadata, details, __type } = this.fields;
    // AWS puts a namespace before the name, or an address after it.
    const awsName = /\w+Exception/.exec(String(this.headers['x-amzn-errortype'] ?? __type))?.[0];
    const reasons = [metadata?.reason, fieldsOf(details).error_code, ...this.details.map((detail) => detail?.reason)];
    const names = [code, type, status, awsName, metadata?.error_type, ...reasons].flatMap((name) =>
      typeof name === 'string' ? name.toLowerCase() : [],
    );
    // A vendor's other codes are about OpenRouter's own account there, and not the user's.
    return /policy/.test(String(this.vendorCode)) ? [...names, String(this.vendorCode)] : names;
  }

  get retryAfterMs(): number | undefined {
    const after = this.headers['retry-after'] ?? '';
    const waitsMs = [
      Number.parseFloat(String(this.headers['retry-after-ms'])),
      /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
      ...this.details.map((detail) => Number.parseFloat(detail?.retryDelay ?? '') * 1000),
      this.status === 429 ? waitInWordsMs(this.message) : Number.NaN,
    ];
    const waitMs = waitsMs.find(Number.isFinite);
    return waitMs === undefined ? undefined : Math.max(0, Math.ceil(waitMs));
  }
}
