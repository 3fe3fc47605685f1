import type { Config } from '../../domain/config/config.ts';
import type { BenchSeat } from '../../domain/council/plan.ts';
import { CLAUDE, mintSeats } from '../../domain/council/seats.ts';
import type { Seat } from '../../domain/documents/council/seat.ts';
import type { Note } from '../../domain/documents/note.ts';
import { AmicusError, toAmicusError } from '../../domain/errors.ts';
import { descriptorOf } from '../../domain/models/descriptors.ts';
import { phrase } from '../../domain/phrase.ts';
import type { Route } from '../../domain/route.ts';
import { chooseBench, fallbacksOf, routerFor } from '../launch/bench.ts';
import type { CouncilOptions, Seating } from '../launch/options.ts';
import { checkMonthlyBudget, checkPriceCap, unpricedNotices } from '../launch/price-guard.ts';

/** Whoever names only local models expects the material to stay local, and may have forgotten the configured chair. */
function outsideChairNotices(bench: readonly BenchSeat[], chair: Route | null): string[] {
  const isLocal = (route: Route): boolean => route.gateway === 'local' && descriptorOf(route).prices === 'free';
  if (!chair || isLocal(chair) || !bench.every(({ route }) => isLocal(route))) return [];
  return [
    `The bench is local, but the chair in config.json, ${chair.model}, is not, and gets the material too. To keep it local, name a local chair.`,
  ];
}

/** The configured chair stands aside when it could not serve; a named one is refused. */
function chairOf(options: CouncilOptions, members: readonly string[], { chair }: Config): string | undefined {
  if (options.quick) return undefined;
  if (options.chair !== undefined) return options.chair;
  const isTaken = chair && (members.includes(chair) || (chair === CLAUDE && options.claudeReviewFile !== undefined));
  return isTaken ? undefined : chair;
}

/** A refusal also says what the caller cannot see: a member that was dropped, or a pack's part in it. */
function seatsOf(
  seating: Parameters<typeof mintSeats>[0],
  dropped: Seating['dropped'],
  pack: string | undefined,
): Seat[] {
  try {
    return mintSeats(seating);
  } catch (error) {
    const { code, wording } = toAmicusError(error);
    const causes = dropped.map(({ member, reason }) => `${member} is left out: ${reason}`);
    if (pack !== undefined) causes.push(`The pack ${pack} sets whatever was not given.`);
    throw new AmicusError(code, phrase`${wording.message}${causes.map((cause) => ` ${cause}`)}`, wording.hint);
  }
}

export async function seatCouncil(options: CouncilOptions, config: Config): Promise<Seating> {
  const router = routerFor(options, config);
  const { members: models, dropped } = await chooseBench(options, router, config);
  const chairInput = chairOf(options, models, config);
  const { critic, lenses, claudeReviewFile } = options;
  const seating = { models, chair: chairInput, critic, lenses, withClaudeReview: claudeReviewFile !== undefined };
  const seats = seatsOf(seating, dropped, options.pack);
  const [chair, ...bench] = await Promise.all([
    chairInput ? router.route(chairInput) : null,
    ...seats.map(async (seat): Promise<BenchSeat> => {
      const route = await router.route(seat.alias);
      return { seat, route, fallbacks: await fallbacksOf(route, router, options, config) };
    }),
  ]);
  const routes = [...bench.map(({ route }) => route), ...(chair ? [chair] : [])];
  checkMonthlyBudget(routes, config);
  if (options.costGate !== false) checkPriceCap(routes, config);
  const ofChair = options.chair === undefined ? outsideChairNotices(bench, chair) : [];
  if (options.quick && options.chair) ofChair.push(`A quick run has no chair, so ${options.chair} is not called.`);
  return { bench, chair, dropped, notices: [...router.notices, ...unpricedNotices(routes), ...ofChair] };
}

export function droppedNotes(dropped: Seating['dropped'], council: string | undefined): Note[] {
  if (dropped.length === 0) return [];
  const note: Note = {
    kind: 'degrade',
    channel: 'dropped-members',
    what: `The council ${council} sits without ${dropped.map(({ member }) => member).join(', ')}`,
    why: [...new Set(dropped.map(({ reason }) => reason))].join(' '),
    effect: 'The bench is smaller',
    remedy: `amicus council show ${council}`,
    data: { members: dropped },
  };
  return [note];
}
