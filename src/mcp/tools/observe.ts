import * as z from 'zod';
import type { ListRow } from '../../domain/documents/runs/list-row.ts';
import type { LiveDocument } from '../../domain/documents/runs/live.ts';
import { badArgs } from '../../domain/errors.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { shorten } from '../../domain/text/plain.ts';
import { abortRun } from '../../features/observe/abort.ts';
import { listRuns } from '../../features/observe/list.ts';
import { readRun } from '../../features/observe/read.ts';
import { getStatus } from '../../features/observe/status.ts';
import { waitForRun } from '../../features/observe/wait.ts';
import { savedOrUnsaved } from '../launch/unsaved.ts';
import { MAX_PAGE_BYTES, type PageRequest, pageOf } from '../paging.ts';
import { defineTool, inProject, optionalFlag, optionalText, READS, type Reply } from '../tool.ts';

const DEFAULT_WAIT_MS = 50_000;
const PROGRESS_INTERVAL_MS = 1000;
const NEXT_POLL = { recommended_wait_seconds: 30, hint: 'Call amicus_wait, which returns as soon as the run ends.' };
/** With its fence and its notice, and escaped as JSON, this stays under 10 KB. */
const VERDICT_PAGE_BYTES = 8500;
const BRIEFING_CHARS = 80;
const DEFAULT_ROWS = 100;

const aRun = { taskId: z.string(), ...inProject };

function progressOf(live: LiveDocument): string {
  if (live.type === 'run') return `${live.phase}, ${live.elapsed}`;
  const stage = live.type === 'council-run' ? live.currentStage : null;
  const legs = live.legsTotal ? `${live.legsComplete} of ${live.legsTotal} models done` : null;
  return [stage, legs, live.elapsed].filter(Boolean).join(', ');
}

function statusOr(run: { project: string; id: string }, fromDisk: () => Reply | Promise<Reply>): Promise<Reply> {
  const hint = 'Call amicus_read for the answers that were paid for. They are kept only while this server runs.';
  return savedOrUnsaved(run, fromDisk, ({ error }) => [
    JSON.stringify({ taskId: run.id, status: 'error', timedOut: false, error, hint }),
  ]);
}

const status = defineTool({
  name: 'status',
  description: 'How a session, wave or council stands now.',
  annotations: READS,
  input: z.object(aRun),
  async run({ taskId, project }, caller) {
    const run = { id: taskId, project: await caller.project(project) };
    return statusOr(run, () => {
      const live = getStatus(run);
      return [JSON.stringify(live.status === 'running' ? { ...live, next_poll: NEXT_POLL } : live)];
    });
  },
});

const wait = defineTool({
  name: 'wait',
  description: 'Wait for a session, wave or council to end. timedOut is no error: call again.',
  annotations: READS,
  input: z.object({
    taskId: optionalText,
    waveId: optionalText,
    timeoutMs: z.number().min(1000).max(110_000).default(DEFAULT_WAIT_MS),
    ...inProject,
  }),
  async run({ taskId, waveId, timeoutMs, project }, caller) {
    const id = taskId ?? waveId;
    if (id === undefined || (waveId ?? id) !== id) throw badArgs('Name one run to wait for.', 'Pass taskId or waveId.');
    const run = { id, project: await caller.project(project) };
    const signal = AbortSignal.any([caller.signal, caller.gone]);
    const startMs = Date.now();
    return statusOr(run, async () => {
      for (let waitedMs = 0; ; ) {
        const stepMs = Math.min(PROGRESS_INTERVAL_MS, timeoutMs - waitedMs);
        const result = await waitForRun({ ...run, timeoutMs: stepMs, signal });
        waitedMs = Date.now() - startMs;
        if (!result.timedOut || waitedMs >= timeoutMs || signal.aborted)
          return [JSON.stringify({ ...result, waitedMs })];
        caller.progress(waitedMs, timeoutMs, progressOf(result));
      }
    });
  },
});

/** A council is read from its start, where the verdict is; any other text that is too long gives its end. */
export async function readReply(run: Parameters<typeof readRun>[0], request: PageRequest = {}): Promise<Reply> {
  const { type, text, untrusted, document } = await readRun(run);
  const summary = (run.mode ?? 'summary') === 'summary';
  const whole = summary && type === 'wave' ? JSON.stringify(document, null, 2) : text;
  const isVerdict = summary && type === 'council-run';
  const page = pageOf(whole, isVerdict ? { ...request, limit: request.limit ?? VERDICT_PAGE_BYTES } : request);
  const more = 'Longer text is paged by offset and limit; mode "conversation" has every review in full.';
  const perLeg = page.notices.length > 0 && type === 'wave' ? `Or read one leg, as in taskId "${run.id}-1".` : [];
  return [untrusted ? fenceUntrusted(page.text) : page.text].concat(page.notices, isVerdict ? more : perLeg);
}

const read = defineTool({
  name: 'read',
  description: "A session's summary, a wave's answers, or a council's verdict and recommended issues. Paged in bytes.",
  annotations: READS,
  input: z.object({
    ...aRun,
    mode: z.enum(['summary', 'conversation', 'metadata']).optional(),
    offset: z.int().min(0).optional(),
    limit: z.int().min(1).max(MAX_PAGE_BYTES).optional(),
    tail: optionalFlag,
  }),
  async run({ taskId, project, mode, ...page }, caller) {
    const run = { id: taskId, project: await caller.project(project) };
    return savedOrUnsaved(
      run,
      () => readReply({ ...run, mode }, page),
      ({ error, answers }) => {
        const { text, notices } = pageOf(answers, { offset: 0, ...page });
        return [fenceUntrusted(text), error, ...notices];
      },
    );
  },
});

function listed(row: ListRow, project: string): object {
  const brief = { ...row, briefing: shorten(row.briefing, BRIEFING_CHARS) };
  if (row.status !== 'running') return brief;
  const live = getStatus({ id: row.id, project });
  if (live.type !== 'run') return { ...brief, progress: progressOf(live) };
  const { phase, messageCount, lastActivityAt, latestPreview } = live;
  return { ...brief, progress: progressOf(live), phase, messageCount, lastActivityAt, latestPreview };
}

const list = defineTool({
  name: 'list',
  description: "The project's sessions, waves and councils, newest first.",
  annotations: READS,
  input: z.object({
    status: optionalText,
    search: optionalText,
    limit: z.int().min(0).default(DEFAULT_ROWS),
    ...inProject,
  }),
  async run({ project: given, limit, ...filters }, caller) {
    const project = await caller.project(given);
    const all = listRuns({ ...filters, project, withoutCouncilParts: true });
    const rows = all.slice(0, limit || undefined).map((row) => listed(row, project));
    const more = `These are the newest ${rows.length} of ${all.length}. Pass search, or limit 0 for all.`;
    return [JSON.stringify(rows), ...(rows.length < all.length ? [more] : [])];
  },
});

const abort = defineTool({
  name: 'abort',
  description: 'Stop a running session, wave or council.',
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  input: z.object(aRun),
  async run({ taskId, project }, caller) {
    return [JSON.stringify(await abortRun({ id: taskId, project: await caller.project(project) }))];
  },
});

export const observeTools = [wait, read, status, list, abort];
