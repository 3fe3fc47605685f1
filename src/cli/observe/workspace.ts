import { once } from 'node:events';
import { abortExitCode } from '../../domain/endings.ts';
import { badArgs } from '../../domain/errors.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { withInterrupt } from '../../features/launch/interrupt.ts';
import { awaitLaunch } from '../../features/observe/follow.ts';
import { workspaceProject } from '../../features/workspace/read-run.ts';
import { openWorkspace } from '../../web/open.ts';
import { print, printNotice } from '../output.ts';
import type { WatchFlags } from './watch.ts';

const LAUNCH_WAIT_SECONDS = 3;

/** Serves the Workspace until Ctrl-C. */
export function serveWorkspace(id: string | undefined, flags: WatchFlags): Promise<number> {
  const clash = (['json', 'plain', 'interval'] as const).find((name) => flags[name]);
  if (clash) throw badArgs(`--ui opens a page, and --${clash} is for the terminal.`, 'Leave one of them out.');
  const named = flags.project ?? flags.cwd;
  return withInterrupt(async (signal) => {
    if (id !== undefined) await awaitLaunch({ id, project: named, signal }, (flags.wait ?? LAUNCH_WAIT_SECONDS) * 1000);
    if (signal.aborted) return abortExitCode(signal);
    const project = workspaceProject({ id, project: named });
    const onFold = (report: string): void => print(process.stdout.isTTY ? report : fenceUntrusted(report));
    const { url, opened, close } = await openWorkspace({ project, id, onFold });
    print(url);
    const where = opened ? 'The Workspace is opening in your browser' : 'Open that address in a browser';
    printNotice(`${where}. Ctrl-C closes the Workspace; runs go on.`);
    if (!signal.aborted) await once(signal, 'abort');
    await close();
    return abortExitCode(signal);
  });
}
