import type { Seat } from '../documents/council/seat.ts';
import { AmicusError, badArgs } from '../errors.ts';
import { option } from '../options/options.ts';
import { phrase } from '../phrase.ts';

export const FEWEST_SEATS = 2;
/** One for each letter that can label a review. */
export const MOST_SEATS = 26;
export const CLAUDE = 'claude';

export interface Seating {
  models: readonly string[];
  chair?: string;
  critic?: string;
  lenses?: readonly string[];
  withClaudeReview?: boolean;
}

function checkSize({ models, lenses, critic, withClaudeReview }: Seating): void {
  const most = withClaudeReview ? MOST_SEATS - 1 : MOST_SEATS;
  if (models.length < FEWEST_SEATS || models.length > most) {
    throw badArgs(
      `A council needs ${FEWEST_SEATS} to ${most} seats, and this one has ${models.length}.`,
      phrase`Name the seats as in ${option('models', 'gemini,gpt,opus')}. A model may sit twice.`,
    );
  }
  if (lenses && critic)
    throw badArgs(
      'A critic and lenses cannot be combined.',
      phrase`Leave out ${option('critic')} or ${option('lenses')}.`,
    );
  if (lenses && lenses.length !== models.length) {
    throw badArgs(`There are ${models.length} seats, and lenses for ${lenses.length}.`, 'Give one lens for each seat.');
  }
}

function checkRoles({ models, chair, critic, withClaudeReview }: Seating): void {
  if (withClaudeReview && [...models, chair, critic].includes(CLAUDE)) {
    throw new AmicusError(
      'COUNCIL_CLAUDE_REVIEW_INVALID',
      phrase`With ${option('claudeReviewFile')} the name "claude" stands for that review, so it cannot be a seat, the critic or the chair.`,
      'Use another alias for the model, such as sonnet.',
    );
  }
  if (chair && models.includes(chair)) {
    throw badArgs(
      `The chair ${chair} is also on the bench.`,
      phrase`Choose another chair, or leave out ${option('chair')}.`,
    );
  }
  if (critic && !models.includes(critic)) {
    throw badArgs(`The critic ${critic} is not on the bench.`, `Choose one of: ${models.join(', ')}.`);
  }
  if (critic && models.indexOf(critic) !== models.lastIndexOf(critic)) {
    throw new AmicusError(
      'COUNCIL_SEATS_INVALID',
      `The critic ${critic} sits more than once, so it is not clear which seat is the critic.`,
      'Seat the critic once.',
    );
  }
}

function lensRole(lens: string, position: number): string {
  const slug = lens.toLowerCase().match(/[a-z0-9]+/g) ?? [position];
  return `lens:${slug.join('-')}`;
}

/** The one place where a seat gets its identity. */
export function mintSeats(seating: Seating): Seat[] {
  checkSize(seating);
  checkRoles(seating);
  const { models, critic, lenses } = seating;
  const seats = models.map((alias, index): Seat => {
    const isTwin = models.indexOf(alias) !== models.lastIndexOf(alias);
    const ordinal = models.slice(0, index + 1).filter((other) => other === alias).length;
    const lens = lenses?.[index] ?? null;
    const position = index + 1;
    const role = lens === null ? (alias === critic ? 'critic' : 'seat') : lensRole(lens, position);
    return { id: isTwin ? `${alias}#${ordinal}` : alias, alias, role, lens, position };
  });
  const clash = seats.find((seat) => seats.some((other) => other !== seat && other.id === seat.id));
  if (clash) {
    const hint = 'Twins are numbered with "#", so leave that out of aliases.';
    throw new AmicusError('COUNCIL_SEATS_INVALID', `Two seats would have the id ${clash.id}.`, hint);
  }
  return seats;
}

/** Documents name a seat only where its alias would not do. */
export function twinId(seat: Seat): string | undefined {
  return seat.id === seat.alias ? undefined : seat.id;
}

/** Seat ids can differ only in what a file name drops, so a clash takes the seat's position as well. */
export function seatFileStems(seats: readonly Pick<Seat, 'id' | 'position'>[]): Map<string, string> {
  const stems = new Map<string, string>();
  // revote-bundle.md is not a seat's file.
  const taken = new Set(['bundle']);
  for (const seat of seats) {
    let stem = seat.id.replace(/[^A-Za-z0-9._-]/g, '-').slice(0, 100);
    // Lower case, because macOS and Windows do not tell names apart by case.
    while (taken.has(stem.toLowerCase())) stem = `${stem}-${seat.position}`;
    taken.add(stem.toLowerCase());
    stems.set(seat.id, stem);
  }
  return stems;
}
