// What one review of a pull request leaves to the next. It is kept, hidden, in the job's summary comment.
import { createHmac } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Dismissal } from '../../domain/documents/scoring/issue-history.ts';
import type { ReviewMemory } from '../../domain/documents/scoring/review-memory.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { severityRank } from '../../domain/scoring/tiers.ts';
import { knownSecrets } from '../../store/config/credentials.ts';

/** A comment holds 65,536 characters, and the summary needs the rest. */
const MAX_STATE_CHARS = 40_000;
/** A shorter key could be guessed from what it signs. */
const MIN_KEY_CHARS = 20;
const MAX_SIGNATURES = 8;
const KEPT_SHARE = 0.8;
/** The default quality takes seconds on a large state. */
const COMPRESSION = { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } };

export interface Denial {
  /** Names the comment that holds the command. */
  source: string;
  dismissal: Dismissal;
}

export interface PullState {
  memory?: ReviewMemory;
  denials: Denial[];
  /** The issues that were fixed in this pull request, latest first. */
  fixed: NonNullable<Verdict['fixed']>;
}

export const NO_STATE: PullState = { denials: [], fixed: [] };

/**
 * All workflows of a repository write as the same user, and a maintainer can edit any comment, so the author alone
 * proves little. The provider keys are the secrets that the job already has. Each signs, so that one may be replaced.
 */
function signaturesOf(scope: string, payload: string): string[] {
  const keys = knownSecrets().filter(({ length }) => length >= MIN_KEY_CHARS);
  return (keys.length > 0 ? keys.slice(0, MAX_SIGNATURES) : ['']).map((key) =>
    createHmac('sha256', key).update(`amicus pull request state 1\n${scope}\n${payload}`).digest('base64url'),
  );
}

/** Gives up the least first. A file that is forgotten is only reviewed again, and so are the files of a forgotten issue. */
function smaller(state: PullState): PullState {
  const fewer = <Item>(items: Item[]): Item[] => items.slice(0, Math.floor(items.length * KEPT_SHARE));
  const { memory, denials, fixed } = state;
  if (memory?.fixed?.length) return { ...state, memory: { ...memory, fixed: fewer(memory.fixed) } };
  if (memory?.files.length) return { ...state, memory: { ...memory, files: fewer(memory.files) } };
  if (fixed.length > 0) return { ...state, fixed: [] };
  if (!memory?.issues.length) return { fixed, denials: fewer(denials) };
  if (memory.issues.some(({ finding }) => finding.rationale || finding.suggestion)) {
    const issues = memory.issues.map(({ finding: { rationale, suggestion, suggestedEdit, ...finding }, ...rest }) => ({
      ...rest,
      finding,
    }));
    return { ...state, memory: { ...memory, issues } };
  }
  const worstFirst = memory.issues.toSorted(
    ({ issue: a }, { issue: b }) =>
      Number(b.recommended) - Number(a.recommended) || severityRank(a.severity) - severityRank(b.severity),
  );
  return { ...state, memory: { ...memory, issues: fewer(worstFirst) } };
}

/** `scope` names the repository, the pull request and the job, so that a state cannot be copied to another. */
export function sealState(state: PullState, scope: string): string {
  const payload = brotliCompressSync(JSON.stringify(state), COMPRESSION).toString('base64');
  const sealed = [payload, ...signaturesOf(scope, payload)].join('.');
  return sealed.length <= MAX_STATE_CHARS ? sealed : sealState(smaller(state), scope);
}

/** Undefined unless this job sealed it. */
export function openState(sealed: string, scope: string): PullState | undefined {
  const [payload = '', ...signatures] = sealed.split('.');
  if (!signaturesOf(scope, payload).some((signature) => signatures.includes(signature))) return undefined;
  return JSON.parse(`${brotliDecompressSync(Buffer.from(payload, 'base64'))}`);
}
