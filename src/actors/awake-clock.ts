import type { Clock } from './world.ts';

/** After a suspension, the threads get this long to read what arrived during it before a limit runs out. */
const CATCH_UP_MS = 2000;

interface Timer {
  handle?: unknown;
}

/**
 * Timers that count only the time in which the process ran. A heartbeat that comes late shows that it was stopped,
 * or that the machine slept, and every timer is then put off by as long.
 */
export class AwakeClock implements Clock {
  readonly #clock: Clock;
  readonly #nowMs: () => number;
  readonly #beatMs: number;
  #lastSeenMs: number;
  #suspendedMs = 0;
  #wokeAtMs = -Infinity;

  /** The heartbeat goes on until the timers of `clock` are cleared. */
  constructor(clock: Clock, nowMs: () => number, beatMs: number) {
    this.#clock = clock;
    this.#nowMs = nowMs;
    this.#beatMs = beatMs;
    this.#lastSeenMs = nowMs();
    this.#beat();
  }

  #beat(): void {
    this.awakeMs();
    this.#clock.setTimeout(() => this.#beat(), this.#beatMs);
  }

  awakeMs(): number {
    const nowMs = this.#nowMs();
    const gapMs = nowMs - this.#lastSeenMs;
    this.#lastSeenMs = nowMs;
    if (gapMs > 2 * this.#beatMs) {
      this.#suspendedMs += gapMs - this.#beatMs;
      this.#wokeAtMs = nowMs - this.#suspendedMs;
    }
    return nowMs - this.#suspendedMs;
  }

  setTimeout(callback: () => void, delayMs: number): Timer {
    const timer: Timer = {};
    const setAtMs = this.awakeMs();
    let suspendedMs = this.#suspendedMs;
    const fire = (): void => {
      const awakeMs = this.awakeMs();
      if (this.#suspendedMs === suspendedMs) {
        callback();
        return;
      }
      suspendedMs = this.#suspendedMs;
      const dueMs = Math.max(setAtMs + delayMs, this.#wokeAtMs + Math.min(delayMs, CATCH_UP_MS));
      timer.handle = this.#clock.setTimeout(fire, Math.max(0, dueMs - awakeMs));
    };
    timer.handle = this.#clock.setTimeout(fire, delayMs);
    return timer;
  }

  clearTimeout(timer: Timer): void {
    this.#clock.clearTimeout(timer.handle);
  }
}
