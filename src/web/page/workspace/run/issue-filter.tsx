import type { VNode } from 'preact';
import { SEVERITIES } from '../../../../domain/scoring/scales.ts';
import type { IssueView } from '../../../../features/report/view/issues.ts';
import type { ReportView } from '../../../../features/report/view/report.ts';

/** An empty string lets everything through. */
export interface IssueFilter {
  severity: string;
  state: string;
}

const STATES = {
  new: 'New',
  open: 'Still open',
  fixed: 'Fixed',
  undecided: 'Undecided',
  accepted: 'Accepted',
  deferred: 'Deferred',
  denied: 'Denied or dismissed',
};

/** An issue has a state in the review's history, and another in the user's decisions. */
function statesOf({ state = 'new', decision }: IssueView): string[] {
  if (state === 'dismissed') return ['denied'];
  return [state, decision === 'modified' ? 'accepted' : (decision ?? 'undecided')];
}

export function filterIssues(view: ReportView, { severity, state }: IssueFilter): ReportView {
  const matches = (rated: string, states: string[]): boolean =>
    (!severity || rated === severity) && (!state || states.includes(state));
  const kept = (issues: IssueView[]): IssueView[] => issues.filter((issue) => matches(issue.severity, statesOf(issue)));
  return {
    ...view,
    recommended: kept(view.recommended),
    serious: kept(view.serious),
    lesser: kept(view.lesser),
    others: view.others
      .map((group) => ({ ...group, issues: kept(group.issues) }))
      .filter(({ issues }) => issues.length),
    fixed: view.fixed.filter((issue) => matches(issue.severity, ['fixed'])),
  };
}

export function IssueFilterBar({
  filter,
  onChange,
}: {
  filter: IssueFilter;
  onChange(filter: IssueFilter): void;
}): VNode {
  const choose = (key: keyof IssueFilter) => (event: { currentTarget: HTMLSelectElement }) =>
    onChange({ ...filter, [key]: event.currentTarget.value });
  return (
    <div class="buttons issue-filter">
      <select aria-label="Severity" value={filter.severity} onChange={choose('severity')}>
        <option value="">Any severity</option>
        {SEVERITIES.map((severity) => (
          <option value={severity}>{severity}</option>
        ))}
      </select>
      <select aria-label="State" value={filter.state} onChange={choose('state')}>
        <option value="">Any state</option>
        {Object.entries(STATES).map(([state, label]) => (
          <option value={state}>{label}</option>
        ))}
      </select>
    </div>
  );
}
