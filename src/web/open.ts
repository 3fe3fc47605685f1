import type { SessionHandle } from '../domain/leg/session.ts';
import { type LocalServer, serve } from './server.ts';
import { sessionApi, type WindowSettings } from './session-api.ts';
import { parseShortcut } from './shortcut.ts';
import type { WorkspaceSettings } from './workspace-api.ts';

interface WorkspaceOptions extends WorkspaceSettings {
  /** The server does not keep the process alive. */
  background?: boolean;
  /** The part of the run to open on. */
  tab?: 'charts';
}

export async function openWorkspace({ background, tab, ...settings }: WorkspaceOptions): Promise<LocalServer> {
  const { workspaceApi } = await import('./workspace-api.ts');
  const fragment = settings.id && ['#/runs', settings.id, tab].filter(Boolean).join('/');
  return serve({ page: 'workspace', api: workspaceApi(settings), fragment, background });
}

interface WindowOptions extends Pick<WindowSettings, 'model' | 'project'> {
  position?: WindowSettings['position'];
  foldShortcut?: string;
}

/** The window closes its server when the session ends. Closing the tab ends nothing. */
export async function openSessionWindow(
  handle: SessionHandle,
  { model, project, position = 'center', foldShortcut }: WindowOptions,
): Promise<Omit<LocalServer, 'close'>> {
  const { api, finished } = sessionApi(handle, { model, project, position, foldShortcut: parseShortcut(foldShortcut) });
  const { close, ...window } = await serve({ page: 'session', api });
  void finished.then(close);
  return window;
}
