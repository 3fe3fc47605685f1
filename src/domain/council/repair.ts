import type { Conformance } from '../documents/council/run-stat.ts';
import { type LegResult, wasInterrupted } from '../leg/result.ts';
import { repairPrompt } from '../prompts/repair.ts';
import type { ReplyError } from '../replies/reading.ts';
import type { StageLog, WavePlan } from '../wave/plan.ts';
import type { CouncilPlan } from './plan.ts';
import { councilWave, deadReasonOf, failureOf, isAnswer, legOf, type Speaker, type WaveTerms } from './waves.ts';

export type Read = { ok: true } | { ok: false; errors: ReplyError[] };

export interface RepairRules<Reading extends Read> {
  plan: CouncilPlan;
  speaker: Speaker;
  /** The repair waves are named `<name>a1`, `<name>a2`. */
  name: string;
  limit: number;
  terms: WaveTerms;
  /** The reply's shape, in the words that the first prompt used. */
  shape: string;
  responseSchema?: Record<string, unknown>;
  read(text: string): Reading;
  /** Why a repair that reads well still cannot stand for the original. */
  objection?(original: Reading, repaired: Reading): ReplyError | null;
}

export interface RepairOutcome<Reading> {
  original: Reading;
  /** The reading that counts: a repair's, if one was accepted. */
  reading: Reading;
  conformance: Conformance;
  /** The objection to the last repair that met one, unless a later repair was accepted. */
  refusal: ReplyError | null;
  repairs: LegResult[];
  /** The repair that is wanted and has not ended. */
  due: WavePlan[];
}

// A stage asks again each time that a leg lands, and replies can be long.
const readings = new WeakMap<LegResult, Read>();

function readOnce<Reading extends Read>(leg: LegResult, rules: RepairRules<Reading>): Reading {
  if (!readings.has(leg)) readings.set(leg, rules.read(leg.text));
  return readings.get(leg) as Reading;
}

/** Where an answer stands after the repairs that have landed so far. */
function repairReply<Reading extends Read>(
  answer: LegResult,
  log: StageLog,
  rules: RepairRules<Reading>,
): RepairOutcome<Reading> {
  const { plan, speaker, name, shape, responseSchema } = rules;
  const original = readOnce(answer, rules);
  const repair: RepairOutcome<Reading> = {
    original,
    reading: original,
    conformance: 'clean',
    refusal: null,
    repairs: [],
    due: [],
  };
  if (original.ok) return repair;
  repair.conformance = 'unstructured';
  let lastErrors: ReplyError[] = [];
  for (let attempt = 1; attempt <= rules.limit; attempt++) {
    const waveId = `${plan.runId}-${name}a${attempt}`;
    if (deadReasonOf(log, waveId) !== undefined) continue;
    const leg = legOf(log, waveId, speaker);
    if (!leg) {
      const prompt = repairPrompt({ reply: answer.text, errors: original.errors, lastErrors, shape });
      const assignment = { speaker, role: 'repair' as const, prompt, responseSchema };
      return { ...repair, due: [councilWave(plan, `${name}a${attempt}`, [assignment], rules.terms)] };
    }
    repair.repairs.push(leg);
    if (wasInterrupted(leg)) break;
    if (!isAnswer(leg)) continue;
    const reading = readOnce(leg, rules);
    const objection = reading.ok ? rules.objection?.(original, reading) : null;
    if (reading.ok && !objection) return { ...repair, reading, conformance: 'repaired', refusal: null };
    repair.refusal = objection ?? repair.refusal;
    lastErrors = reading.ok ? (objection ? [objection] : []) : reading.errors;
  }
  return repair;
}

/** What one speaker said in a wave, if it answered, and where that stands. */
export interface ReadReply<Reading> {
  leg: LegResult | undefined;
  repair: RepairOutcome<Reading> | undefined;
}

export function readReply<Reading extends Read>(
  log: StageLog,
  waveId: string,
  rules: RepairRules<Reading>,
): ReadReply<Reading> {
  const leg = legOf(log, waveId, rules.speaker);
  return { leg, repair: isAnswer(leg) ? repairReply(leg, log, rules) : undefined };
}

/** Why nothing can be used of what a speaker said. */
export function whyUnusable(log: StageLog, waveId: string, speaker: Speaker, { repair }: ReadReply<Read>): string {
  if (!repair || repair.reading.ok) return failureOf(log, waveId, speaker);
  const { code, detail } = repair.refusal ?? repair.reading.errors[0] ?? {};
  return `its reply could not be read (${code}: ${detail})`;
}
