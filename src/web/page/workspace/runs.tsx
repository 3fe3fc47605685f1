import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { ListRow } from '../../../domain/documents/runs/list-row.ts';
import { headlineOf } from '../../../domain/scoring/headline.ts';
import { formatCost } from '../../../domain/text/format.ts';
import { plural } from '../../../domain/text/plain.ts';
import { Status } from '../../../features/report/components/marks.tsx';
import type { RunList } from '../../workspace-api.ts';
import { useLoaded } from '../api.ts';
import { Alert, Empty, useTitle } from '../frame.tsx';

export const KINDS: Record<ListRow['type'], string> = { 'council-run': 'Council', wave: 'Fanout', run: 'Session' };
const MAX_ROWS = 200;

export function formatWhen(time: string | null): string {
  return time ? new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : '';
}

function Row({ row }: { row: ListRow }): VNode {
  // A live council opens blind, which the list would otherwise spoil.
  const isBlind = row.type === 'council-run' && row.status === 'running';
  const who = isBlind ? plural(row.legCount ?? 0, 'seat') : (row.models?.join(', ') ?? row.model);
  return (
    <li>
      <a href={`#/runs/${row.id}`}>
        <span class="title">{row.title || row.id}</span>
        <span class="meta">
          {[`${KINDS[row.type]} ${row.id}`, row.tag, formatWhen(row.createdAt), who].filter(Boolean).join(' · ')}
        </span>
        <span class="verdict">
          <b>{headlineOf(row.overallVerdict, row.gateStatus)}</b>{' '}
          {row.gateStatus && <span class="meta">gate: {row.gateStatus}</span>}
        </span>
        <Status of={row.status} />
        <span class="figure">{formatCost(row.cost)}</span>
      </a>
    </li>
  );
}

/** Kept with the list's entry in the browser's history, so that Back and reload find it. */
function remember(place: { search?: string; scrollY?: number }): void {
  history.replaceState({ ...history.state, ...place }, '');
}

/** The browser cannot restore the place itself, since the rows arrive after it has tried. */
function useRememberedScroll(isListed: boolean): void {
  useLayoutEffect(() => {
    if (!isListed) return;
    if (history.state?.scrollY) scrollTo(0, history.state.scrollY);
    const onLeave = (): void => remember({ scrollY });
    addEventListener('click', onLeave);
    return () => removeEventListener('click', onLeave);
  }, [isListed]);
}

export function Runs(): VNode {
  const { data, error } = useLoaded<RunList>('runs', 2000);
  const [search, setSearch] = useState<string>(history.state?.search ?? '');
  useTitle('Runs');
  // The server also looks in each whole briefing, which names every file of a review.
  const inBriefings = useLoaded<RunList>(search && `runs?${new URLSearchParams({ search })}`).data?.runs;
  useRememberedScroll(Boolean(data && (!search || inBriefings)));
  const foundIds = new Set(inBriefings?.map(({ id }) => id));
  const isFound = (row: ListRow): boolean =>
    foundIds.has(row.id) ||
    [row.id, row.title, row.tag, row.status, row.overallVerdict, row.briefing, row.model, row.models]
      .join(' ')
      .toLowerCase()
      .includes(search.toLowerCase());
  const rows = data?.runs.filter(isFound) ?? [];
  return (
    <>
      <header class="heading">
        <div>
          <h1>Runs</h1>
          <p class="meta">{data?.project}</p>
        </div>
        <input
          type="search"
          aria-label="Search the runs"
          placeholder="Search"
          value={search}
          onInput={({ currentTarget: { value } }) => {
            setSearch(value);
            remember({ search: value, scrollY: 0 });
          }}
        />
      </header>
      <Alert text={error} />
      {data?.runs.length === 0 && (
        <Empty title="No runs in this project yet">
          Start one with <code>amicus review</code> or <code>amicus fanout</code>, and it appears here as it runs.
        </Empty>
      )}
      {rows.length === 0 && Boolean(data?.runs.length) && <Empty title="No run matches that" />}
      {rows.length > 0 && (
        <ul class="card runs">
          {rows.slice(0, MAX_ROWS).map((row) => (
            <Row key={row.id} row={row} />
          ))}
        </ul>
      )}
      {rows.length > MAX_ROWS && (
        <p class="empty">{plural(rows.length - MAX_ROWS, 'older run')} more. Search to find one.</p>
      )}
    </>
  );
}
