import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Verdict } from '../../../../domain/documents/scoring/verdict.ts';
import { oneLine } from '../../../../domain/text/plain.ts';
import { Losses } from '../../../../features/report/components/outcome.tsx';
import { Notes, Timeline } from '../../../../features/report/components/record.tsx';
import { noteView, SCRIPTED_WARNING } from '../../../../features/report/view/outcome.ts';
import { type ReportView, reportView } from '../../../../features/report/view/report.ts';
import type { Namer } from '../../../../features/report/view/seats.ts';
import type { WorkspaceRun } from '../../../../features/workspace/read-run.ts';
import { useLoaded } from '../../api.ts';
import { Alert, Empty, useTitle } from '../../frame.tsx';
import { useStoredText } from '../../stored.ts';
import { Charts } from '../charts/charts.tsx';
import { formatWhen, KINDS } from '../runs.tsx';
import { AbortButton, FoldButton } from './actions.tsx';
import { blindNamer, disguisesOf } from './blind.ts';
import { AnswerTab, IssuesTab, VotesTab } from './findings.tsx';
import { Headline, Progress } from './heading.tsx';
import { Replies } from './replies.tsx';
import { seatRows } from './seat-rows.ts';
import { Seats } from './seats.tsx';

const LIVE_POLL_MS = 400;
/** A run that has ended can still be resumed, or decided on elsewhere. */
const ENDED_POLL_MS = 3000;
const COUNCIL_TABS = { seats: 'Seats', issues: 'Issues', votes: 'Votes', replies: 'Reviews', charts: 'Charts' };
const TASK_TABS = { ...COUNCIL_TABS, issues: 'Answer', replies: 'Replies' };
const OTHER_TABS = { seats: 'Models', replies: 'Replies', charts: 'Charts' };

interface Route {
  id: string;
  tab: string | undefined;
  /** A leg or an issue. */
  item: string | undefined;
}

/** A stored reason may open or end with a code for programs to match. Its sentence says the same. */
function withoutErrorCodes(text: string): string {
  return text
    .replace(/ \[(?:no|local|model|gateway|direct|openrouter)_[a-z_]+\](?=\.)/g, '')
    .replace(/\b(?:BUDGET_EXCEEDED|NO_OUTPUT_BACKSTOP): (\w)/g, (_, letter, at) =>
      at === 0 ? letter.toUpperCase() : letter,
    );
}

function useBlind(run: WorkspaceRun): { blind: boolean; toggle(): void; name: Namer } {
  const [choice, choose] = useStoredText(`blind:${run.live.taskId}`);
  const blind = run.seats.length > 0 && (choice ? choice === 'on' : run.live.status === 'running');
  const disguises = disguisesOf(run);
  const name = useMemo((): Namer => {
    const named = blind ? blindNamer(disguises) : oneLine;
    return (text) => named(withoutErrorCodes(text));
  }, [blind, String(disguises)]);
  return { blind, name, toggle: () => choose(blind ? 'off' : 'on') };
}

function useShownIssue(issueId: string | undefined, view: ReportView | undefined): void {
  useEffect(() => {
    const card = document.getElementById(issueId ?? '');
    if (!(card instanceof HTMLDetailsElement)) return;
    card.open = true;
    card.scrollIntoView();
    card.querySelector('summary')?.focus();
  }, [issueId, view !== undefined]);
}

function Run({ id, tab: asked, item, run, reload }: Route & { run: WorkspaceRun; reload(): void }): VNode {
  const { live, scores } = run;
  const { blind, toggle, name } = useBlind(run);
  const { data: verdict, error } = useLoaded<Verdict | null>(`runs/${id}/verdict`, undefined, scores?.revision);
  const view = useMemo(() => (verdict ? reportView(verdict, undefined, name) : undefined), [verdict, name]);
  const council = live.type === 'council-run' ? live : undefined;
  const running = live.status === 'running';
  const decided = scores?.file === 'verdict.json' && !running;
  const tabs = council?.intent === 'task' ? TASK_TABS : council ? COUNCIL_TABS : OTHER_TABS;
  const tab = asked && Object.hasOwn(tabs, asked) ? asked : scores && !running ? 'issues' : 'seats';
  const notes =
    (decided && view ? [...view.losses, ...view.notes] : council?.degrades.map((note) => noteView(note, name))) ?? [];
  const rows = seatRows(run, name);
  useShownIssue(item, view);
  return (
    <>
      <header class="heading">
        <div>
          <p class="meta">
            <b class="subject">{run.title}</b>
            {[`${KINDS[live.type]} ${id}`, live.tag, formatWhen(live.createdAt)].filter(Boolean).join(' · ')}
          </p>
          <Headline live={live} status={run.status} view={decided ? view : undefined} name={name} />
        </div>
        <div class="buttons">
          {council && (
            <label class="button">
              <input type="checkbox" checked={blind} onChange={toggle} /> Blind
            </label>
          )}
          {running ? <AbortButton runId={id} /> : scores && <FoldButton runId={id} />}
        </div>
      </header>
      <Progress live={live} status={run.status} legs={run.legs} />
      {council?.scripted && <p class="callout busy">{SCRIPTED_WARNING}</p>}
      <Losses losses={notes.filter((note) => note.kind === 'degrade')} />
      <Alert text={error} />
      <nav class="tabs sections" aria-label="Parts of the run">
        {Object.entries(tabs).map(([key, title]) => (
          <a href={`#/runs/${id}/${key}`} aria-current={key === tab && 'page'}>
            {title}
          </a>
        ))}
      </nav>
      {tab === 'seats' && (
        <>
          <Seats runId={id} rows={rows} blind={blind} name={name} />
          {decided && view && <Timeline view={view} />}
          <Notes notes={notes.filter((note) => note.kind !== 'degrade')} />
        </>
      )}
      {tab === 'issues' && view?.answer && <AnswerTab view={view} answer={view.answer} />}
      {tab === 'issues' && view && !view.answer && (
        <IssuesTab runId={id} view={view} decidable={decided} onDecided={reload} />
      )}
      {tab === 'votes' && view && <VotesTab runId={id} view={view} />}
      {(tab === 'issues' || tab === 'votes') && !scores && (
        <Empty title={running ? 'Not tallied yet' : 'This run ended before its tally'}>
          Issues and votes appear once the seats have judged each other's reviews.
        </Empty>
      )}
      {tab === 'replies' && <Replies runId={id} rows={rows} legId={item} name={name} />}
      {tab === 'charts' && <Charts runId={id} running={running} name={name} />}
    </>
  );
}

export function RunView(route: Route): VNode {
  const [reloads, setReloads] = useState(0);
  const [ended, setEnded] = useState(false);
  const { data: run, error } = useLoaded<WorkspaceRun>(
    `runs/${route.id}`,
    ended ? ENDED_POLL_MS : LIVE_POLL_MS,
    reloads,
  );
  const status = run?.status;
  useEffect(() => setEnded(status !== undefined && status !== 'running'), [status]);
  useTitle(status ? `${route.id}, ${status}` : route.id);
  return (
    <>
      <Alert text={error} />
      {run && <Run {...route} run={run} reload={() => setReloads((count) => count + 1)} />}
    </>
  );
}
