// What stands in front of the simulated models: a limit on calls at once or on their rate, one queue, or an outage.
import type { Failure } from '../../src/domain/leg/call.ts';
import type { SimulatedTime } from './clock.ts';
import type { Scenario } from './scenario.ts';

export class SimulatedServer {
  /** The most calls that it has had at once. */
  peak = 0;
  readonly #trouble: Scenario['trouble'];
  readonly #time: SimulatedTime;
  readonly #startMs: number;
  /** Each open call, by the function that starts its work. On a serial server only the first has started. */
  #open: (() => void)[] = [];
  #window = { endMs: 0, calls: 0 };

  constructor(trouble: Scenario['trouble'], time: SimulatedTime) {
    this.#trouble = trouble;
    this.#time = time;
    this.#startMs = time.nowMs;
  }

  /** Why a call that arrives now is turned down, if it is. */
  refusal(): Failure | undefined {
    const [trouble, { nowMs }] = [this.#trouble, this.#time];
    const limited = (retryAfterMs?: number): Failure => ({ class: 'rate-limit', message: 'too many', retryAfterMs });
    if (trouble?.kind === 'concurrency' && this.#open.length >= trouble.calls) return limited(trouble.retryAfterMs);
    if (trouble?.kind === 'rate' && nowMs < this.#window.endMs && this.#window.calls >= trouble.calls)
      return limited(this.#window.endMs - nowMs);
    if (trouble?.kind !== 'outage') return undefined;
    const leftMs = this.#startMs + trouble.startMs + trouble.lengthMs - nowMs;
    if (leftMs <= 0 || leftMs > trouble.lengthMs) return undefined;
    return trouble.saysHowLong
      ? { class: 'overload', message: 'down for now', retryAfterMs: leftMs }
      : { class: 'connection', message: 'refused the connection' };
  }

  /** Runs `start` when the call has its turn. Gives the function that ends the call. */
  take(start: () => void): () => void {
    const [trouble, { nowMs }] = [this.#trouble, this.#time];
    if (trouble?.kind === 'rate' && nowMs >= this.#window.endMs)
      this.#window = { endMs: nowMs + trouble.windowMs, calls: 0 };
    this.#window.calls += 1;
    this.peak = Math.max(this.peak, this.#open.push(start));
    const isSerial = trouble?.kind === 'serial';
    if (!isSerial || this.#open.length === 1) start();
    return () => {
      const wasWorking = this.#open[0] === start;
      this.#open = this.#open.filter((call) => call !== start);
      if (isSerial && wasWorking) this.#open[0]?.();
    };
  }
}
