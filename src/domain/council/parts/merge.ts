// Puts what the parts found into one state, as if one council had read the whole change.

import { groupBy } from '../../collections.ts';
import type { Note } from '../../documents/note.ts';
import type { RaisedFinding } from '../../documents/scoring/finding.ts';
import { paragraphs } from '../../text/plain.ts';
import type { CouncilState, Review } from '../state.ts';
import { describePartNumbers } from './names.ts';

/** In its own prompts each part numbers its findings from A1. In the run, a seat has one letter and its numbers run on. */
function renumbered(part: CouncilState, letters: Map<string, string>, counts: Map<string, number>): CouncilState {
  const ids = new Map<string, string>();
  for (const { seat, findings } of part.reviews) {
    for (const { id } of findings) {
      const number = (counts.get(seat.id) ?? 0) + 1;
      counts.set(seat.id, number);
      ids.set(id, `${letters.get(seat.id)}${number}`);
    }
  }
  const idOf = (id: string): string => ids.get(id) ?? id;
  const withNewId = <Item extends { id: string }>(item: Item): Item => ({ ...item, id: idOf(item.id) });
  const placed = (finding: RaisedFinding): RaisedFinding => ({ ...withNewId(finding), part: part.plan.part });
  return {
    ...part,
    findings: part.findings.map(placed),
    reviews: part.reviews.map((review) => ({
      ...review,
      label: `Review ${letters.get(review.seat.id)}`,
      prose: `On part ${part.plan.part}:\n${review.prose}`,
      findings: review.findings.map(placed),
    })),
    adjudications: part.adjudications.map((vote) => ({
      ...vote,
      findingId: idOf(vote.findingId),
      ...(vote.sameAs && { sameAs: idOf(vote.sameAs) }),
      ...(vote.reason && { reason: vote.reason.replace(/\b[A-Z]\d+\b/g, idOf) }),
    })),
    debate: part.debate && {
      findings: part.debate.findings.map(withNewId),
      revotes: part.debate.revotes.map(withNewId),
    },
  };
}

function oneReviewForEachSeat(reviews: readonly Review[]): Review[] {
  const bySeat = [...groupBy(reviews, ({ seat }) => seat.id).values()].flatMap(([first, ...later]) => {
    if (!first) return [];
    const all = [first, ...later];
    const prose = paragraphs(...all.map((review) => review.prose));
    return { ...first, prose, findings: all.flatMap((review) => review.findings) };
  });
  return bySeat.sort((a, b) => a.seat.position - b.seat.position);
}

/** A seat that fails in the same way in every part gets one note. */
function mergedNotes(parts: readonly CouncilState[]): Note[] {
  const placed = parts.flatMap(({ plan, notes }) => notes.map((note) => ({ note, part: plan.part ?? 0 })));
  const alike = groupBy(placed, ({ note }) => JSON.stringify([note.channel, note.what, note.why]));
  return [...alike.values()].flatMap((group) => {
    const numbers = [...new Set(group.map(({ part }) => part))];
    return group.slice(0, 1).map(({ note }) => ({
      ...note,
      what: `${note.what} in ${describePartNumbers(numbers)}`,
      data: { ...note.data, parts: numbers },
    }));
  });
}

/** `ended` is in the order of the parts. */
export function mergeParts(whole: CouncilState, ended: readonly CouncilState[]): CouncilState {
  const reviewers = oneReviewForEachSeat(ended.flatMap(({ reviews }) => reviews));
  const letters = new Map(reviewers.map(({ seat }, index) => [seat.id, String.fromCharCode(65 + index)]));
  const counts = new Map<string, number>();
  const parts = ended.map((part) => renumbered(part, letters, counts));
  const debates = parts.flatMap(({ debate }) => debate ?? []);
  const absences = parts.flatMap(({ absent }) => absent);
  return {
    ...whole,
    notes: [...whole.notes, ...mergedNotes(parts)],
    legs: parts.flatMap(({ legs }) => legs),
    runStats: parts.flatMap(({ runStats, plan: { part } }) => runStats.map((row) => ({ ...row, part }))),
    budgetRefusals: parts.flatMap(({ budgetRefusals }) => budgetRefusals),
    reviews: oneReviewForEachSeat(parts.flatMap(({ reviews }) => reviews)),
    absent: [...new Map(absences.map((absence) => [absence.seat.id, absence])).values()],
    findings: parts.flatMap(({ findings }) => findings),
    adjudications: parts.flatMap(({ adjudications }) => adjudications),
    rankings: parts.flatMap(({ rankings }) => rankings),
    debate:
      debates.length > 0
        ? { findings: debates.flatMap(({ findings }) => findings), revotes: debates.flatMap(({ revotes }) => revotes) }
        : null,
    debateBlocked: parts.some(({ debateBlocked }) => debateBlocked),
  };
}
