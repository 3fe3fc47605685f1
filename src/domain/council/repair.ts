// What the repair chart works with: the rules for one speaker's reply, and how each attempt changes where it stands.

import type { LegResult } from '../leg/result.ts';
import { repairPrompt } from '../prompts/repair.ts';
import type { ReplyError } from '../replies/reading.ts';
import type { RepairOutcome, StageLog, WavePlan, WaveResult } from '../wave/plan.ts';
import { wasTooLong, wroteUnasked } from './failures.ts';
import { waveIdIn } from './parts/names.ts';
import type { CouncilPlan } from './plan.ts';
import { type Assignment, councilWave, failureOf, isAnswer, legOf, type Speaker, type WaveTerms } from './waves.ts';

export type Read = { ok: true } | { ok: false; errors: ReplyError[] };

export interface RepairRules<Reading extends Read> {
  plan: CouncilPlan;
  speaker: Speaker;
  /** The repair waves are named `<name>a1`, `<name>a2`. */
  name: string;
  /** The most attempts at the reply's form. */
  limit: number;
  terms: WaveTerms;
  /** The reply's shape, in the words that the first prompt used. */
  shape: string;
  responseSchema?: Record<string, unknown>;
  read(text: string): Reading;
  /** What a reading still lacks. One that lacks nothing is good enough. By default, the errors of one that is not `ok`. */
  problems?(reading: Reading): ReplyError[];
  /** Why an attempt that can be read must still be thrown away. */
  objection?(original: Reading, repaired: Reading): ReplyError | null;
  /** The reading that counts after an attempt. By default the attempt's, if it is `ok`, and otherwise the one held. */
  combine?(held: Reading, repaired: Reading): Reading;
  /** One further question, for a reply that can be read but has problems. Its wave is numbered `limit + 1`. */
  followUp?: {
    ask(held: Reading): Omit<Assignment, 'speaker'>;
    read(held: Reading, text: string): Reading;
  };
}

/** One reply, and where it stands after the attempts so far. */
export interface Repair<Reading extends Read = Read> extends RepairOutcome<Reading> {
  rules: RepairRules<Reading>;
  answer: LegResult;
  /** What was wrong with the latest attempt that answered. */
  lastErrors: ReplyError[];
}

function problemsOf<Reading extends Read>(reading: Reading, rules: RepairRules<Reading>): ReplyError[] {
  return rules.problems?.(reading) ?? (reading.ok ? [] : reading.errors);
}

function waveIdOf({ plan, name }: Repair['rules'], number: number): string {
  return waveIdIn(plan, `${name}a${number}`);
}

/**
 * An older version of amicus may have paid for a repair that this one does not need. A resume still replays it: its
 * cost belongs in the verdict, and later calls saw its result.
 */
function isPaidFor({ rules, attempts }: Repair): boolean {
  const number = attempts.length + 1;
  return number <= rules.limit && rules.plan.earlierWaves?.includes(waveIdOf(rules, number)) === true;
}

function followUpDue(repair: Repair): Repair['rules']['followUp'] {
  return repair.reading.ok && !isPaidFor(repair) ? repair.rules.followUp : undefined;
}

export function isGoodEnough(repair: Repair): boolean {
  const { reading, rules } = repair;
  return reading.ok && problemsOf(reading, rules).length === 0 && !isPaidFor(repair);
}

export function hasAttemptsLeft(repair: Repair): boolean {
  const { rules, attempts } = repair;
  if (attempts.at(-1)?.waveId === waveIdOf(rules, rules.limit + 1)) return false;
  if (repair.repairs.some((leg) => wasTooLong(leg) || wroteUnasked(leg)) && !isPaidFor(repair)) return false;
  return attempts.length < rules.limit || followUpDue(repair) !== undefined;
}

export function nextAttempt(repair: Repair): WavePlan {
  const { rules, answer, original, reading, lastErrors, attempts } = repair;
  const { plan, speaker, name, limit, shape, responseSchema, terms } = rules;
  const followUp = followUpDue(repair);
  const request = followUp?.ask(reading) ?? {
    role: 'repair' as const,
    prompt: repairPrompt({ reply: answer.text, errors: problemsOf(original, rules), lastErrors, shape }),
    responseSchema,
  };
  const number = (followUp ? limit : attempts.length) + 1;
  const replay = { ...terms.replay, callAgain: number >= limit };
  return councilWave(plan, `${name}a${number}`, [{ speaker, ...request }], { ...terms, replay });
}

export function afterAttempt(before: Repair, wave: WaveResult): Repair {
  const { rules, original } = before;
  const repair = { ...before, attempts: [...before.attempts, wave], repairs: [...before.repairs, ...wave.legs] };
  const [leg] = wave.legs;
  if (!isAnswer(leg)) return repair;
  const repaired = followUpDue(before)?.read(before.reading, leg.text) ?? rules.read(leg.text);
  const objection = repaired.ok ? rules.objection?.(original, repaired) : null;
  if (objection) return { ...repair, refusal: repair.reading.ok ? null : objection, lastErrors: [objection] };
  const reading = rules.combine?.(repair.reading, repaired) ?? (repaired.ok ? repaired : repair.reading);
  const next = { ...repair, reading, lastErrors: problemsOf(repaired, rules) };
  return reading.ok && reading !== repair.reading ? { ...next, conformance: 'repaired', refusal: null } : next;
}

// A stage asks again each time that a leg lands, and replies can be long.
const readings = new WeakMap<LegResult, Read>();

function beforeRepair<Reading extends Read>(answer: LegResult, rules: RepairRules<Reading>): Repair<Reading> {
  if (!readings.has(answer)) readings.set(answer, rules.read(answer.text));
  const original = readings.get(answer) as Reading;
  return {
    id: `${waveIdIn(rules.plan, rules.name)}:repair`,
    rules,
    answer,
    original,
    reading: original,
    conformance: original.ok ? 'clean' : 'unstructured',
    refusal: null,
    lastErrors: [],
    attempts: [],
    repairs: [],
  };
}

/** What one speaker said in a wave, if it answered, and where that stands. */
export interface ReadReply<Reading> {
  leg: LegResult | undefined;
  repair: RepairOutcome<Reading> | undefined;
  /** Set while the reply is not good enough and its repair has not ended. */
  due?: Repair;
}

export function readReply<Reading extends Read>(
  log: StageLog,
  waveId: string,
  rules: RepairRules<Reading>,
): ReadReply<Reading> {
  const leg = legOf(log, waveId, rules.speaker);
  if (!isAnswer(leg)) return { leg, repair: undefined };
  const repair = beforeRepair(leg, rules);
  const ended = log.repairs.find(({ id }) => id === repair.id);
  if (ended) return { leg, repair: ended as RepairOutcome<Reading> };
  // The chart hands a rule only readings that the same rule made, so it need not know their type.
  const due = repair as unknown as Repair;
  return { leg, repair, due: !isGoodEnough(due) && hasAttemptsLeft(due) ? due : undefined };
}

export function repairsDue(replies: readonly ReadReply<unknown>[]): Repair[] {
  return replies.flatMap(({ due }) => due ?? []);
}

/** Why nothing can be used of what a speaker said. */
export function whyUnusable(log: StageLog, waveId: string, speaker: Speaker, { leg, repair }: ReadReply<Read>): string {
  if (!repair || repair.reading.ok) return failureOf(log, waveId, speaker);
  if (leg?.truncated) return 'its reply was cut off at the output cap, and could not be read';
  const { detail } = repair.refusal ?? repair.reading.errors[0] ?? {};
  return `its reply could not be read: ${detail}`;
}
