// The proof stage: which issues get a prover, who that is, and what the results mean for the run.

import type { Note } from '../../documents/note.ts';
import type { Issue } from '../../documents/scoring/tally.ts';
import type { RunStop } from '../../leg/plan.ts';
import { READ_TOOLS } from '../../leg/tools.ts';
import { fitPrompt } from '../../prompts/fit.ts';
import { proverPrompt } from '../../prompts/prover.ts';
import { type ProofPlan, proofOf } from '../../proof/attempts.ts';
import { MAX_CHOSEN_ISSUES, worthProving } from '../../proof/choose-issues.ts';
import type { Attempt } from '../../proof/script.ts';
import type { ProofSettings } from '../../proof/settings.ts';
import { lastingName } from '../../scoring/carry-decisions.ts';
import { withProofs } from '../../scoring/proofs.ts';
import type { ProofResult, StageLog, WavePlan } from '../../wave/plan.ts';
import type { StageConclusion, StagePlan } from '../../wave/stage.ts';
import { isAccountedFor, mergeStageResults, stageStatus } from '../merge-stage-results.ts';
import { materialAround } from '../parts/excerpts.ts';
import { settingOf } from '../plan.ts';
import { legRows } from '../run-stats.ts';
import { STAGES } from '../stage-table.ts';
import { type CouncilState, tallyOf } from '../state.ts';
import { councilWave, isAnswer, type Speaker, shareEach } from '../waves.ts';
import { rankedSeats } from './chair-packet.ts';

const OUTPUT_BYTES = 8000;
const NO_WORKSPACE = { root: '', directory: '', conventions: { manifests: [], testFiles: [] } };

interface Task {
  issue: Issue;
  prover: Speaker;
  /** The start of its waves' names. */
  name: string;
}

/** The best-ranked model that did not raise the issue, or failing that, one that did not write its wording. */
function proverFor(state: CouncilState, { raisedBy, representative }: Issue): Speaker {
  const ranked = rankedSeats(state);
  // A review that was answered from memory has called no seat.
  const seats = ranked.length > 0 ? ranked : state.plan.bench;
  const { raiser, raiserSeat = raiser } = state.findings.find(({ id }) => id === representative) ?? {};
  const outside = (seatIds: readonly (string | undefined)[]): Speaker | undefined => {
    const models = seats.filter(({ seat }) => seatIds.includes(seat.id)).map(({ route }) => route.model);
    return seats.find(({ route }) => !models.includes(route.model));
  };
  const prover = outside(raisedBy) ?? outside([raiserSeat]) ?? seats[0];
  if (!prover) throw new Error('A proof was asked for with no bench.');
  return prover;
}

function tasksOf(state: CouncilState, { choosesIssues, named }: ProofSettings): Task[] {
  const { issues, findings } = tallyOf(state);
  const chosen = choosesIssues ? worthProving(tallyOf(state), state.plan.runId).slice(0, MAX_CHOSEN_ISSUES) : [];
  const added = named.flatMap((name) => {
    const id = findings.find((finding) => lastingName(finding) === name)?.id ?? '';
    return issues.find(({ findingIds }) => findingIds.includes(id)) ?? [];
  });
  return [...chosen, ...added].map((issue, index) => ({
    issue,
    prover: proverFor(state, issue),
    name: `pf${index + 1}`,
  }));
}

function planOf(state: CouncilState, settings: ProofSettings, task: Task, budgetShare: number): ProofPlan {
  const { plan } = state;
  const { issue, prover, name } = task;
  const { timeoutMs, workspace } = settings;
  const { root, directory, conventions } = workspace ?? NO_WORKSPACE;
  const finding = tallyOf(state).findings.find(({ id }) => id === issue.representative);
  if (!finding) throw new Error(`${issue.id} has no finding.`);
  const { quote: text, evidence: { path } = {} } = finding;
  const material = materialAround(plan, [issue.evidence]);
  const brief = { date: settingOf(plan).date, material, finding, conventions, timeoutMs };
  // The workspace is a copy of the whole repository.
  const excluded = plan.excluded && { ...plan.excluded, readIn: '' };
  const toolbox = workspace && {
    project: directory,
    mode: 'Plan' as const,
    builtin: [...READ_TOOLS],
    mcpServers: [],
    excluded,
  };
  const terms = { budgetShare, replay: { phase: STAGES.proof.calls.phase, callAgain: true } };
  const ask = (earlier: readonly Attempt[]): WavePlan | undefined => {
    const { prompt } = fitPrompt(prover.route, (caps) => proverPrompt(brief, earlier.at(-1), caps));
    const assignment = { speaker: prover, role: 'prover' as const, prompt };
    const wave = councilWave({ ...plan, toolbox }, `${name}t${earlier.length + 1}`, [assignment], terms);
    return workspace || plan.earlierWaves?.includes(wave.waveId) ? wave : undefined;
  };
  const subject = {
    root,
    directory,
    base: plan.reviewedCode?.base ?? null,
    // A part that lost its judges counts as unreviewed, but its files are still the code under test.
    paths: (plan.coverage ?? []).filter((file) => file.status === 'reviewed' || file.parts).map((file) => file.path),
    quote: path && text ? { path, text } : undefined,
    limits: { timeoutMs, outputBytes: OUTPUT_BYTES },
  };
  return { id: `${plan.runId}-${name}`, issueId: issue.id, subject, ask };
}

/** What kept a proof from its end, and whether a note on the ceiling or the deadline says so already. */
function interruptionOf(
  { waves, sandboxError }: ProofResult,
  { obstacle }: ProofSettings,
  stop: RunStop | null,
): { why: string; remedy?: string; isNoted: boolean } {
  const last = waves.at(-1);
  const leg = last?.legs[0];
  if (last && !isAnswer(leg)) {
    const why = `The prover gave no answer: ${leg?.reason ?? last.deadReason ?? 'its reply had no text'}`;
    return { why, remedy: leg?.remedy, isNoted: Boolean(leg) && isAccountedFor(leg, stop) };
  }
  if (obstacle) return { why: obstacle.message, remedy: obstacle.hint, isNoted: false };
  if (sandboxError) return { why: `The sandbox failed: ${sandboxError}`, isNoted: false };
  return { why: stop === 'abort' ? 'The run was aborted.' : 'The deadline passed.', isNoted: stop === 'abort' };
}

function leftOutNotes(state: CouncilState, { choosesIssues }: ProofSettings, tasks: readonly Task[]): Note[] {
  const left = worthProving(tallyOf(state), state.plan.runId).filter(
    (issue) => !tasks.some((task) => task.issue === issue),
  );
  if (!choosesIssues || left.length === 0) return [];
  return [
    {
      kind: 'info',
      channel: 'proof-limit',
      what: `No proof was tried for ${left.map(({ id }) => id).join(', ')}`,
      why: `at most ${MAX_CHOSEN_ISSUES} issues are chosen at a time`,
      effect: 'The votes alone decide them',
      remedy: `amicus prove ${state.plan.runId}`,
    },
  ];
}

function conclude(
  state: CouncilState,
  settings: ProofSettings,
  tasks: readonly Task[],
  log: StageLog,
  stop: RunStop | null,
): StageConclusion<CouncilState> {
  const { runId } = state.plan;
  const notes = leftOutNotes(state, settings, tasks);
  const proofs = tasks.map(({ issue, prover, name }) => {
    const notBegun: ProofResult = {
      id: `${runId}-${name}`,
      end: 'stopped',
      attempts: [],
      waves: [],
      sandboxError: null,
    };
    const result = log.proofs?.find(({ id }) => id === notBegun.id) ?? notBegun;
    const command = stop === 'deadline' ? `amicus council resume ${runId}` : `amicus prove ${runId} ${issue.id}`;
    const { why, remedy = command, isNoted } = interruptionOf(result, settings, stop);
    if (result.end === 'stopped' && !isNoted) {
      const what = `The proof of ${issue.id} is unfinished`;
      const effect = 'The votes alone decide it';
      notes.push({ kind: 'degrade', channel: 'proof-unfinished', what, why: why.replace(/\.$/, ''), effect, remedy });
    }
    return { findingId: issue.representative, proof: { ...proofOf(result, prover.route.modelInput, why), runId } };
  });
  const rows = log.legs
    .toSorted((a, b) => a.legId.localeCompare(b.legId, 'en', { numeric: true }))
    .flatMap((leg) => legRows(leg, 'prover'));
  const next = mergeStageResults({ ...state, proofs }, log, stop, { name: 'Proving', hadWork: false, notes, rows });
  const finished = proofs.filter(({ proof }) => !proof.unfinished).length;
  return {
    status: stageStatus(log, tasks.length, finished),
    state: { ...next, tally: withProofs(tallyOf(state), proofs) },
    files: {},
  };
}

export function proofStage(state: CouncilState): StagePlan<CouncilState> {
  const settings = state.plan.proof;
  if (!settings) throw new Error('The proof stage ran in a council that proves nothing.');
  const tasks = tasksOf(state, settings);
  const isPaidFor = ({ name }: Task): boolean =>
    state.plan.earlierWaves?.includes(`${state.plan.runId}-${name}t1`) === true;
  const unpaid = tasks.filter((task) => !isPaidFor(task));
  const sharers = (unpaid.length > 0 ? unpaid : tasks).map(({ prover }) => prover);
  const budgetShare = shareEach(STAGES.proof.calls.budgetShare, sharers);
  return {
    name: 'proof',
    files: {},
    waves: [],
    proofs: tasks.map((task) => planOf(state, settings, task, budgetShare)),
    conclude: (log, stop) => conclude(state, settings, tasks, log, stop),
  };
}
