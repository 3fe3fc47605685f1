import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatCost } from '../../../domain/text/format.ts';
import { Status } from '../../../features/report/components/marks.tsx';
import type { WindowState } from '../../session-api.ts';
import { post, SERVER_GONE, useAction } from '../api.ts';
import { Alert, ConfirmAbort, TopBar, useTitle } from '../frame.tsx';
import { Markdown } from '../markdown.tsx';
import { Composer } from './composer.tsx';
import { useSession } from './connection.ts';
import { Approval, ChatEntry } from './entries.tsx';
import { isShortcut, shortcutLabel } from './keys.ts';

const PHASES: Record<WindowState['phase'], [status: string, label: string]> = {
  working: ['running', 'Working'],
  approving: ['stalled', 'Needs your approval'],
  idle: ['idle', 'Your turn'],
  folding: ['running', 'Writing the summary'],
  done: ['idle', 'Ended'],
};

const scrollToEnd = (): void => scrollTo(0, document.documentElement.scrollHeight);

/** Keeps the newest text in view, unless the reader has scrolled up. */
function useFollowEnd(content: unknown): void {
  const seenHeight = useRef(0);
  useLayoutEffect(() => {
    const { scrollHeight } = document.documentElement;
    if (scrollY + innerHeight >= seenHeight.current - 60) scrollToEnd();
    seenHeight.current = scrollHeight;
  }, [content]);
}

function Ending({ ending, taskId }: Required<Pick<WindowState, 'ending' | 'taskId'>>): VNode {
  if (ending.status === 'complete') {
    return <p class="callout good">Folded. The summary has gone back to where you started. You can close this tab.</p>;
  }
  return (
    <p class="callout warn">
      The session ended ({ending.status === 'aborted' ? 'aborted' : (ending.error ?? ending.status)}). To go on:{' '}
      <code>amicus resume {taskId}</code>
    </p>
  );
}

function Chat({ state, connected }: { state: WindowState; connected: boolean }): VNode {
  const { taskId, phase, approval, ending, foldShortcut } = state;
  const [act, error] = useAction();
  const [confirming, setConfirming] = useState(false);
  const [foldAsked, setFoldAsked] = useState(false);
  const [status, label] = PHASES[phase];
  const foldWaits = foldAsked && (phase === 'working' || phase === 'approving');
  const fold = (): void => act(() => post('fold').then(() => setFoldAsked(true)));
  const noticesAt = (place: number): VNode[] =>
    state.notices.flatMap((notice, index) =>
      state.noticePlaces[index] === place ? <p class="callout warn">{notice}</p> : [],
    );
  useTitle(`${label} · ${state.model}`);
  useFollowEnd(state);
  useEffect(() => {
    if (phase === 'idle') setFoldAsked(false);
  }, [phase]);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (ending || !isShortcut(event, foldShortcut)) return;
      event.preventDefault();
      fold();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
  return (
    <>
      <TopBar>
        <h1 class="context" title={state.project}>
          <span class="model">{state.model}</span> <span>· {formatCost(state.usage.cost)}</span>
        </h1>
        {!ending && (
          <div class="buttons">
            <button type="button" class="button" onClick={() => setConfirming(true)}>
              Abort
            </button>
            <button type="button" class="button solid busy" disabled={phase === 'folding' || foldWaits} onClick={fold}>
              Fold <kbd>{shortcutLabel(foldShortcut)}</kbd>
            </button>
          </div>
        )}
      </TopBar>
      <main class={`chat ${state.position}`}>
        <div class="entries">
          {noticesAt(0)}
          {state.entries.map((entry, index) => (
            <>
              <ChatEntry entry={entry} />
              {noticesAt(index + 1)}
            </>
          ))}
          {state.streaming && <Markdown text={state.streaming} />}
          {approval && (
            <Approval
              key={[state.entries.length, state.notices.length, approval.call.id].join()}
              approval={approval}
              onAnswer={(approved) => {
                scrollToEnd();
                act(() => post('approval', { id: approval.call.id, approved, preview: approval.preview.body }));
              }}
            />
          )}
          <div role="status" class="phase">
            {ending ? <Ending ending={ending} taskId={taskId} /> : <Status of={status}>{label}</Status>}
            {foldWaits && ' The fold follows this turn.'}
          </div>
          <Alert text={connected || ending ? error : SERVER_GONE} />
        </div>
        {!ending && <Composer taskId={taskId} ready={phase === 'idle'} onSend={scrollToEnd} />}
      </main>
      {confirming && <ConfirmAbort onClose={() => setConfirming(false)} onAbort={() => act(() => post('abort'))} />}
    </>
  );
}

export function SessionWindow(): VNode {
  const { state, connected } = useSession();
  if (state) return <Chat state={state} connected={connected} />;
  return <main class="view">{!connected && <Alert text={SERVER_GONE} />}</main>;
}
