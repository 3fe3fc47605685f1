import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { PendingApproval } from '../../../domain/leg/session.ts';
import { plainText, spelledOut } from '../../../domain/text/plain.ts';
import { Status } from '../../../features/report/components/marks.tsx';
import type { Entry, ToolEntry } from '../../transcript.ts';
import { Markdown } from '../markdown.tsx';

const LONG_MESSAGE_CHARS = 1500;
const LONG_PREVIEW_LINES = 12;

function statusOf({ isError, outcome }: NonNullable<ToolEntry['result']>): string {
  if (outcome === 'refused' || outcome === 'not run') return 'skipped';
  return isError ? 'error' : 'complete';
}

function ToolUse({ entry: { name, subject, input, result } }: { entry: ToolEntry }): VNode {
  return (
    <details class="card tool">
      <summary>
        <b>{name}</b> <span class="place">{plainText(subject)}</span>
        {result && <Status of={statusOf(result)}>{result.outcome}</Status>}
      </summary>
      <pre>{plainText(input)}</pre>
      {result && <pre>{plainText(result.output)}</pre>}
    </details>
  );
}

export function ChatEntry({ entry }: { entry: Entry }): VNode {
  if (entry.kind === 'tool') return <ToolUse entry={entry} />;
  if (entry.kind === 'assistant') return <Markdown text={entry.text} />;
  if (entry.text.length <= LONG_MESSAGE_CHARS) return <p class="said">{entry.text}</p>;
  return (
    <details class="said">
      <summary>{entry.text.slice(0, 160)}…</summary>
      {entry.text}
    </details>
  );
}

const LINE_CLASSES: Record<string, string> = { '+': 'good', '-': 'bad', '@': 'quiet' };

interface ApprovalProps {
  approval: PendingApproval;
  onAnswer(approved: boolean): void;
}

export function Approval({ approval: { preview }, onAnswer }: ApprovalProps): VNode {
  const lines = spelledOut(preview.body).trimEnd().split('\n');
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) card.current?.focus({ preventScroll: true });
  }, []);
  // The next request appears where this one was, and the second half of a double click must not answer it.
  const answer = (approved: boolean) => (event: MouseEvent) => event.detail <= 1 && onAnswer(approved);
  return (
    <section ref={card} class="card approval" aria-label="Approval needed" tabIndex={-1}>
      <h2>
        <span>Allow this?</span> {spelledOut(preview.title)}
      </h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to take the focus */}
      <pre class={preview.kind} tabIndex={0}>
        {lines.map((line) => (
          <span class={preview.kind === 'diff' ? LINE_CLASSES[line.charAt(0)] : undefined}>{`${line}\n`}</span>
        ))}
      </pre>
      <div class="buttons">
        {lines.length > LONG_PREVIEW_LINES && <span class="meta">{lines.length} lines in all</span>}
        <button type="button" class="button" onClick={answer(false)}>
          Refuse
        </button>
        <button type="button" class="button solid busy" onClick={answer(true)}>
          Approve
        </button>
      </div>
    </section>
  );
}
