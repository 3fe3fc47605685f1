// The provers and the sandbox of the simulation. A script's command names the way in which it behaves.
import assert from 'node:assert/strict';
import type { SandboxRequest, SandboxResult } from '../../src/domain/proof/sandbox.ts';
import { fenced } from '../support/replies.ts';
import type { SimulatedTime } from './clock.ts';
import { chance, pick, type Scenario } from './scenario.ts';

const STATUSES = {
  sound: 'reproduced',
  'wrong-fix': 'reproduced',
  passes: 'not-reproduced',
  'always-fails': 'inconclusive',
  searches: 'inconclusive',
  hangs: 'inconclusive',
  untestable: 'inconclusive',
};

export function proverReply({ replySeed }: Scenario, legId: string) {
  const kind = pick(Object.keys(STATUSES), replySeed, legId, 'script');
  if (kind === 'untestable') return fenced({ untestable: 'A matter of taste.' });
  return fenced({ files: [], command: `${kind} ${legId}`, fix: [{ path: 'a.js', old: 'x', new: 'y' }] });
}

function resultOf({ command, code, edits, insertions }: SandboxRequest): SandboxResult {
  const kind = command.split(' ')[0];
  if (kind === 'hangs') return { kind: 'timed-out', output: '' };
  const loads = !insertions.some(({ at }) => at === 'start');
  const [isFixed, isBase] = [edits.length > 0, 'revision' in code];
  const passes = { sound: isFixed && loads, 'wrong-fix': isBase && loads, passes: true, searches: isFixed }[kind];
  return { kind: 'exited', exitCode: passes ? 0 : 1, output: command };
}

export class SimulatedSandbox {
  /** Each command that a living process heard the end of. */
  readonly ended: string[] = [];
  readonly #scenario: Scenario;
  readonly #time: SimulatedTime;

  constructor(scenario: Scenario, time: SimulatedTime) {
    this.#scenario = scenario;
    this.#time = time;
  }

  run(request: SandboxRequest, signal: AbortSignal, isAlive: () => boolean) {
    const { replySeed, orderSeed, faultPercent } = this.#scenario;
    return new Promise<SandboxResult>((resolve, reject) => {
      const end = () => {
        if (!isAlive()) return;
        const breaks = request.edits.length > 0 && chance(replySeed, request.command, 'sandbox') * 100 < faultPercent;
        if (breaks) return reject(new Error('no room for a copy'));
        this.ended.push(request.command);
        resolve(resultOf(request));
      };
      const timer = this.#time.outside(end, 500 + Math.floor(chance(orderSeed, request.command) * 4) * 1000);
      signal.addEventListener('abort', () => {
        this.#time.clearTimeout(timer);
        reject(signal.reason);
      });
    });
  }
}

export function checkProofs({ disk, sandbox, crashes, run, plan }) {
  if (!plan.proof) return assert.deepEqual(sandbox.ended, []);
  const recorded = disk.journal.map((line) => JSON.parse(line)).filter(({ kind }) => kind === 'command');
  const keys = recorded.map(({ waveId, index }) => `${waveId} ${index}`);
  assert.equal(new Set(keys).size, keys.length, 'no command runs again once its result is in the journal');
  assert.ok(sandbox.ended.length - keys.length <= crashes, 'each command that ended is in the journal');
  if (run.status !== 'complete' && run.status !== 'partial') return;
  const { issues, gate } = disk.files['verdict.json'];
  const statuses = issues.map(({ proof }) => proof?.status);
  assert.ok(
    !statuses.slice(statuses.filter((s) => s === 'reproduced').length).includes('reproduced'),
    'proofs come first',
  );
  for (const { id, proof, recommended, severity } of issues.filter((issue) => issue.proof)) {
    if (proof.unfinished) assert.deepEqual([run.status, proof.status], ['partial', 'inconclusive']);
    else assert.equal(proof.status, STATUSES[proof.command?.split(' ')[0] ?? 'untestable']);
    if (proof.status === 'reproduced') assert.ok(recommended && (severity !== 'blocker' || gate.blocking.includes(id)));
  }
}
