import type { ComponentChildren, VNode } from 'preact';
import type { Severity } from '../../../domain/documents/scoring/finding.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet';

// Each tone has a sign of its own, so that nothing is told by colour alone.
const SIGNS: Record<Tone, string> = { good: '✓', bad: '✗', warn: '!', busy: '', quiet: '–' };

const TONES = new Map<string, Tone>(
  Object.entries({
    good: ['complete', 'pass', 'agree', 'raised', 'accepted', 'modified', 'verified', 'Ship it'],
    bad: ['error', 'crashed', 'timeout', 'fail', 'dispute', 'denied', 'not-found', 'dead', 'Fundamental rethink'],
    warn: ['partial', 'inconclusive', 'aborted', 'idle-timeout', 'stalled', 'Fix these first'],
    busy: ['running'],
  }).flatMap(([tone, words]) => words.map((word) => [word, tone as Tone])),
);

/** The tone of a status, a vote, a decision or a verdict. */
export function toneOf(word: string): Tone {
  return TONES.get(word) ?? 'quiet';
}

export function Sign({ tone }: { tone: Tone }): VNode {
  return (
    <span class={`sign ${tone}`} aria-hidden="true">
      {SIGNS[tone]}
    </span>
  );
}

export function Status({ of, children }: { of: string; children?: ComponentChildren }): VNode {
  const tone = toneOf(of);
  return (
    <span class={`status ${tone}`}>
      <Sign tone={tone} />
      {children ?? of}
    </span>
  );
}

export function SeverityTag({ severity }: { severity: Severity }): VNode {
  return <span class={`tag ${severity}`}>{severity}</span>;
}

interface SectionProps {
  id: string;
  title: string;
  count?: number;
  lead?: string;
  children: ComponentChildren;
}

export function Section({ id, title, count, lead, children }: SectionProps): VNode {
  return (
    <section id={id} class="section">
      <h2>
        {title} {count !== undefined && <span class="count">{count}</span>}
      </h2>
      {lead && <p class="lead">{lead}</p>}
      {children}
    </section>
  );
}

/** A frame that scrolls sideways on a narrow screen, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to take the focus
    <section class="card scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
