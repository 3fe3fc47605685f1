import type { VNode } from 'preact';
import { formatCost, formatDuration, formatRank } from '../../../domain/text/format.ts';
import { type ReportView, STANDINGS_MEANING } from '../view/report.ts';
import { Scroller, Section, Status, toneOf } from './marks.tsx';
import { NoteList } from './outcome.tsx';
import { Prose } from './text.tsx';

interface Props {
  view: ReportView;
}

/** `start` and `length` are fractions of the track. */
export function Bar({ start = 0, length, tone = 'busy' }: { start?: number; length: number; tone?: string }): VNode {
  const percent = (fraction: number): string => `${(100 * Math.min(1, Math.max(0, fraction || 0))).toFixed(1)}%`;
  return (
    <span class="track">
      <span class={tone} style={{ marginLeft: percent(start), width: percent(length) }} />
    </span>
  );
}

export function Synthesis({ view }: Props): VNode | null {
  if (!view.synthesis) return null;
  return (
    <Section id="synthesis" title="The chair's synthesis" lead={view.chair && `Written by ${view.chair}.`}>
      <div class="card padded">
        <Prose text={view.synthesis} />
      </div>
    </Section>
  );
}

export function Standings({ view: { standings } }: Props): VNode | null {
  if (standings.length === 0) return null;
  const selfRanked = standings.some((row) => row.withSelf !== row.peersOnly);
  const worst = Math.max(...standings.map((row) => row.peersOnly ?? 0));
  return (
    <Section id="standings" title="Street-cred" lead={STANDINGS_MEANING}>
      <Scroller label="Standings">
        <table>
          <thead>
            <tr>
              <th>Seat</th>
              <th class="figure">Mean rank</th>
              {selfRanked && <th class="figure">With self</th>}
              <td class="wide" />
            </tr>
          </thead>
          <tbody>
            {standings.map(({ seat, peersOnly, withSelf }) => (
              <tr>
                <th scope="row">{seat}</th>
                <td class="figure">{formatRank(peersOnly)}</td>
                {selfRanked && <td class="figure">{formatRank(withSelf)}</td>}
                <td>{peersOnly !== null && <Bar length={(worst + 1 - peersOnly) / worst} />}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Section>
  );
}

export function Debate({ view: { debate } }: Props): VNode | null {
  if (debate.length === 0) return null;
  return (
    <Section id="debate" title="Debate">
      <ul class="card padded notes">
        {debate.map((line) => (
          <li>{line}</li>
        ))}
      </ul>
    </Section>
  );
}

export function Timeline({ view: { legs } }: Props): VNode | null {
  if (legs.length === 0) return null;
  const spanMs = legs.reduce((end, leg) => Math.max(end, leg.offsetMs + (leg.durationMs ?? 0)), 1);
  return (
    <Section id="timeline" title="Timeline" lead="Each call to a model. ~ marks an estimated cost, ? an unknown one.">
      <Scroller label="Legs">
        <table>
          <thead>
            <tr>
              <th>Seat</th>
              <th>Role</th>
              <th>Status</th>
              <td class="wide" />
              <th class="figure">Time</th>
              <th class="figure">Cost</th>
            </tr>
          </thead>
          <tbody>
            {legs.map(({ seat, role, status, conformance, offsetMs, durationMs, cost }) => (
              <tr>
                <th scope="row">{seat}</th>
                <td>{role}</td>
                <td>
                  <Status of={status} /> {conformance}
                </td>
                <td>
                  <Bar
                    start={offsetMs / spanMs}
                    length={(durationMs ?? 0) / spanMs}
                    tone={status === 'complete' ? 'busy' : toneOf(status)}
                  />
                </td>
                <td class="figure">{durationMs === null ? '—' : formatDuration(durationMs)}</td>
                <td class="figure">{formatCost(cost)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Section>
  );
}

export function Notes({ notes }: Pick<ReportView, 'notes'>): VNode | null {
  if (notes.length === 0) return null;
  return (
    <Section id="notes" title="Notes">
      <div class="card padded">
        <NoteList notes={notes} />
      </div>
    </Section>
  );
}
