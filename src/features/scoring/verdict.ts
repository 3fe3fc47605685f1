import { basename, dirname, join, resolve } from 'node:path';
import type { Decision } from '../../domain/documents/scoring/decisions.ts';
import type { Tally } from '../../domain/documents/scoring/tally.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { shown } from '../../domain/json.ts';
import { readVerdictLine, verdictLine } from '../../domain/replies/verdict-line.ts';
import type { Decided } from '../../domain/scoring/carry-decisions.ts';
import { decisionsByFinding, decisionsIn } from '../../domain/scoring/decisions.ts';
import { CLOSING_LINES } from '../../domain/scoring/scales.ts';
import { buildVerdict } from '../../domain/scoring/verdict.ts';
import { isDirectory, isFile } from '../../store/files/inspect.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { makeDir, writeJson } from '../../store/files/write.ts';
import { councilHeldBy } from '../../store/runs/results.ts';
import { writeReports } from '../report/write-reports.ts';
import { readOutcome } from './outcome.ts';
import { isTally, parseDecisions, parseTally, parseVerdict } from './parse.ts';
import { oneAtATime, recordDecisions } from './record-decisions.ts';

function loadTally(path: string): Tally {
  return parseTally(readUserJson(path, 'The tally'), `The tally ${path}`);
}

function loadDecisions(path: string): Decision[] {
  return parseDecisions(readUserJson(path, 'The list of decisions'), `The list of decisions ${path}`);
}

/** A verdict file, or the undecided verdict of a tally file. One that has no issues gets them. */
export function loadVerdict(path: string): Verdict {
  const written = readUserJson(path, 'The verdict');
  if (isTally(written)) return buildVerdict(parseTally(written, `The tally ${path}`));
  return parseVerdict(written, `The verdict ${path}`);
}

/** The verdict on a tally document. It reads and writes nothing. */
export function verdictOn(
  tally: unknown,
  given: { decisions?: unknown; overallVerdict?: string | null } = {},
): Verdict {
  const parsed = parseTally(tally);
  const { intent = 'review' } = parsed.meta;
  const overallVerdict = readVerdictLine(verdictLine(given.overallVerdict ?? '', intent), intent);
  if (given.overallVerdict && !overallVerdict) {
    throw badArgs(
      `${shown(given.overallVerdict)} is not a verdict.`,
      `Use one of: ${CLOSING_LINES[intent].verdicts.join(', ')}.`,
    );
  }
  return buildVerdict(parsed, { decisions: parseDecisions(given.decisions ?? []), overallVerdict });
}

/** A damaged verdict has no decisions to keep. */
function soundVerdictAt(path: string): Verdict | undefined {
  try {
    return isFile(path) ? loadVerdict(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Those of the same run's verdict at `path`, which would otherwise go with it. */
function decisionsAt(path: string, { meta, findings }: Tally): Decision[] {
  const earlier = soundVerdictAt(path);
  const ids = new Set(findings.map(({ id }) => id));
  const made = earlier?.runId === meta.runId ? decisionsIn(earlier) : [];
  return made.filter(({ id, duplicateOf = id }) => ids.has(id) && ids.has(duplicateOf));
}

/** What the user has decided about a run's verdict, there or in decisions.json. Undefined if nothing. */
export function readDecided(runDir: string): Decided | undefined {
  const [verdictFile, decisionsFile] = [join(runDir, 'verdict.json'), join(runDir, 'decisions.json')];
  const verdict = soundVerdictAt(verdictFile);
  if (!verdict) return undefined;
  const made = [...decisionsIn(verdict), ...(isFile(decisionsFile) ? loadDecisions(decisionsFile) : [])];
  if (made.length === 0) return undefined;
  return {
    findings: verdict.findings.map(({ id, raiser, raiserSeat }) => ({ id, raiser, raiserSeat })),
    issues: verdict.issues.map(({ findingIds, representative }) => ({ findingIds, representative })),
    decisions: [...decisionsByFinding(verdict, made).values()],
  };
}

interface RebuildOptions {
  tallyFile: string;
  decisionsFile?: string;
  /** `verdict.json` in the working directory by default. */
  out?: string;
  render?: boolean;
  onNotice?: (notice: string) => void;
}

/** Writes the verdict on a tally file, keeping what the run recorded beside it. */
export async function rebuildVerdict(options: RebuildOptions): Promise<{ verdict: Verdict; written: string[] }> {
  const { tallyFile, decisionsFile } = options;
  const out = resolve(options.out ?? 'verdict.json');
  if ([tallyFile, decisionsFile].some((input) => input && resolve(input) === out)) {
    throw badArgs(`The verdict would overwrite its own input, ${out}.`, 'Name another file with --out.');
  }
  if (isDirectory(out))
    throw badArgs(`${out} is a directory.`, `Name a file, as in --out ${join(out, 'verdict.json')}.`);
  const tally = loadTally(tallyFile);
  const decisions = decisionsFile ? loadDecisions(decisionsFile) : decisionsAt(out, tally);
  if (!decisionsFile && decisions.length > 0) {
    options.onNotice?.(`The decisions in ${out} are kept. To clear them, pass --decisions with an empty list.`);
  }
  for (const { id, ...said } of decisions) {
    if (Object.keys(said).length === 0)
      options.onNotice?.(`The entry for ${shown(id)} has no "decision" or other known field.`);
  }
  const outcome = readOutcome(dirname(tallyFile), tally.meta, options.onNotice);
  const verdict = buildVerdict(tally, { ...outcome, decisions });
  const directory = dirname(out);
  makeDir(directory);
  if (decisionsFile && basename(out) === 'verdict.json' && councilHeldBy(directory) === tally.meta.runId) {
    const keepsFile = resolve(decisionsFile) === join(directory, 'decisions.json');
    oneAtATime(() =>
      recordDecisions(directory, { before: soundVerdictAt(out), after: verdict, made: decisions, keepsFile }),
    );
  } else writeJson(out, verdict);
  return { verdict, written: options.render ? [out, await writeReports(dirname(out), verdict)] : [out] };
}

/** The verdict of a run that has one. */
export function verdictIn(runDir: string): Verdict {
  const path = join(runDir, 'verdict.json');
  if (isFile(path)) return loadVerdict(path);
  throw new AmicusError('BAD_SESSION', `${runDir} holds no verdict yet.`, 'Wait for the council to end, or resume it.');
}

/** Adds decisions to those of a finished run, and brings its verdict, its reports and the team's denials up to date. */
export async function addDecisions(
  runDir: string,
  decisions: unknown,
): Promise<{ verdict: Verdict; changedDenials: boolean }> {
  const made = parseDecisions(decisions);
  const result = oneAtATime(() => {
    const before = verdictIn(runDir);
    if (before.intent) {
      throw badArgs(`${before.runId} answered a question, so it has no issues to decide.`, 'Give the id of a review.');
    }
    const tally = loadTally(join(runDir, 'tally.json'));
    const outcome = readOutcome(runDir, tally.meta);
    const after = buildVerdict(tally, { ...outcome, decisions: [...(readDecided(runDir)?.decisions ?? []), ...made] });
    return { verdict: after, changedDenials: recordDecisions(runDir, { before, after, made }) };
  });
  await writeReports(runDir, result.verdict);
  return result;
}

export async function decide(runDir: string, decisions: unknown): Promise<Verdict> {
  return (await addDecisions(runDir, decisions)).verdict;
}

/** Writes report.html. A run's own report holds more than a tally does, so there the decisions are added to it. */
export async function saveReport(directory: string, verdict: Verdict, decisions: unknown): Promise<void> {
  makeDir(directory);
  await (councilHeldBy(directory) ? decide(directory, decisions) : writeReports(directory, verdict));
}
