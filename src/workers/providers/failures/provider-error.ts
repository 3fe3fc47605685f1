import type { IncomingHttpHeaders } from 'node:http';
import { parseJson } from '../../../domain/json.ts';

/** The error fields of every provider that we call. Any of them can be missing, or of another type. */
interface ErrorFields {
  message?: unknown;
  code?: unknown;
  type?: unknown;
  status?: unknown;
  param?: unknown;
  /** Google. */
  details?: unknown;
  /** OpenRouter. */
  metadata?: { raw?: unknown; reasons?: unknown; error_type?: unknown } | null;
  /** llama.cpp. */
  n_prompt_tokens?: unknown;
  n_ctx?: unknown;
}

interface GoogleDetail {
  reason?: string;
  retryDelay?: string;
  violations?: { quotaId?: string }[];
}

function errorFieldsOf(body: unknown): ErrorFields {
  if (typeof body === 'string') return { message: body };
  if (Array.isArray(body)) return errorFieldsOf(body[0]);
  if (typeof body !== 'object' || body === null) return {};
  if ('error' in body && body.error) return errorFieldsOf(body.error);
  return 'detail' in body && !('message' in body) ? { message: JSON.stringify(body.detail) } : body;
}

/** An error that a provider sent: as an HTTP rejection, or inside a response that began well. */
export class ProviderError extends Error {
  readonly fields: ErrorFields;
  /** The HTTP status of a rejection, else the one that the error names. */
  readonly status: number | undefined;
  readonly details: (GoogleDetail | null)[];
  private readonly headers: IncomingHttpHeaders;

  constructor(body: unknown, status?: number, headers: IncomingHttpHeaders = {}) {
    const fields = errorFieldsOf(body);
    // OpenRouter says only "Provider returned error", and keeps the vendor's words in `raw`.
    const raw = fields.metadata?.raw;
    const vendorWords = typeof raw === 'string' ? errorFieldsOf(parseJson(raw) ?? raw).message : undefined;
    super([fields.message, vendorWords].filter((words) => typeof words === 'string' && words).join(': '));
    const named = Number(fields.code);
    this.fields = fields;
    this.status = status ?? (named >= 400 && named < 600 ? named : undefined);
    this.details = Array.isArray(fields.details) ? fields.details : [];
    this.headers = headers;
  }

  /** Every name that the provider gives this error, in lower case. */
  get codes(): string[] {
    const { code, type, status, metadata } = this.fields;
    const names = [code, type, status, metadata?.error_type, ...this.details.map((detail) => detail?.reason)];
    return names.flatMap((name) => (typeof name === 'string' ? name.toLowerCase() : []));
  }

  get retryAfterMs(): number | undefined {
    const after = this.headers['retry-after'] ?? '';
    const waitsMs = [
      Number.parseFloat(String(this.headers['retry-after-ms'])),
      /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
      ...this.details.map((detail) => Number.parseFloat(detail?.retryDelay ?? '') * 1000),
    ];
    const waitMs = waitsMs.find(Number.isFinite);
    return waitMs === undefined ? undefined : Math.max(0, Math.ceil(waitMs));
  }
}
