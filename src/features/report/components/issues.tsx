import type { VNode } from 'preact';
import { countBySeverity, EVIDENCE_LABELS, type IssueView, STANCE_LABELS } from '../view/issues.ts';
import { explainNoRecommendation, type ReportView } from '../view/report.ts';
import { Section, SeverityTag, Sign, Status, toneOf } from './marks.tsx';
import { ProofDetails, ProofLabel } from './proof.tsx';
import { Inline, Prose } from './text.tsx';

/** The Workspace puts its buttons at the foot of each issue. */
type Actions = (issue: IssueView) => VNode;

export interface CodeLine {
  number: number;
  text: string;
  isQuoted: boolean;
}

/** What the Workspace adds to a report's issues. */
interface Extras {
  actions?: Actions;
  /** The code around each quote, by the id of its issue. */
  code?: Record<string, CodeLine[] | undefined>;
}

function Excerpt({ issue: { place, quote, evidence }, lines }: { issue: IssueView; lines?: CodeLine[] }): VNode | null {
  if (!quote) return null;
  return (
    <figure class={`excerpt ${evidence.status}`}>
      <figcaption>
        <span class="place">{place}</span>
        <Status of={evidence.status}>{EVIDENCE_LABELS[evidence.status]}</Status>
      </figcaption>
      {lines?.map(({ number, text, isQuoted }) => (
        <div class={isQuoted ? 'code-line quoted' : 'code-line'}>
          <span class="line">{number}</span>
          <pre>{isQuoted ? <mark>{text}</mark> : text}</pre>
        </div>
      )) ?? (
        <div>
          {evidence.line !== undefined && <span class="line">{evidence.line}</span>}
          <pre>{quote}</pre>
        </div>
      )}
    </figure>
  );
}

const LINE_TONES: Record<string, string> = { '-': 'bad', '+': 'good' };

function Fix({ issue: { fix } }: { issue: IssueView }): VNode | null {
  if (!fix) return null;
  return (
    <>
      {fix.hunks.map(({ place, lines }) => (
        <figure class="excerpt diff">
          <figcaption>
            <span class="place">{place}</span>
            <b>{fix.label}</b>
          </figcaption>
          <pre>
            {lines.map((line) => (
              <span class={LINE_TONES[line.charAt(0)] ?? 'quiet'}>{`${line}\n`}</span>
            ))}
          </pre>
        </figure>
      ))}
    </>
  );
}

export function Voices({
  voices,
  labels = STANCE_LABELS,
}: {
  voices: IssueView['voices'];
  labels?: typeof STANCE_LABELS;
}): VNode | null {
  if (voices.length === 0) return null;
  return (
    <ul class="voices">
      {voices.map(({ seat, stance, reason }) => (
        <li>
          <Sign tone={toneOf(stance)} />
          <p>
            <b>{seat}</b> {labels[stance]}
            {reason && <Inline text={`: ${reason}`} />}
          </p>
        </li>
      ))}
    </ul>
  );
}

function IssueCard({ issue, open, actions, code }: Extras & { issue: IssueView; open: boolean }): VNode {
  return (
    <details id={issue.id} class="card issue" open={open}>
      <summary>
        <span class="number">{issue.number}</span>
        <span class="claim">
          <Inline text={issue.claim} />
        </span>
        <span class="about">
          <SeverityTag severity={issue.severity} />
          {issue.blocking && <b class="bad">fails the gate</b>}
          {issue.state === 'open' && <span>still open</span>}
          {issue.proof && <ProofLabel proof={issue.proof} />}
          {issue.place && <span class={issue.quote ? 'place repeated' : 'place'}>{issue.place}</span>}
          <span>{issue.support}</span>
          {issue.decision && <Status of={issue.decision}>{issue.decision + (issue.applied ? ', applied' : '')}</Status>}
        </span>
      </summary>
      <div class="body">
        <Excerpt issue={issue} lines={code?.[issue.id]} />
        {issue.rationale && <Prose text={issue.rationale} />}
        {issue.remarks.length > 0 && <p class="remarks">{issue.remarks.join(' ')}</p>}
        {issue.proof && <ProofDetails proof={issue.proof} />}
        <Fix issue={issue} />
        <Voices voices={issue.voices} />
      </div>
      <footer>
        <span>
          Raised by <b>{issue.raiser}</b> · {issue.findingIds.join(', ')}
        </span>
        {actions?.(issue)}
      </footer>
    </details>
  );
}

// The worst few are open; the rest are one line each, so that a long list can still be scanned.
const OPEN_ISSUES = 5;

export function Issues({ view, isFiltered, ...extras }: Extras & { view: ReportView; isFiltered?: boolean }): VNode {
  const otherCount = view.others.reduce((count, group) => count + group.issues.length, 0);
  return (
    <>
      <Section id="recommended" title="Recommended issues" count={view.recommended.length}>
        {view.recommended.length === 0 && (
          <p class="card empty">
            {isFiltered ? 'No recommended issue matches the filter.' : explainNoRecommendation(view)}
          </p>
        )}
        {view.serious.map((issue, index) => (
          <IssueCard key={issue.id} issue={issue} open={index < OPEN_ISSUES || issue.blocking} {...extras} />
        ))}
        {view.lesser.length > 0 && (
          <div>
            <h3>
              Lesser points <span>{countBySeverity(view.lesser)}</span>
            </h3>
            {view.lesser.map((issue) => (
              <IssueCard key={issue.id} issue={issue} open={false} {...extras} />
            ))}
          </div>
        )}
      </Section>
      {otherCount > 0 && (
        <Section id="others" title="Other issues" count={otherCount}>
          {view.others.map(({ tier, meaning, issues }) => (
            <div key={tier}>
              <h3>
                {tier} <span>{meaning}</span>
              </h3>
              {issues.map((issue) => (
                <IssueCard
                  key={issue.id}
                  issue={issue}
                  open={issue.unsettled && view.gate === 'inconclusive'}
                  {...extras}
                />
              ))}
            </div>
          ))}
        </Section>
      )}
      {view.fixed.length > 0 && (
        <Section id="fixed" title="Fixed" count={view.fixed.length}>
          <ul class="notes">
            {view.fixed.map(({ severity, claim, place }) => (
              <li>
                <SeverityTag severity={severity} /> <Inline text={claim} /> <span class="place">{place}</span>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
