import { type Context, Hono } from 'hono';
import type { ListRow } from '../domain/documents/runs/list-row.ts';
import { badArgs } from '../domain/errors.ts';
import { chartSvg } from '../features/chart/svg.ts';
import { abortRun } from '../features/observe/abort.ts';
import type { RunReference } from '../features/observe/status.ts';
import { renderMarkdown } from '../features/report/markdown.ts';
import { getSpend } from '../features/spend/spend.ts';
import { readCodeAround } from '../features/workspace/code-around.ts';
import {
  decideOn,
  listWorkspaceRuns,
  readReply,
  readScores,
  readTransitions,
  readWorkspaceRun,
} from '../features/workspace/read-run.ts';

export interface WorkspaceSettings {
  project: string;
  /** The run to open on. */
  id?: string;
  /** Takes the Markdown report when Fold is pressed. Without it the page only offers the text for copying. */
  onFold?(report: string): void;
}

export interface RunList {
  project: string;
  runs: ListRow[];
}

export interface Folded {
  report: string;
  printed: boolean;
}

export function workspaceApi({ project, onFold }: WorkspaceSettings): Hono {
  const run = (context: Context): RunReference => ({ id: context.req.param('id') ?? '', project });
  return new Hono()
    .get('/runs', (context) => {
      const runs = listWorkspaceRuns(project, context.req.query('search'));
      return context.json({ project, runs } satisfies RunList);
    })
    .get('/runs/:id', (context) => context.json(readWorkspaceRun(run(context))))
    .get('/runs/:id/verdict', (context) => context.json(readScores(run(context)) ?? null))
    .get('/runs/:id/code', (context) => context.json(readCodeAround(run(context))))
    .get('/runs/:id/reply', (context) => context.json(readReply(run(context))))
    .get('/runs/:id/events', (context) => context.json(readTransitions(run(context))))
    .post('/runs/:id/decisions', async (context) => {
      await decideOn(run(context), await context.req.json());
      return context.json({});
    })
    .post('/runs/:id/abort', async (context) => context.json(await abortRun(run(context))))
    .post('/runs/:id/fold', (context) => {
      const verdict = readScores(run(context));
      if (!verdict) throw badArgs('This run has no verdict to fold.', 'Wait for the council to end.');
      const report = renderMarkdown(verdict);
      onFold?.(report);
      return context.json({ report, printed: onFold !== undefined } satisfies Folded);
    })
    .get('/charts', async (context) => {
      const { runChartLayouts } = await import('../features/chart/describe-charts.ts');
      const layouts = runChartLayouts();
      return context.json(Object.fromEntries(layouts.map((layout) => [layout.name, chartSvg([layout])])));
    })
    .get('/spend', async (context) => {
      const { since, scope } = context.req.query();
      const filterProject = scope === 'project' ? '.' : undefined;
      return context.json(await getSpend({ project, since, filterProject, groupBy: 'day' }));
    });
}
