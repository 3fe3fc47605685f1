// The stage after the parts: their results become one state, and the record of coverage says which were reviewed.

import { groupBy } from '../../collections.ts';
import type { PartRecord } from '../../documents/council/part.ts';
import type { Note } from '../../documents/note.ts';
import type { FileCoverage } from '../../documents/scoring/coverage.ts';
import type { RunStop } from '../../leg/plan.ts';
import { type CoverageReason, reasonLabel } from '../../material/coverage.ts';
import { plural } from '../../text/plain.ts';
import type { StagePlan } from '../../wave/stage.ts';
import { mergeParts } from '../parts/merge.ts';
import { describePartNumbers } from '../parts/names.ts';
import { partRecord } from '../parts/part.ts';
import { whyLeftOut } from '../parts/schedule.ts';
import type { CouncilPlan } from '../plan.ts';
import { resumePartsCommand } from '../resume-hints.ts';
import type { CouncilState } from '../state.ts';
import { stageWithoutCalls } from './tally.ts';

export interface EndedPart {
  state: CouncilState;
  /** Undefined for a part that was reviewed. */
  reason: CoverageReason | undefined;
}

/** A file that was split is reviewed only if each of its parts is. */
function coverageAfter(
  { coverage, parts = [] }: CouncilPlan,
  records: readonly PartRecord[],
): FileCoverage[] | undefined {
  const placed = parts.flatMap(({ paths }, index) => paths.map((path) => ({ path, record: records[index] })));
  const byPath = groupBy(placed, ({ path }) => path);
  return coverage?.map((file) => {
    const own = byPath.get(file.path)?.flatMap(({ record }) => record ?? []);
    if (!own) return file;
    const reason = own.find((record) => record.reason)?.reason;
    return { ...file, ...(reason && { status: 'unreviewed', reason }), parts: own.map(({ number }) => number) };
  });
}

function unreviewedNotes(state: CouncilState, begun: ReadonlySet<number | undefined>): Note[] {
  const { parts: records = [] } = state;
  const unreviewed = records.filter(({ reason }) => reason && reason !== 'aborted');
  return [...groupBy(unreviewed, ({ reason = null }) => reason)].map(([reason, group]): Note => {
    const parts = group.map(({ number }) => number);
    return {
      kind: 'degrade',
      channel: parts.every((number) => begun.has(number)) ? 'parts-unreviewed' : 'parts-left-out',
      what: `${parts.length} of ${plural(records.length, 'part')} went unreviewed (${describePartNumbers(parts)})`,
      why: reason === 'part-limit' ? `only ${state.plan.partLimit} run unasked` : reasonLabel(reason),
      effect: 'The gate cannot pass',
      remedy: resumePartsCommand(state),
      data: { parts, reason },
    };
  });
}

/** One part that lacks its seats or its money does not end the run, unless every part that began does. */
function errorOf(states: readonly CouncilState[]): CouncilState['error'] {
  const errors = states.flatMap(({ error }) => error ?? []);
  const fault = errors.find(({ code }) => code !== 'COUNCIL_QUORUM' && code !== 'COST_EXCEEDED');
  return fault ?? (errors.length === states.length ? (errors[0] ?? null) : null);
}

export function joinStage(
  whole: CouncilState,
  ended: readonly EndedPart[],
  stop: RunStop | null,
): StagePlan<CouncilState> {
  return stageWithoutCalls('join', () => {
    const { plan } = whole;
    const { parts = [] } = plan;
    const byNumber = new Map(ended.map((part) => [part.state.plan.part, part]));
    const records = parts.map((part) => {
      const found = byNumber.get(part.number);
      return partRecord(part, found ? found.reason : whyLeftOut({ plan, stop }, part));
    });
    const states = parts.flatMap(({ number }) => byNumber.get(number)?.state ?? []);
    const merged = mergeParts(whole, states);
    const materialTruncated = plan.materialTruncated || records.some(({ reason }) => reason);
    const state = {
      ...merged,
      plan: { ...plan, materialTruncated, coverage: coverageAfter(plan, records) },
      parts: records,
      error: stop === 'abort' ? null : errorOf(states),
    };
    const notes = [...state.notes, ...unreviewedNotes(state, new Set(byNumber.keys()))];
    return { state: { ...state, notes }, files: { ...(merged.debate && { 'debate.json': merged.debate }) } };
  });
}
