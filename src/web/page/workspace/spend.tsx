import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SpendBucket, SpendDocument } from '../../../domain/documents/spend/spend.ts';
import { formatCacheSaving, formatCost, formatCount, formatDollars } from '../../../domain/text/format.ts';
import { DAY_MS } from '../../../domain/units.ts';
import { totalTokens } from '../../../domain/usage.ts';
import { Scroller, Section } from '../../../features/report/components/marks.tsx';
import { Facts } from '../../../features/report/components/outcome.tsx';
import { Bar } from '../../../features/report/components/record.tsx';
import { bucketCost } from '../../../features/spend/totals.ts';
import { useLoaded } from '../api.ts';
import { Alert, Empty, useTitle } from '../frame.tsx';

const costOf = (bucket: SpendBucket): string => formatCost(bucketCost(bucket));

const MAX_PLOTTED_DAYS = 90;

function DayPlot({ spend }: { spend: SpendDocument }): VNode {
  const days = spend.windowDays ?? MAX_PLOTTED_DAYS;
  const buckets = new Map(spend.groups.map((group) => [group.key, group]));
  // The window starts part-way through a day, so it touches one more.
  const dates = Array.from({ length: days + 1 }, (_, day) =>
    new Date(Date.now() - (days - day) * DAY_MS).toISOString().slice(0, 10),
  );
  const dearest = Math.max(...dates.map((date) => buckets.get(date)?.amount ?? 0));
  return (
    <div class="card padded plot">
      <p class="meta">{formatDollars(dearest)}</p>
      <ol>
        {dates.map((date) => {
          const bucket = buckets.get(date);
          const label = `${date}: ${bucket ? costOf(bucket) : 'no calls'}`;
          return (
            <li key={date} title={label} aria-label={label}>
              {bucket && <span style={{ height: `${(100 * (bucket.amount ?? 0)) / dearest || 0}%` }} />}
            </li>
          );
        })}
      </ol>
      <p class="meta">
        <span>{dates[0]}</span> <span>{dates.at(-1)} (UTC)</span>
      </p>
    </div>
  );
}

function CostTable({ of, rows }: { of: 'Day' | 'Model'; rows: [name: string, bucket: SpendBucket][] }): VNode {
  const dearest = Math.max(...rows.map(([, bucket]) => bucket.amount ?? 0));
  return (
    <Scroller label={`Cost of each ${of.toLowerCase()}`}>
      <table class="costs">
        <thead>
          <tr>
            <th>{of}</th>
            <th class="figure">Cost</th>
            <td class="wide" />
            <th class="figure">Calls</th>
            <th class="figure">Tokens</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, bucket]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="figure">{costOf(bucket)}</td>
              <td>{Boolean(bucket.amount) && <Bar length={(bucket.amount ?? 0) / dearest} />}</td>
              <td class="figure">{bucket.runs}</td>
              <td class="figure">{formatCount(totalTokens(bucket.tokens))}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function Spend(): VNode {
  const [since, setSince] = useState('30d');
  const [scope, setScope] = useState('all');
  const { data, error } = useLoaded<SpendDocument>(
    `spend?${new URLSearchParams({ scope, ...(since && { since }) })}`,
    10_000,
  );
  useTitle('Spend');
  return (
    <>
      <header class="heading">
        <div>
          <h1>Spend</h1>
          <p class="meta">~ marks an estimate, ? an unknown cost.</p>
        </div>
        <div class="buttons">
          <select aria-label="Projects" value={scope} onChange={(event) => setScope(event.currentTarget.value)}>
            <option value="all">All projects</option>
            <option value="project">This project</option>
          </select>
          <select aria-label="Period" value={since} onChange={(event) => setSince(event.currentTarget.value)}>
            {[7, 30, 90].map((count) => (
              <option value={`${count}d`}>Last {count} days</option>
            ))}
            <option value="">All time</option>
          </select>
        </div>
      </header>
      <Alert text={error} />
      {data?.monthlyBudget && (
        <p class="meta">
          {formatDollars(data.monthlyBudget.left)} is left of the monthly budget of{' '}
          {formatDollars(data.monthlyBudget.limit)}.
        </p>
      )}
      {data?.total.runs === 0 && (
        <Empty title="Nothing spent in this period">Each call to a model is counted here.</Empty>
      )}
      {data && data.total.runs > 0 && (
        <>
          <Facts
            facts={[
              ['Total', costOf(data.total)],
              ['Calls', String(data.total.runs)],
              ['Tokens', formatCount(totalTokens(data.total.tokens))],
              ['Cache', formatCacheSaving(data.total.cacheSaved) ?? '—'],
              ['On failed calls', costOf(data.wasted)],
              ['Calls of unknown cost', String(data.total.unpricedRows)],
            ]}
          />
          <Section id="by-model" title="By model">
            <CostTable of="Model" rows={data.byModel.map((bucket) => [bucket.model, bucket])} />
          </Section>
          <Section
            id="by-day"
            title="By day"
            lead={since ? undefined : `The plot shows the last ${MAX_PLOTTED_DAYS} days, and the table every day.`}
          >
            <DayPlot spend={data} />
            <CostTable
              of="Day"
              rows={data.groups.toSorted((a, b) => b.key.localeCompare(a.key)).map((day) => [day.key, day])}
            />
          </Section>
        </>
      )}
    </>
  );
}
