// Who may chair, and what they are shown.

import { groupBy } from '../../collections.ts';
import { blindFinding } from '../../prompts/blind.ts';
import { type ChairPacket, chairPrompt } from '../../prompts/chair.ts';
import { type Fitted, fitPrompt } from '../../prompts/fit.ts';
import { bestRankedFirst, hasStandings } from '../../scoring/street-cred.ts';
import { materialAround } from '../parts/excerpts.ts';
import { type BenchSeat, settingOf } from '../plan.ts';
import { benchMasker, type CouncilState, survivors, tallyOf } from '../state.ts';
import type { Speaker } from '../waves.ts';

/** The reviews of many parts can outgrow any window, so they are fitted even when the chair's is not known. */
const ASSUMED_WINDOW_TOKENS = 128_000;

/** The caller is usually Claude, and wants another model's summing-up. */
function isClaude({ route }: BenchSeat): boolean {
  return /claude|anthropic/i.test(route.model);
}

/** A seat whose model was unavailable has earned its rank with the one that answered for it. */
function asServed(member: BenchSeat, { legs }: CouncilState): BenchSeat {
  const review = legs.find(({ seat, status }) => seat?.id === member.seat.id && status === 'complete');
  const substitute = member.fallbacks.find(({ model }) => model === review?.model);
  if (!substitute) return member;
  const fallbacks = member.fallbacks.filter((route) => route !== substitute);
  return { ...member, route: { ...substitute, modelInput: substitute.model }, fallbacks };
}

/** The seats that reviewed, best first. */
export function rankedSeats(state: CouncilState): BenchSeat[] {
  const seats = survivors(state).map((member) => asServed(member, state));
  return bestRankedFirst(tallyOf(state)).flatMap((id) => seats.find(({ seat }) => seat.id === id) ?? []);
}

/** The chair, and the seat that stands in if it fails twice. Neither ever falls back to a model that was not chosen. */
export function chairAndDeputy(state: CouncilState): { chair: Speaker; deputy: Speaker | undefined } {
  const ranked = rankedSeats(state);
  const candidates = [...ranked.filter((member) => !isClaude(member)), ...ranked.filter(isClaude)].map(
    (member): Speaker => ({ ...member, fallbacks: [] }),
  );
  const chair = state.plan.chair ? { route: state.plan.chair, fallbacks: [] } : candidates[0];
  if (!chair) throw new Error('The chair was asked for before any seat had reviewed.');
  return { chair, deputy: candidates.find(({ route }) => route.model !== chair.route.model) };
}

function packetOf(state: CouncilState): ChairPacket {
  const tally = tallyOf(state);
  const mask = benchMasker(state);
  const scored = state.reviews.flatMap(({ label, seat }) => {
    const rank = tally.streetCred.find((row) => (row.seat ?? row.model) === seat.id)?.peersOnly;
    return rank && hasStandings(tally.streetCred) ? { label, rank } : [];
  });
  const byModel = groupBy(state.reviews, ({ author }) => author && asServed(author, state).route.model);
  return {
    ...settingOf(state.plan),
    material: materialAround(
      state.plan,
      tally.issues.map(({ evidence }) => evidence),
    ),
    hasUnreadReviews: state.notes.some(({ channel }) => channel === 'unstructured-review'),
    tally: { ...tally, findings: tally.findings.map((finding) => blindFinding(finding, mask)) },
    standings: scored.sort((a, b) => a.rank - b.rank).map(({ label, rank }) => `${label} ${rank.toFixed(2)}`),
    twinLabels: [...byModel.values()]
      .filter((twins) => twins.length > 1)
      .map((twins) => twins.map(({ label }) => label)),
  };
}

export function packetFor(state: CouncilState, { route }: Speaker): Fitted {
  const packet = packetOf(state);
  const contextTokens = route.contextTokens ?? (state.plan.parts ? ASSUMED_WINDOW_TOKENS : null);
  return fitPrompt({ contextTokens }, (caps) => chairPrompt(state.reviews, packet, caps));
}
