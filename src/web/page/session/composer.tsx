import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { post, useAction } from '../api.ts';
import { Alert } from '../frame.tsx';
import { useStoredText } from '../stored.ts';

interface ComposerProps {
  taskId: string;
  ready: boolean;
  onSend(): void;
}

export function Composer({ taskId, ready, onSend }: ComposerProps): VNode {
  const [draft, setDraft] = useStoredText(`draft:${taskId}`);
  const [act, error] = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  const [triedEarly, setTriedEarly] = useState(false);
  useEffect(() => {
    if (ready) setTriedEarly(false);
    if (ready && document.activeElement === document.body) box.current?.focus();
  }, [ready]);
  const send = (event: Event): void => {
    event.preventDefault();
    if (!draft.trim()) return;
    onSend();
    if (!ready) setTriedEarly(true);
    else act(() => post('say', { text: draft }).then(() => setDraft('')));
  };
  return (
    <form class="composer" onSubmit={send}>
      <Alert text={error} />
      {triedEarly && (
        <p class="meta" role="status">
          Not sent yet. Send it when this turn is over, or press Stop to end the turn now.
        </p>
      )}
      <div class="card">
        <textarea
          ref={box}
          aria-label="Message"
          placeholder="Reply. Shift+Enter adds a line."
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => {
            const modified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
            if (event.key === 'Enter' && !modified && !event.isComposing) send(event);
          }}
        />
        {!ready && (
          <button type="button" class="button" onClick={() => act(() => post('stop'))}>
            Stop
          </button>
        )}
        <button type="submit" class="button solid busy" disabled={!ready || !draft.trim()}>
          Send
        </button>
      </div>
    </form>
  );
}
