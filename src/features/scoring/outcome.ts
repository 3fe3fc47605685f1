import { join } from 'node:path';
import type { TallyMeta } from '../../domain/documents/scoring/tally-input.ts';
import { verdictSchema } from '../../domain/documents/scoring/verdict.ts';
import { messageOf } from '../../domain/errors.ts';
import { fieldsOf, type JsonObject } from '../../domain/json.ts';
import { readVerdictLine } from '../../domain/replies/verdict-line.ts';
import { CLOSING_LINES } from '../../domain/scoring/scales.ts';
import type { RunOutcome } from '../../domain/scoring/verdict.ts';
import { matchChoice } from '../../domain/text/choice.ts';
import { isFile } from '../../store/files/inspect.ts';
import { readUserText } from '../../store/files/user-file.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { conform } from './conform.ts';

const keptSchema = verdictSchema.pick({
  synthesis: true,
  positions: true,
  seatLoss: true,
  degrades: true,
  durationMs: true,
  scripted: true,
  debate: true,
});

/** What the run in `directory` recorded beyond its tally, so that a rebuilt verdict keeps it. */
export function readOutcome(
  directory: string,
  { runId, intent }: TallyMeta,
  onNotice?: (notice: string) => void,
): RunOutcome {
  /** Rebuilding is how a damaged verdict is fixed, so damage is reported and does not stop it. */
  function attempt<Value>(file: string, read: (path: string) => Value): Value | undefined {
    const path = join(directory, file);
    try {
      return isFile(path) ? read(path) : undefined;
    } catch (error) {
      onNotice?.(`${messageOf(error)} The new verdict goes without it.`);
      return undefined;
    }
  }
  const earlier = attempt('verdict.json', (path): RunOutcome | undefined => {
    const fields: JsonObject = fieldsOf(readUserJson(path, 'The earlier verdict'));
    if (fields.runId !== runId) return undefined;
    const kept = attempt('verdict.json', () => conform(keptSchema, fields, `Part of ${path}`, 'Correct that field.'));
    return { ...kept, overallVerdict: matchChoice(CLOSING_LINES[intent ?? 'review'].verdicts, fields.overallVerdict) };
  });
  if (earlier?.overallVerdict) return earlier;
  const synthesis = attempt('chair-output.md', (path) => readUserText(path, 'The chair’s synthesis'));
  return { synthesis, ...earlier, overallVerdict: readVerdictLine(synthesis ?? '', intent) };
}
