import type { VNode } from 'preact';
import { REPORT_STYLES } from '../styles.ts';
import { SCRIPTED_WARNING } from '../view/outcome.ts';
import type { ReportView } from '../view/report.ts';
import { AnswerText, Claims, Positions } from './answer.tsx';
import { Issues } from './issues.tsx';
import { VoteMatrix } from './matrix.tsx';
import { Facts, Losses, Outcome } from './outcome.tsx';
import { Debate, Notes, Standings, Synthesis, Timeline } from './record.tsx';

function Contents({ view }: { view: ReportView }): VNode {
  const links: [id: string, title: string, shown: boolean][] = [
    ['positions', 'Each model', Boolean(view.answer?.positions.length)],
    ['recommended', 'Issues', !view.answer],
    ['synthesis', 'Synthesis', !view.answer && view.synthesis !== ''],
    ['matrix', 'Votes', view.matrix.rows.length > 0],
    ['timeline', 'Timeline', view.legs.length > 0],
  ];
  return <nav>{links.map(([id, title, shown]) => shown && <a href={`#${id}`}>{title}</a>)}</nav>;
}

function Body({ view }: { view: ReportView }): VNode {
  const { answer } = view;
  if (!answer) {
    return (
      <>
        <Issues view={view} />
        <Synthesis view={view} />
      </>
    );
  }
  return (
    <>
      <AnswerText answer={answer} />
      <Positions answer={answer} />
      <Claims answer={answer} />
    </>
  );
}

export function ReportPage({ view }: { view: ReportView }): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${view.answer?.outcome ?? view.headline} · ${view.title || `council ${view.runId}`}`}</title>
        <style dangerouslySetInnerHTML={{ __html: REPORT_STYLES }} />
      </head>
      <body>
        <main class="report">
          <header class="masthead">
            <p>
              <b>amicus</b> {[`council ${view.runId}`, view.date].filter(Boolean).join(' · ')}
            </p>
            <Contents view={view} />
          </header>
          {view.title && <p class="run-title">{view.title}</p>}
          {view.scripted && <p class="callout busy">{SCRIPTED_WARNING}</p>}
          <Outcome view={view} />
          <Facts facts={view.facts} />
          <Losses losses={view.losses} />
          <Body view={view} />
          <VoteMatrix matrix={view.matrix} />
          <Standings view={view} />
          <Debate view={view} />
          <Timeline view={view} />
          <Notes notes={view.notes} />
        </main>
      </body>
    </html>
  );
}
