// The schemas here show a model the shape and no more. The operations check the documents, as they do for the CLI.
import * as z from 'zod';
import { badArgs } from '../../domain/errors.ts';
import { DECISION_VERBS } from '../../domain/scoring/scales.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { directoryToWrite } from '../../features/hosts/agent-paths.ts';
import { locate } from '../../features/observe/status.ts';
import { renderMarkdown } from '../../features/report/markdown.ts';
import { decideIssue } from '../../features/scoring/decide-issue.ts';
import { councilStats } from '../../features/scoring/stats.ts';
import { recordTally } from '../../features/scoring/tally.ts';
import { decide, saveReport, verdictOn } from '../../features/scoring/verdict.ts';
import { defineTool, fencedJson, inProject, optionalFlag, optionalText, READS, WRITES } from '../tool.ts';
import { readReply } from './observe.ts';

const anObject = z.looseObject({});
const rows = (shape: string): z.ZodArray<typeof anObject> => z.array(anObject).describe(shape);

const councilTally = defineTool({
  name: 'council_tally',
  description: 'Score reviews that you gathered yourself, and add them to the ledger. A council run does this itself.',
  annotations: WRITES,
  input: z.object({
    meta: anObject.describe('{runId,models[],runType?,date?,chair?,claudeInCouncil?}'),
    findings: rows('{id,raiser,severity:blocker|major|minor|nit,claim?}'),
    adjudications: rows('{judge,findingId,verdict:agree|dispute|neutral}'),
    rankings: rows('{judge,order[]}'),
    runStats: z.array(anObject).optional(),
    ...inProject,
  }),
  run(input) {
    const notices: string[] = [];
    const tally = recordTally(input, { onNotice: (notice) => notices.push(notice) });
    return [fencedJson(tally), ...notices];
  },
});

const stats = defineTool({
  name: 'council_stats',
  description: 'How each model has done in past councils.',
  annotations: READS,
  input: z.object(inProject),
  run: () => [fencedJson(councilStats())],
});

const decideTool = defineTool({
  name: 'decide',
  description:
    "Record the user's decision on one issue. Later reviews dismiss a denied issue, so deny only if the user says so.",
  annotations: { ...WRITES, idempotentHint: true },
  input: z.object({
    runId: z.string(),
    issue: z.string(),
    decision: z.enum(DECISION_VERBS),
    reason: optionalText,
    ...inProject,
  }),
  async run({ runId, project, ...rest }, caller) {
    return [(await decideIssue({ ...rest, run: runId, project: await caller.project(project) })).message];
  },
});

const verdict = defineTool({
  name: 'verdict',
  description:
    "Record the user's decisions on a council (runId), or build a verdict from a tally (record). render adds Markdown, and with outDir writes report.html.",
  annotations: { ...WRITES, destructiveHint: true, idempotentHint: true },
  input: z.object({
    runId: optionalText,
    record: anObject.optional(),
    decisions: rows(
      '{id (issue or finding),decision:accepted|denied|modified|deferred,applied?,duplicateOf?,tierOverride?{from,to,reason}}',
    ).optional(),
    overallVerdict: optionalText,
    render: optionalFlag,
    outDir: optionalText,
    ...inProject,
  }),
  async run({ runId, record, decisions = [], overallVerdict, render, outDir, project: given }, caller) {
    const project = await caller.project(given);
    if (runId !== undefined && [record, overallVerdict, outDir].every((value) => value === undefined)) {
      const run = locate({ id: runId, project });
      const decided = await decide(run.dir, decisions);
      return [...(await readReply(run)), ...(render ? [fenceUntrusted(renderMarkdown(decided))] : [])];
    }
    if (runId !== undefined || !record) {
      throw badArgs('Pass runId or record.', 'overallVerdict and outDir go with record; a run has its own.');
    }
    const built = verdictOn(record, { decisions, overallVerdict });
    const directory = outDir === undefined ? undefined : directoryToWrite(outDir, project, built.runId);
    if (!render) return [fencedJson(built), ...(directory ? ['Nothing was written: that needs render.'] : [])];
    if (directory) await saveReport(directory, built, decisions);
    const written = directory ? [`Wrote report.html in ${directory}`] : [];
    return [fencedJson(built), fenceUntrusted(renderMarkdown(built)), ...written];
  },
});

export const scoringTools = [decideTool, verdict, councilTally, stats];
