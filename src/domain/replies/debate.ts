import { fieldsOf, type JsonObject, nonBlank } from '../json.ts';
import { VOTES, type VoteKind } from '../scoring/scales.ts';
import { matchChoice } from '../text/choice.ts';
import { extractObject } from './extract.ts';
import { idFinder, type Reading } from './reading.ts';

const ACTIONS = ['defend', 'amend', 'withdraw'] as const;

export interface DefenceResponse {
  id: string;
  action: (typeof ACTIONS)[number];
  /** Always there with `defend`. */
  argument?: string;
  /** There with `amend` alone. */
  claim?: string;
}

export interface Revote {
  id: string;
  verdict: VoteKind;
  reason?: string;
}

/** The valid entries of the list under `key`; of two on one finding, the last. */
function readEntries<Entry>(
  text: string,
  { key, code, findingIds }: { key: string; code: string; findingIds: readonly string[] },
  readEntry: (id: string, fields: JsonObject) => Entry | undefined,
): Reading<Entry[]> {
  const extracted = extractObject(text, key);
  if (!extracted.ok) return extracted;
  const { value, prose } = extracted;
  const written = value[key];
  if (!Array.isArray(written)) return { ok: false, errors: [{ code, detail: `"${key}" is not an array.` }], prose };
  const findId = idFinder(findingIds);
  const entries = new Map<string, Entry>();
  for (const fields of written.map(fieldsOf)) {
    const id = findId(fields.id);
    const entry = id && readEntry(id, fields);
    if (entry) entries.set(id, entry);
  }
  return { ok: true, value: [...entries.values()], prose };
}

function readResponse(id: string, fields: JsonObject): DefenceResponse | undefined {
  const action = matchChoice(ACTIONS, fields.action);
  const argument = nonBlank(fields.argument);
  const claim = action === 'amend' ? nonBlank(fields.claim) : undefined;
  if (!action || (action === 'defend' && !argument) || (action === 'amend' && !claim)) return undefined;
  return { id, action, ...(argument && { argument }), ...(claim && { claim }) };
}

function readRevote(id: string, fields: JsonObject): Revote | undefined {
  const verdict = matchChoice(VOTES, fields.verdict);
  const reason = nonBlank(fields.reason);
  return verdict && { id, verdict, ...(reason && { reason }) };
}

export function readDefence(text: string, findingIds: readonly string[]): Reading<{ responses: DefenceResponse[] }> {
  const reading = readEntries(text, { key: 'responses', code: 'BAD_RESPONSES', findingIds }, readResponse);
  return reading.ok ? { ...reading, value: { responses: reading.value } } : reading;
}

export function readRevotes(text: string, findingIds: readonly string[]): Reading<{ revotes: Revote[] }> {
  const reading = readEntries(text, { key: 'revotes', code: 'BAD_REVOTES', findingIds }, readRevote);
  return reading.ok ? { ...reading, value: { revotes: reading.value } } : reading;
}
