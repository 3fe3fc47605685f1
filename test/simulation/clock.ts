import { setImmediate as settled } from 'node:timers/promises';
import { START_MS } from '../support/plans.ts';

/** A limit that is off is a timer of some 24 days. A run that only such a timer could move is stuck. */
const NEVER_MS = 86_400_000;
/** How long a process that wakes takes to hear what arrived while it was suspended. */
const WAKING_MS = 50;

interface Timer {
  dueMs: number;
  isOutside: boolean;
  callback(): void;
}

/** XState's own SimulatedClock fires all due timers in one go, with no turn for the promises between them. */
export class SimulatedTime {
  nowMs = START_MS;
  #timers = new Set<Timer>();

  setTimeout(callback: () => void, delayMs: number, isOutside = false) {
    const timer = { dueMs: this.nowMs + delayMs, isOutside, callback };
    if (delayMs < NEVER_MS) this.#timers.add(timer);
    return timer;
  }

  /** For what happens outside the process, and so goes on while it is suspended. */
  outside(callback: () => void, delayMs: number) {
    return this.setTimeout(callback, delayMs, true);
  }

  clearTimeout(timer) {
    this.#timers.delete(timer);
  }

  /** As in Node, the process's overdue timers fire before it reads what has arrived. */
  suspend(lengthMs: number) {
    this.nowMs += lengthMs;
    for (const timer of this.#timers) if (timer.isOutside) timer.dueMs = Math.max(timer.dueMs, this.nowMs + WAKING_MS);
  }

  /** Fires timers in order until `isOver`, or until the run is stuck. Those still set then are dropped. */
  async runUntil(isOver: () => boolean) {
    const stuckAtMs = this.nowMs + NEVER_MS;
    for (await settled(); !isOver() && this.#timers.size > 0 && this.nowMs < stuckAtMs; await settled()) {
      let next: Timer;
      for (const timer of this.#timers) if (!next || timer.dueMs < next.dueMs) next = timer;
      this.#timers.delete(next);
      this.nowMs = Math.max(this.nowMs, next.dueMs);
      next.callback();
    }
    this.#timers.clear();
  }
}
