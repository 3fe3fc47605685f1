import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../domain/errors.ts';

export const SERVER_GONE = 'amicus is not answering. If it was stopped, start it again and open its new address.';

async function request(path: string, init?: RequestInit): Promise<string> {
  const response = await fetch(`api/${path}`, init).catch(() => Promise.reject(new Error(SERVER_GONE)));
  const text = await response.text();
  if (response.ok) return text;
  const { error } = text.startsWith('{') ? JSON.parse(text) : { error: { message: text } };
  throw new Error(`${error.message} ${error.hint ?? ''}`.trim());
}

export async function post<Reply>(path: string, body: unknown = {}): Promise<Reply> {
  const headers = { 'Content-Type': 'application/json' };
  return JSON.parse(await request(path, { method: 'POST', headers, body: JSON.stringify(body) }));
}

export interface Loaded<Data> {
  /** The same object until the server's answer changes, and kept through a failure. */
  data?: Data;
  error?: string;
}

/**
 * Loads `path`, again at each interval while the tab is in view, and at once when `revision` changes. An empty path
 * loads nothing.
 */
export function useLoaded<Data>(path: string, intervalMs?: number, revision?: unknown): Loaded<Data> {
  const [state, setState] = useState<Loaded<Data> & { path?: string; text?: string }>({});
  useEffect(() => {
    if (path === '') return;
    let stopped = false;
    let loaded = false;
    let timer: ReturnType<typeof setTimeout>;
    const load = async (): Promise<void> => {
      try {
        const text = loaded && document.hidden ? undefined : await request(path);
        if (stopped) return;
        loaded = true;
        const isNew = (old: typeof state): boolean => old.text !== text || old.path !== path || old.error !== undefined;
        if (text) setState((old) => (isNew(old) ? { path, text, data: JSON.parse(text) } : old));
      } catch (error) {
        if (stopped) return;
        setState((old) => ({ ...(old.path === path && old), path, error: messageOf(error) }));
      }
      if (intervalMs || !loaded) timer = setTimeout(load, intervalMs ?? 1000);
    };
    void load();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [path, intervalMs, revision]);
  return state.path === path ? state : {};
}

/** Gives the way to run an action, and the message of the last one if it failed. */
export function useAction(): [act: (action: () => Promise<unknown>) => void, error: string | undefined] {
  const [error, setError] = useState<string>();
  const act = (action: () => Promise<unknown>): void => {
    setError(undefined);
    action().catch((thrown) => setError(messageOf(thrown)));
  };
  return [act, error];
}
