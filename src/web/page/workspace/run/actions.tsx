import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AbortDocument } from '../../../../domain/documents/runs/abort.ts';
import type { Folded } from '../../../workspace-api.ts';
import { post, useAction } from '../../api.ts';
import { Alert, ConfirmAbort, Dialog } from '../../frame.tsx';

export function AbortButton({ runId }: { runId: string }): VNode {
  const [confirming, setConfirming] = useState(false);
  const [act, error] = useAction();
  const abort = async (): Promise<void> => {
    const { pending, message } = await post<AbortDocument>(`runs/${runId}/abort`);
    if (pending.length > 0) throw new Error(message);
  };
  return (
    <>
      <button type="button" class="button" onClick={() => setConfirming(true)}>
        Abort
      </button>
      <Alert text={error} />
      {confirming && <ConfirmAbort onClose={() => setConfirming(false)} onAbort={() => act(abort)} />}
    </>
  );
}

export function FoldButton({ runId }: { runId: string }): VNode {
  const [folded, setFolded] = useState<Folded>();
  const [act, error] = useAction();
  const copy = (
    <button
      type="submit"
      class="button solid busy"
      onClick={() => act(() => navigator.clipboard.writeText(folded?.report ?? ''))}
    >
      Copy as Markdown
    </button>
  );
  return (
    <>
      <button
        type="button"
        class="button solid busy"
        onClick={() => act(() => post<Folded>(`runs/${runId}/fold`).then(setFolded))}
      >
        Fold
      </button>
      <Alert text={error} />
      {folded && (
        <Dialog title="The verdict, with your decisions" onClose={() => setFolded(undefined)} actions={copy}>
          <p>
            {folded.printed
              ? 'It is printed in the terminal that opened this page.'
              : 'No terminal is attached to this page. Copy it, or ask your agent to read the run.'}
          </p>
        </Dialog>
      )}
    </>
  );
}
