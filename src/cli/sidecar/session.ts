import type { RunDocument } from '../../domain/documents/runs/run.ts';
import { abortExitCode } from '../../domain/endings.ts';
import { badArgs } from '../../domain/errors.ts';
import { retryFlags } from '../../domain/leg/ceiling-needed.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { formatCost, formatDuration } from '../../domain/text/format.ts';
import { plainText } from '../../domain/text/plain.ts';
import { statusText } from '../../features/observe/session-text.ts';
import { applyPack } from '../../features/packs/apply.ts';
import type { Session, StartOptions } from '../../features/sidecar/launch.ts';
import type { ChatFlags } from '../launch/display-flags.ts';
import { withLiveProgress } from '../launch/live.ts';
import { print, printJson, printNotice } from '../output.ts';

function printOutcome(run: RunDocument, header: string | undefined): void {
  if (run.summary) {
    const summary = fenceUntrusted(plainText(run.summary).trim());
    print(header && run.status === 'complete' ? `${header}\n${summary}` : summary);
  }
  const facts = [run.model, formatDuration(run.durationMs ?? 0), formatCost(run.usage?.cost)].join(', ');
  printNotice(`Session ${run.taskId}: ${statusText(run)} (${facts})`);
  if (run.status === 'complete') return;
  const hints = [run.remedy, `amicus resume ${run.taskId}${header ? '' : ' --no-ui'}${retryFlags([run])}`].filter(
    Boolean,
  );
  printNotice([run.error, ...hints.map((hint) => `  → ${hint}`)].filter(Boolean).join('\n'));
}

function exitCodeOf({ status }: RunDocument, signal: AbortSignal | undefined): number {
  if (status === 'complete') return 0;
  if (signal?.aborted) return abortExitCode(signal);
  return status === 'error' || status === 'crashed' ? 1 : 2;
}

/** Resolves to what puts a session before the user. Bad flags are refused here, before anything is paid for. */
async function chooseFace(flags: ChatFlags): Promise<(session: Session) => Promise<void>> {
  if (flags.json) throw badArgs('--json needs --no-ui.', 'Add --no-ui, or leave out --json.');
  const { position, 'fold-shortcut': foldShortcut } = flags;
  if (foldShortcut !== undefined) (await import('../../web/shortcut.ts')).parseShortcut(foldShortcut);
  const inWindow = flags.chat ? flags.chat === 'window' : (await import('../../web/display.ts')).hasDisplay();
  if (!inWindow) return (await import('./chat.ts')).chatInTerminal;
  const { openSessionWindow } = await import('../../web/open.ts');
  return async (session) => {
    const { model, project } = session;
    const { url } = await openSessionWindow(session, { model, project, position, foldShortcut });
    printNotice(`Session ${session.taskId} with ${model} is at ${url}`);
  };
}

async function present(
  flags: ChatFlags,
  options: StartOptions,
  open: (options: StartOptions) => Promise<Session>,
): Promise<number> {
  const interactive = !options.noUi;
  const show = interactive ? await chooseFace(flags) : undefined;
  const { session, run, signal } = await withLiveProgress(
    { ...flags, quiet: flags.quiet || interactive },
    async (controls) => {
      const session = await open({ ...options, ...controls });
      await show?.(session).catch(async (error) => {
        session.abort();
        await session.done;
        throw error;
      });
      return { session, run: await session.done, signal: controls.signal };
    },
  );
  if (flags.json) printJson(run);
  else printOutcome(run, interactive ? session.foldHeader : undefined);
  return exitCodeOf(run, signal);
}

export async function runStart(options: StartOptions, flags: ChatFlags & { setup?: boolean }): Promise<number> {
  const setupCode = flags.setup && (await (await import('../onboarding/setup.ts')).setup({ args: [], flags: {} }));
  if (setupCode) return setupCode;
  const { startSession } = await import('../../features/sidecar/start.ts');
  // The pack is read here too, since it may ask for a headless run.
  return present(flags, (await applyPack('solo', options)).options, startSession);
}

export async function runContinue(id: string, given: StartOptions, flags: ChatFlags): Promise<number> {
  const { continueSession } = await import('../../features/sidecar/continue.ts');
  return present(flags, given, (options) => continueSession(id, options));
}

export async function runResume(id: string, given: StartOptions, flags: ChatFlags): Promise<number> {
  const { resumeSession } = await import('../../features/sidecar/resume.ts');
  return present(flags, given, (options) => resumeSession(id, options));
}
