import type { Progress } from '../domain/documents/runs/metadata.ts';
import type { Usage } from '../domain/documents/spend/usage.ts';
import type { OutputDelta } from '../domain/leg/call.ts';
import type { LegState } from '../domain/leg/state.ts';
import { sumUsage } from '../domain/usage.ts';
import type { World } from './world.ts';

const INTERVAL_MS = 250;
/** With a thousand legs each is written less often, and the main thread stays free. */
const MOST_WRITES_AT_ONCE = 32;
const LATEST_TEXT_CHARS = 2000;

const LABELS: Record<string, string> = {
  opening: 'Starting',
  queued: 'Waiting for its turn at the provider',
  reserving: 'Waiting for room under the cost ceiling',
  'calling.listening': 'Waiting for the model',
  'calling.queued': 'Waiting for the server, which has another of our calls',
  'calling.cutting': 'Closing the connection',
  backoff: 'Waiting to try again',
  approving: 'Waiting for approval',
  tooling: 'Running a tool',
  idle: 'Waiting for the user',
  recording: 'Finished',
};

interface LegProgress {
  leg: LegState;
  state: string;
  /** Whether the call in hand has sent anything. */
  receiving: boolean;
  latestText: string;
  latestTool?: string;
  updatedAtMs: number;
}

function progressDocument(
  { leg, state, receiving, latestText, latestTool, updatedAtMs }: LegProgress,
  earlier: Usage | undefined,
): Progress {
  const usages = [earlier ?? [], leg.calls.map((call) => call.usage)].flat();
  const { tokens, cost } = sumUsage(usages);
  const answered = leg.calls.filter((call) => call.status === 'complete').length;
  const working =
    receiving || answered > 0 ? 'receiving' : state.startsWith('calling') ? 'prompt_sent' : 'initializing';
  const failed = (state === 'recording' ? leg.calls.slice(0, -1) : leg.calls).filter(
    (call) => call.status !== 'complete',
  );
  const folding = leg.fold === 'asked' ? 'folding' : undefined;
  return {
    schemaVersion: 1,
    type: 'progress',
    stage: state === 'recording' ? 'complete' : working,
    stageLabel: receiving ? 'Receiving the answer' : (LABELS[state] ?? state),
    updatedAt: new Date(updatedAtMs).toISOString(),
    latestText,
    latestTool,
    messagesReceived: answered + (receiving ? 1 : 0),
    retries: Math.max(0, failed.length - leg.excusedCalls),
    phase: state === 'idle' || state === 'approving' ? state : folding,
    queued: state.endsWith('queued') || undefined,
    usage:
      usages.length > 0 ? { tokens, cost, costReported: cost.source === 'reported' ? cost.amount : null } : undefined,
  };
}

/** Streaming is not a transition, so it goes to each leg's progress.json, throttled. */
export class ProgressWriter {
  readonly #world: World;
  readonly #legs = new Map<string, LegProgress>();
  readonly #stale = new Set<string>();
  readonly #earlier: Usage | undefined;
  #timer: unknown;

  /** `earlier` is what a resumed session had used before. */
  constructor(world: World, earlier?: Usage) {
    this.#earlier = earlier;
    this.#world = world;
  }

  entered(leg: LegState, state: string): void {
    if (!(state in LABELS) || leg.replayed) return;
    const { legId } = leg.plan;
    const { latestText = '', latestTool } = state === 'calling.listening' ? {} : (this.#legs.get(legId) ?? {});
    this.#legs.set(legId, { leg, state, receiving: false, latestText, latestTool, updatedAtMs: this.#world.nowMs() });
    this.#markStale(legId);
  }

  output(legId: string, { kind, text }: OutputDelta): void {
    const progress = this.#legs.get(legId);
    if (!progress) return;
    Object.assign(progress, { receiving: true, updatedAtMs: this.#world.nowMs() });
    if (kind === 'tool') progress.latestTool = text;
    if (kind === 'text') progress.latestText = (progress.latestText + text).slice(-LATEST_TEXT_CHARS);
    this.#markStale(legId);
  }

  finish(legId: string): void {
    this.#write(legId);
    this.#legs.delete(legId);
  }

  #markStale(legId: string): void {
    this.#stale.add(legId);
    this.#timer ??= this.#world.clock.setTimeout(() => this.#writeSome(), INTERVAL_MS);
  }

  #writeSome(): void {
    this.#timer = undefined;
    const waiting = [...this.#stale];
    for (const legId of waiting.slice(0, MOST_WRITES_AT_ONCE)) this.#write(legId);
    const next = waiting[MOST_WRITES_AT_ONCE];
    if (next) this.#markStale(next);
  }

  #write(legId: string): void {
    this.#stale.delete(legId);
    const progress = this.#legs.get(legId);
    try {
      if (progress) this.#world.store.writeProgress(legId, progressDocument(progress, this.#earlier));
    } catch {
      // Progress is a hint; the writes that matter report a failing disk.
    }
  }
}
