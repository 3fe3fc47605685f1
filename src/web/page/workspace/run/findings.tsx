import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { AnswerText, Claims, Positions } from '../../../../features/report/components/answer.tsx';
import { type CodeLine, Issues } from '../../../../features/report/components/issues.tsx';
import { SeverityTag, Status, toneOf } from '../../../../features/report/components/marks.tsx';
import { VoteMatrix } from '../../../../features/report/components/matrix.tsx';
import { Debate, Standings, Synthesis } from '../../../../features/report/components/record.tsx';
import { Inline } from '../../../../features/report/components/text.tsx';
import type { AnswerView } from '../../../../features/report/view/answer.ts';
import { type IssueView, STANCE_LABELS } from '../../../../features/report/view/issues.ts';
import type { MatrixCell, MatrixRow } from '../../../../features/report/view/matrix.ts';
import type { ReportView } from '../../../../features/report/view/report.ts';
import { post, useAction, useLoaded } from '../../api.ts';
import { Alert, Dialog, Empty } from '../../frame.tsx';
import { filterIssues, IssueFilterBar } from './issue-filter.tsx';

const CHOICES = { accepted: 'Accept', denied: 'Deny', deferred: 'Defer' } as const;

interface DecisionProps {
  runId: string;
  onDecided(): void;
}

function Decide({ runId, onDecided, issue }: DecisionProps & { issue: IssueView }): VNode {
  const [act, error] = useAction();
  const [reason, setReason] = useState('');
  const decide = (decision: string | null): unknown =>
    act(() =>
      post(`runs/${runId}/decisions`, [{ id: issue.id, decision, reason: decision ? reason.trim() : '' }]).then(
        onDecided,
      ),
    );
  return (
    <>
      <fieldset class="buttons" aria-label={`Decision on issue ${issue.number}`}>
        {Object.entries(CHOICES).map(([decision, label]) => (
          <button
            type="button"
            class={`button small ${toneOf(decision)}`}
            aria-pressed={issue.decision === decision}
            onClick={() => decide(decision)}
          >
            {label}
          </button>
        ))}
        {(issue.decision || issue.state === 'dismissed') && (
          <button type="button" class="button small" onClick={() => decide(null)}>
            Clear
          </button>
        )}
      </fieldset>
      <input
        type="text"
        placeholder="Reason (optional)"
        aria-label={`Reason for the decision on issue ${issue.number}`}
        value={reason}
        onInput={(event) => setReason(event.currentTarget.value)}
      />
      <Alert text={error} />
    </>
  );
}

export function IssuesTab({
  view,
  decidable,
  ...decision
}: DecisionProps & { view: ReportView; decidable: boolean }): VNode {
  const [filter, setFilter] = useState({ severity: '', state: '' });
  const { data: code } = useLoaded<Record<string, CodeLine[]>>(`runs/${decision.runId}/code`, undefined, decidable);
  // The run is polled far more often than its verdict changes, and hundreds of cards need not be compared each time.
  const issues = useMemo(
    () => (
      <Issues
        view={filterIssues(view, filter)}
        isFiltered={Boolean(filter.severity || filter.state)}
        code={code}
        actions={decidable ? (issue) => <Decide issue={issue} {...decision} /> : undefined}
      />
    ),
    [view, decidable, filter, code],
  );
  return (
    <div class="columns">
      <div>
        <IssueFilterBar filter={filter} onChange={setFilter} />
        {issues}
      </div>
      <aside>
        <Synthesis view={view} />
        <Standings view={view} />
      </aside>
    </div>
  );
}

export function AnswerTab({ view, answer }: { view: ReportView; answer: AnswerView }): VNode {
  return (
    <div class="columns">
      <div>
        <AnswerText answer={answer} />
        <Claims answer={answer} />
      </div>
      <aside>
        <Positions answer={answer} />
        <Standings view={view} />
      </aside>
    </div>
  );
}

function VoteDialog({
  runId,
  row,
  cell,
  onClose,
}: {
  runId: string;
  row: MatrixRow;
  cell: MatrixCell;
  onClose(): void;
}): VNode {
  const vote = cell.vote ?? 'neutral';
  return (
    <Dialog title={`${row.id}, raised by ${row.raiser}`} onClose={onClose}>
      <p>
        <SeverityTag severity={row.severity} /> <Inline text={row.claim} />
      </p>
      <div class={`callout ${toneOf(vote)}`}>
        <Status of={vote}>{`${cell.judge} ${STANCE_LABELS[vote]}`}</Status>
        <p>
          <Inline text={cell.reason || 'It gave no reason.'} />
        </p>
      </div>
      {row.issueId && <a href={`#/runs/${runId}/issues/${row.issueId}`}>Go to its issue</a>}
    </Dialog>
  );
}

export function VotesTab({ runId, view }: { runId: string; view: ReportView }): VNode {
  const [opened, setOpened] = useState<{ row: MatrixRow; cell: MatrixCell }>();
  const matrix = useMemo(
    () => <VoteMatrix matrix={view.matrix} onOpen={(row, cell) => setOpened({ row, cell })} />,
    [view],
  );
  if (view.matrix.rows.length === 0) return <Empty title="There are no findings, and so no votes" />;
  return (
    <>
      {matrix}
      <Debate view={view} />
      {opened && <VoteDialog runId={runId} {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
