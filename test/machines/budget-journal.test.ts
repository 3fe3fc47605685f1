import { describe, expect, it } from 'vitest';
import { Budget } from '../../src/actors/budget.ts';
import { Journal } from '../../src/actors/journal.ts';
import { legPlan } from '../support/plans.ts';

describe('the budget', () => {
  /** A dollar buys 1,024 tokens, which is exact in floating point. */
  const claim = (legId: string, changes = {}) => ({
    ...{ legId, promptUsd: 0, usdPerOutputToken: 1 / 1024, wantedTokens: 8192, share: 1 },
    ...changes,
  });

  it('keeps a call to its share, and reserves its prompt too', async () => {
    const budget = new Budget(12, 0);
    expect(await budget.reserve(claim('a', { share: 0.5, promptUsd: 1 }))).toBe(5120);
    expect(budget.reservedFor('a')).toBe(6);
  });

  it('has a call wait for an open reservation, and gives nothing to a leg that has left', async () => {
    const budget = new Budget(10, 0);
    await budget.reserve(claim('a'));
    void budget.reserve(claim('left'));
    const waiting = budget.reserve(claim('b'));
    budget.settle('left', 0);
    budget.settle('a', 1);
    expect([budget.reservedFor('left'), budget.reservedFor('b')]).toEqual([0, 8]);
    expect(await waiting).toBe(8192);
  });
});

describe('the journal', () => {
  const legId = 'w-1';
  const reserved = { kind: 'reserved', legId, charge: 1, record: {} };
  const result = (changes: object) => ({ kind: 'result', legId, result: { status: 'error', calls: [], ...changes } });
  const wave = (phase: number) => ({ kind: 'wave', waveId: `w${phase}`, phase });
  const stands = (entries: object[], callAgain = false) =>
    new Journal(entries as any).standingResult(legPlan({ replay: { phase: 1, callAgain } })) !== undefined;

  it('lets a failure stand unless the run stopped it or it is a last try, and always once a later phase began', () => {
    const [failed, aborted] = [result({}), result({ stoppedBy: 'abort' })];
    expect(stands([wave(1), failed])).toBe(true);
    expect(stands([wave(1), aborted])).toBe(false);
    expect(stands([wave(1), failed], true)).toBe(false);
    expect(stands([wave(1), aborted, wave(2)], true)).toBe(true);
  });

  it('forgets a failure once its leg is called again, so that an answer after it is not lost', () => {
    expect(stands([wave(1), result({}), reserved])).toBe(false);
  });

  it('knows a call as in flight until it settles, and then whether its answer was cut', () => {
    const journal = new Journal([reserved] as any);
    expect(journal.unsettled).toEqual([reserved]);
    journal.add({ ...reserved, kind: 'settled', truncated: true } as any);
    expect([journal.unsettled, journal.leg(legId).truncated]).toEqual([[], true]);
  });
});
