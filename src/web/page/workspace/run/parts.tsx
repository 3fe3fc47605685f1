import type { VNode } from 'preact';
import type { PartRecord } from '../../../../domain/documents/council/part.ts';
import { reasonLabel } from '../../../../domain/material/coverage.ts';
import { plural } from '../../../../domain/text/plain.ts';
import { Sign, type Tone } from '../../../../features/report/components/marks.tsx';

const TONES: Record<string, Tone> = { reviewed: 'good', unreviewed: 'warn', running: 'busy' };

/** The parts of a large change. Once the run has stopped, one that had not ended is shown as unfinished. */
export function Parts({ parts, isRunning }: { parts: PartRecord[]; isRunning: boolean }): VNode {
  return (
    <ol class="parts" aria-label="Parts of the change">
      {parts.map(({ number, files, status, reason }) => {
        const state = isRunning || status.endsWith('reviewed') ? status : 'unfinished';
        const tone = TONES[state] ?? 'quiet';
        return (
          <li key={number} class={`part ${tone}`}>
            <Sign tone={tone} /> <b>Part {number}</b>{' '}
            <span class="meta">
              {plural(files, 'file')}, {reason ? `${state}: ${reasonLabel(reason)}` : state}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
