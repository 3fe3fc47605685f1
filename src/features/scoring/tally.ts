import type { Tally } from '../../domain/documents/scoring/tally.ts';
import type { TallyInput } from '../../domain/documents/scoring/tally-input.ts';
import { badArgs, messageOf } from '../../domain/errors.ts';
import { councilLedgerRows } from '../../domain/scoring/ledger-rows.ts';
import { FAIL_ON } from '../../domain/scoring/scales.ts';
import { computeTally, type TallyOptions } from '../../domain/scoring/tally.ts';
import { matchChoice } from '../../domain/text/choice.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { appendCouncilRows } from '../../store/ledgers/council.ts';
import { parseTallyInput } from './parse.ts';
import { describeUncounted } from './uncounted.ts';

function checkGate(input: TallyInput, { failOn }: TallyOptions): TallyInput {
  if (!input.meta.intent || failOn === undefined) return input;
  throw badArgs('This is the tally of a task, which has no gate.', 'Name no severity to fail on.');
}

/** Scores findings and votes, groups the findings into issues, and computes the gate. It reads and writes nothing. */
export function tally(input: unknown, options: TallyOptions = {}): Tally {
  const failOn = matchChoice(FAIL_ON, options.failOn ?? 'blocker');
  if (!failOn) throw badArgs(`failOn is "${options.failOn}".`, `Use one of ${FAIL_ON.join(', ')}.`);
  return computeTally(checkGate(parseTallyInput(input), options), { failOn });
}

interface RecordOptions extends TallyOptions {
  /** False leaves the council ledger alone. */
  ledger?: boolean;
  onNotice?: (notice: string) => void;
}

/** Tallies, and adds the result to the council ledger. `what` names the input in errors. */
export function recordTally(written: unknown, options: RecordOptions = {}, what?: string): Tally {
  const input = checkGate(parseTallyInput(written, what), options);
  for (const notice of describeUncounted(input)) options.onNotice?.(notice);
  const result = computeTally(input, options);
  try {
    if (options.ledger !== false) appendCouncilRows(councilLedgerRows(result));
  } catch (error) {
    options.onNotice?.(`The council ledger was not written, so the stats will lack this run: ${messageOf(error)}`);
  }
  return result;
}

export function recordTallyFile(path: string, options: RecordOptions): Tally {
  return recordTally(readUserJson(path, 'The tally input'), options, `The tally input ${path}`);
}
