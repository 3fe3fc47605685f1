import { fromPromise } from 'xstate';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { messageOf } from '../../domain/errors.ts';
import { closedLegMetadata, openWaveMetadata } from '../../domain/leg/records.ts';
import { sumUsage } from '../../domain/usage.ts';
import { runDocument, waveDocument } from '../../domain/wave/document.ts';
import type { WavePlan, WaveResult } from '../../domain/wave/plan.ts';
import { waveMachine } from '../../machines/wave.ts';
import type { RunContext } from '../run-context.ts';
import { wireLeg } from './leg.ts';

export interface WaveHooks {
  /** The wave is on record, and its legs are about to start. */
  onOpened?(plan: WavePlan, replayed: boolean): void;
  /** Gives the document as it is to be written. */
  finish?(document: WaveDocument): WaveDocument;
}

/** The wave machine, with its effects and those of its legs. */
export function wireWave(run: RunContext, hooks: WaveHooks): typeof waveMachine {
  const { world, scope, journal } = run;
  /** When each wave that is not a replay opened. */
  const openedAt = new Map<string, string>();

  async function openWave(plan: WavePlan): Promise<void> {
    const { waveId, replay } = plan;
    const earlierDeath = journal.standingDeath(plan);
    if (earlierDeath) throw new Error(earlierDeath);
    if (plan.legs.every((leg) => journal.standingResult(leg))) return hooks.onOpened?.(plan, true);
    run.throwIfFaulty();
    try {
      world.store.openWave(openWaveMetadata(plan, scope, world.owner, run.now()), scope.briefing);
    } catch (error) {
      const deadReason = `The wave's directory could not be made: ${messageOf(error)}`;
      run.record({ kind: 'wave', waveId, phase: replay.phase, part: replay.part, deadReason });
      throw new Error(deadReason);
    }
    openedAt.set(waveId, run.now());
    run.record({ kind: 'wave', waveId, phase: replay.phase, part: replay.part });
    hooks.onOpened?.(plan, false);
  }

  async function recordWave(plan: WavePlan, { waveId, legs: results }: WaveResult): Promise<void> {
    if (!openedAt.has(waveId) && world.store.isWaveClosed(waveId)) return;
    const legs = plan.legs.flatMap((leg, index) => {
      const result = results[index];
      if (!result) return [];
      const metadata = closedLegMetadata(leg, scope, world.owner, result);
      return runDocument(metadata, world.store.sessionDir(leg.legId), result.text || null);
    });
    const createdAt = openedAt.get(waveId) ?? results[0]?.startedAt ?? run.now();
    const metadata = { ...openWaveMetadata(plan, scope, world.owner, createdAt), completedAt: run.now() };
    const plain = waveDocument(metadata, legs);
    const document = hooks.finish?.(plain) ?? plain;
    // A council waits for its rows once, at its end.
    if (!scope.isCouncil) await world.ledgers.drained();
    run.keepGoing(() =>
      world.store.closeWave(
        { ...metadata, status: document.status, usage: sumUsage(results.map(({ usage }) => usage)) },
        document,
      ),
    );
  }

  return waveMachine.provide({
    actors: {
      leg: wireLeg(run),
      openWave: fromPromise(({ input }) => openWave(input)),
      recordWave: fromPromise(({ input }) => recordWave(input.plan, input.result)),
    },
  });
}
