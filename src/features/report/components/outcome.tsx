import type { VNode } from 'preact';
import type { NoteView } from '../view/outcome.ts';
import type { ReportView } from '../view/report.ts';
import { AnswerOutcome } from './answer.tsx';
import { Status } from './marks.tsx';
import { Inline } from './text.tsx';

export function Facts({ facts }: { facts: ReportView['facts'] }): VNode {
  return (
    <dl class="facts">
      {facts.map(([label, value]) => (
        <div>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Outcome({ view }: { view: ReportView }): VNode {
  if (view.answer) return <AnswerOutcome answer={view.answer} />;
  return (
    <div class="outcome">
      <h1>{view.headline}</h1>
      <p class="todo">{view.todo}</p>
      <p class="gate">
        <Status of={view.gate}>Gate: {view.gate}</Status> {view.gateReason}
      </p>
      {view.disagreement && <p class="disagreement">{view.disagreement}</p>}
      {view.coverage && <p class="coverage">{view.coverage}</p>}
      {view.history && <p class="coverage">{view.history}</p>}
    </div>
  );
}

export function NoteList({ notes }: { notes: NoteView[] }): VNode {
  return (
    <ul class="notes">
      {notes.map(({ kind, what, detail, remedy }) => (
        <li>
          <strong>
            {kind === 'heal' && 'Recovered: '}
            {what}
          </strong>{' '}
          {detail} {remedy && <Inline text={`Try: ${remedy}`} />}
        </li>
      ))}
    </ul>
  );
}

export function Losses({ losses }: { losses: NoteView[] }): VNode | null {
  if (losses.length === 0) return null;
  return (
    <section class="callout warn">
      <h2>What was lost</h2>
      <NoteList notes={losses} />
    </section>
  );
}
