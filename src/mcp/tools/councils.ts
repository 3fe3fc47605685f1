import * as z from 'zod';
import { messageOf } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { withLoneModel } from '../../features/ask/prepare.ts';
import { fileToSend } from '../../features/hosts/agent-paths.ts';
import { opensWorkspaceByDefault } from '../../features/hosts/server-settings.ts';
import type { StartedRun } from '../../features/launch/options.ts';
import { hasDisplay } from '../../web/display.ts';
import type { Caller } from '../caller.ts';
import { launchDetached } from '../launch/detach.ts';
import type { CouncilRequest } from '../launch/messages.ts';
import { CONSULTS, fencedJson, optionalFlag, type Reply } from '../tool.ts';
import { defineLaunchTool, FOLLOW, onComplete } from './launch-tool.ts';

const councilArguments = {
  dryRun: optionalFlag.describe('Only estimate cost'),
  ui: optionalFlag.describe('Open the Workspace'),
  onComplete,
};
type CouncilArguments = z.infer<z.ZodObject<typeof councilArguments>>;

interface WorkspaceOutcome {
  workspaceOpened: boolean;
  workspaceOpenReason?: string;
  workspaceUrl?: string;
}

function reasonToStayShut(ui: boolean | undefined, { client }: Caller): string | undefined {
  if (ui !== undefined) return ui ? undefined : 'ui is false';
  if (client !== 'code-local') return 'it opens unasked only for Claude Code';
  if (!opensWorkspaceByDefault()) return 'workspace.autoOpen is false';
  return hasDisplay() ? undefined : 'there is no display';
}

/** This server holds the page, since the run's own process ends just when there is most to see. */
async function showWorkspace(run: StartedRun, ui: boolean | undefined, caller: Caller): Promise<WorkspaceOutcome> {
  try {
    const reason = reasonToStayShut(ui, caller);
    if (reason) return { workspaceOpened: false, workspaceOpenReason: reason };
    const { openWorkspace } = await import('../../web/open.ts');
    const { url, opened } = await openWorkspace({ project: run.project, id: run.id, background: true });
    const workspaceOpenReason = opened ? undefined : 'there is no display or browser: give the user workspaceUrl';
    return { workspaceOpened: opened, workspaceOpenReason, workspaceUrl: url };
  } catch (error) {
    // The council has begun, so its id must reach the caller whatever becomes of the page.
    return { workspaceOpened: false, workspaceOpenReason: messageOf(error) };
  }
}

async function launchCouncil(
  request: CouncilRequest,
  project: string,
  args: CouncilArguments,
  caller: Caller,
): Promise<Reply> {
  const { dryRun, onComplete, ui } = args;
  const { run, estimate, notices } = await launchDetached({ ...request, project, dryRun }, caller, Boolean(onComplete));
  if (estimate) return [JSON.stringify(estimate), ...notices];
  if (!run) {
    const message = 'Nothing to review. For work that is committed, pass base or paths.';
    return [JSON.stringify({ schemaVersion: 2, type: 'review-skipped', message }), ...notices];
  }
  if (run.type === 'wave') {
    return [
      fencedJson({ schemaVersion: 2, type: 'wave', waveId: run.id, status: 'running', message: FOLLOW }),
      ...notices,
    ];
  }
  const ack = { runId: run.id, runDir: run.dir, status: 'running', message: FOLLOW };
  const workspace = await showWorkspace(run, ui, caller);
  return [fencedJson({ schemaVersion: 2, type: 'council-run', ...ack, ...workspace }), ...notices];
}

const review = defineLaunchTool({
  name: 'review',
  description:
    "Have a council of models review the project's uncommitted work, or paths or commits, and check each other's findings blind. With no models it takes the user's default bench.",
  annotations: CONSULTS,
  operations: ['review'],
  renamed: { timeoutMinutes: 'timeoutMinutes' },
  own: councilArguments,
  run: ({ options, args, caller }) => launchCouncil({ kind: 'review', options }, options.project, args, caller),
});

const councilRun = defineLaunchTool({
  name: 'council_run',
  description:
    "Have a council of two or more models review a briefing, and check each other's findings blind. They see that file alone.",
  annotations: CONSULTS,
  operations: ['council'],
  required: ['promptFile'],
  without: ['prompt'],
  renamed: { timeoutMinutes: 'timeoutMinutes' },
  own: councilArguments,
  run: ({ options, args, caller }) => launchCouncil({ kind: 'council', options }, options.project, args, caller),
});

const prove = defineLaunchTool({
  name: 'prove',
  description:
    "Reproduce a finished review's issues by running a model's test in a sandbox. By default, the serious and contested ones.",
  annotations: CONSULTS,
  operations: ['prove'],
  without: ['timeoutMinutes', 'deadlineMinutes'],
  own: { runId: z.string(), issues: z.array(z.string()).optional() },
  async run({ options, args: { runId, issues }, caller }) {
    const request = {
      kind: 'prove',
      project: options.project,
      options: { ...options, run: checkId(runId, 'runId'), issues },
    } as const;
    const { run, notices } = await launchDetached(request, caller);
    const ack = run
      ? { status: 'running', message: FOLLOW }
      : { message: 'Nothing is left to prove. Call amicus_read.' };
    return [JSON.stringify({ schemaVersion: 2, type: 'council-run', runId, ...ack }), ...notices];
  },
});

const ask = defineLaunchTool({
  name: 'ask',
  description: "Ask the user's council a question, or why an earlier one said something.",
  annotations: CONSULTS,
  operations: ['ask'],
  required: ['question'],
  // The tool list has a size limit. amicus_council_run with the task intent has these.
  without: [
    'maxBytes',
    'critic',
    'lenses',
    'debate',
    'tools',
    'thinking',
    'timeoutMinutes',
    'deadlineMinutes',
    'gateway',
    'validateModel',
    'fallback',
    'outDir',
    'tag',
  ],
  own: { dryRun: optionalFlag },
  run({ options: { project, files, ...rest }, args, caller }) {
    const options = withLoneModel({ ...rest, files: files?.map((file) => fileToSend('files', file, project)) });
    return launchCouncil({ kind: 'ask', options }, project, args, caller);
  },
});

export const councilTools = [review, ask, prove, councilRun];
