import type { TallyInput } from '../../domain/documents/scoring/tally-input.ts';
import { shown } from '../../domain/json.ts';
import { VOTES } from '../../domain/scoring/scales.ts';

const VALUES_NAMED = 5;

function unknownValues(values: readonly string[], known: readonly string[], lead: string): string[] {
  const knownSet = new Set(known);
  const unknown = [...new Set(values)].filter((value) => !knownSet.has(value));
  const more = unknown.length > VALUES_NAMED ? ` and ${unknown.length - VALUES_NAMED} more` : '';
  return unknown.length > 0 ? [`${lead}: ${unknown.slice(0, VALUES_NAMED).map(shown).join(', ')}${more}.`] : [];
}

/** What the tally passes over or takes at its word, and in hand-written input is most likely a mistake. */
export function describeUncounted({ meta, findings, adjudications, rankings }: TallyInput): string[] {
  const ids = findings.map(({ id }) => id);
  const votedIds = adjudications.map(({ findingId }) => findingId);
  const verdicts = adjudications.map(({ verdict }) => verdict);
  const names = [
    ...findings.map(({ raiser }) => raiser),
    ...adjudications.map(({ judge }) => judge),
    ...rankings.flatMap(({ order }) => order.flat()),
  ];
  return [
    ...unknownValues(votedIds, ids, 'Votes on findings that do not exist are not counted'),
    ...unknownValues(verdicts, VOTES, `Verdicts other than ${VOTES.join(', ')} are not counted`),
    ...unknownValues(names, ['', ...meta.models], 'Names that are not in meta.models count as other models'),
  ];
}
