import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import type { RunDocument } from '../domain/documents/runs/run.ts';
import { badArgs } from '../domain/errors.ts';
import type { SessionHandle, SessionView } from '../domain/leg/session.ts';
import type { WindowPosition } from '../domain/leg/session-choices.ts';
import type { Shortcut } from './shortcut.ts';
import { type Entry, transcriptOf } from './transcript.ts';

const FRAME_MS = 50;
/** How long the pages get to take in the end of the session before the server goes. */
const FAREWELL_MS = 1000;

export interface WindowSettings {
  model: string;
  project: string;
  position: WindowPosition;
  foldShortcut: Shortcut;
}

/** The `state` event. Between two of them, `text` events add to `streaming`. */
export interface WindowState extends WindowSettings, Omit<SessionView, 'messages'> {
  taskId: string;
  entries: Entry[];
  /** For each notice, how many entries came before it. */
  noticePlaces: number[];
  ending?: Pick<RunDocument, 'status' | 'error'>;
}

/** Sends what has changed, a frame at a time, until the session or the connection ends. */
async function relay(stream: SSEStreamingApi, handle: SessionHandle, stateNow: () => WindowState): Promise<void> {
  let changed = true;
  let sent: WindowState | undefined;
  const unsubscribe = handle.subscribe((delta) => {
    changed ||= !delta;
  });
  while (!stream.aborted && !sent?.ending) {
    const { streaming, phase } = handle.view();
    if (changed || !sent || phase === 'done' || !streaming.startsWith(sent.streaming)) {
      changed = false;
      sent = stateNow();
      await stream.writeSSE({ event: 'state', data: JSON.stringify(sent) });
    } else if (streaming.length > sent.streaming.length) {
      const added = streaming.slice(sent.streaming.length);
      sent.streaming = streaming;
      await stream.writeSSE({ event: 'text', data: JSON.stringify(added) });
    }
    await stream.sleep(FRAME_MS);
  }
  unsubscribe();
}

/** `finished` resolves once the session is over and the open pages have been told. */
export function sessionApi(handle: SessionHandle, settings: WindowSettings): { api: Hono; finished: Promise<unknown> } {
  const relays = new Set<Promise<void>>();
  let ending: WindowState['ending'];
  const noticePlaces: number[] = [];
  const placeNotices = (): void => {
    const { messages, notices } = handle.view();
    while (noticePlaces.length < notices.length) noticePlaces.push(transcriptOf(messages).length);
  };
  handle.subscribe((delta) => delta ?? placeNotices());
  const stateNow = (): WindowState => {
    placeNotices();
    const { messages, ...view } = handle.view();
    return { ...settings, ...view, taskId: handle.taskId, entries: transcriptOf(messages), noticePlaces, ending };
  };
  const api = new Hono()
    .get('/session', (context) =>
      streamSSE(context, async (stream) => {
        const running = relay(stream, handle, stateNow);
        relays.add(running);
        await running.finally(() => relays.delete(running));
      }),
    )
    .post('/say', async (context) => {
      const { text } = Object(await context.req.json());
      if (typeof text !== 'string' || !text.trim()) throw badArgs('The message is empty.', 'Type something first.');
      if (!handle.say(text)) throw badArgs('The model is still working.', 'Send it again when the turn is over.');
      return context.json({});
    })
    .post('/approval', async (context) => {
      const { id, approved, preview } = Object(await context.req.json());
      if (!id || id !== handle.view().approval?.call.id) {
        throw badArgs('That request has been answered.', 'Nothing was changed.');
      }
      // A call is asked about again when its file has changed, and a page may still show the earlier diff.
      if (preview !== undefined && preview !== handle.view().approval?.preview.body) {
        throw badArgs('The file has changed since that diff.', 'Read the new one, then answer again.');
      }
      handle.answerApproval(id, approved === true);
      return context.json({});
    })
    .post('/fold', (context) => {
      handle.fold();
      return context.json({});
    })
    .post('/stop', (context) => {
      handle.stopTurn();
      return context.json({});
    })
    .post('/abort', (context) => {
      handle.abort();
      return context.json({});
    });
  const finished = handle.done
    .catch(() => ({ status: 'error', error: 'The terminal has the cause.' }) as const)
    .then(({ status, error }) => {
      ending = { status, error };
      return Promise.race([Promise.allSettled(relays), sleep(FAREWELL_MS, undefined, { ref: false })]);
    });
  return { api, finished };
}
