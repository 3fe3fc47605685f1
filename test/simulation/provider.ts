// The models of the simulation. They keep their own account of what they served, which the checks hold the run to.
import type { CallControls, CallOutcome, CallRequest } from '../../src/domain/leg/call.ts';
import { NO_TOKENS } from '../../src/domain/usage.ts';
import { ballotOf, FINDING, fenced, judgement, review } from '../support/replies.ts';
import type { SimulatedTime } from './clock.ts';
import { proverReply } from './proofs.ts';
import { chance, fateOfLeg, HANGS, pick, type Scenario } from './scenario.ts';
import { SimulatedServer } from './server.ts';

export interface Served {
  legId: string;
  /** What the provider would bill. */
  usd: number;
  /** Whether a living process was told that figure. */
  told: boolean;
  /** A whole answer reached a process that lived to write again, and had not given the leg up. */
  finished: boolean;
}

function replyTo(scenario: Scenario, { role, legId, messages }: CallRequest, seat: string | undefined) {
  if (role === 'prover') return proverReply(scenario, legId);
  const { replySeed } = scenario;
  // A seat says the same on any try, so that a run which retries can be compared with one that does not.
  const [, part = '', name] = /^r-(part\d+-)?(.*)/.exec(legId);
  const speaker = name.startsWith('ch') ? legId : `${part}${seat}`;
  const prompt = messages.map((message) => message.text).join('\n');
  const choose = <Value>(values: Value[], ...words: string[]) => pick(values, replySeed, speaker, ...words);
  const ids = [...new Set(prompt.match(/\b[A-E]\d\b/g))];
  const kind = /^[a-z]+/.exec(name)?.[0];
  if (kind === 'ch' && prompt.includes('ANSWER: Split'))
    return `An answer.${choose(['\nANSWER: Converged', '\nANSWER: Split', '\nVERDICT: Ship it'])}`;
  if (kind === 'ch') return `A synthesis.${choose(['\nVERDICT: Ship it', '\nVERDICT: Fix these first', ''])}`;
  // Such a judge is asked again, and may leave the votes out again.
  if ((kind === 'q' || name.startsWith('s2')) && choose([true, false, false, false], 'omits'))
    return fenced({ ranking: ballotOf(prompt).labels, adjudications: [] });
  if (kind === 'q' || name.startsWith('s2'))
    return judgement(prompt, (id) => choose(['agree', 'agree', 'dispute', 'neutral'], id));
  if (prompt.includes('"revotes"'))
    return fenced({ revotes: ids.map((id) => ({ id, verdict: choose(['agree', 'dispute'], id, 'again') })) });
  if (prompt.includes('"responses"')) {
    const action = (id: string) => choose(['defend', 'amend', 'withdraw'], id, 'defence');
    return fenced({ responses: ids.map((id) => ({ id, action: action(id), argument: 'It stands.', claim: 'Less.' })) });
  }
  const findings = [1, 2].slice(0, choose([0, 1, 2, 2]));
  const severity = choose(['blocker', 'major', 'minor'], 'severity');
  return review(
    findings.map((id) => ({ ...FINDING, id, severity, claim: `${FINDING.claim} ${seat}` })),
    `Written by ${legId}.`,
  );
}

const rejection = (failure: CallOutcome['failure']['class']) => ({
  failure: { class: failure, message: `scripted ${failure}` },
  billable: false,
});

export class SimulatedProvider {
  readonly served: Served[] = [];
  /** Set while the run itself is being stopped. */
  stopping = false;
  server: SimulatedServer;
  /** How many calls of each leg have got past the server to the model. */
  readonly #reached = new Map<string, number>();
  readonly #seatOfLeg: Map<string, string>;
  readonly #scenario: Scenario;
  readonly #time: SimulatedTime;

  constructor(scenario: Scenario, time: SimulatedTime, seatOfLeg = new Map<string, string>()) {
    this.#seatOfLeg = seatOfLeg;
    this.#scenario = scenario;
    this.#time = time;
  }

  /** A new process meets the server's trouble afresh. */
  restart() {
    this.stopping = false;
    this.server = new SimulatedServer(this.#scenario.trouble, this.#time);
  }

  /** `onAnswer` is given each whole answer that arrives in time. */
  call(request: CallRequest, { signal, onOutput }: CallControls, onAnswer: (call: Served) => void) {
    const [scenario, time] = [this.#scenario, this.#time];
    const { legId, route, maxOutputTokens, messages } = request;
    const fate = fateOfLeg(scenario, legId);
    const refusal = this.server.refusal();
    const earlier = this.#reached.get(legId) ?? 0;
    if (!refusal) this.#reached.set(legId, earlier + 1);
    // Often the whole cap, since that is what tests a ceiling.
    const output = Math.ceil(maxOutputTokens * pick([0.05, 0.3, 1, 1], scenario.replySeed, legId, 'length'));
    const tokens = { ...NO_TOKENS, input: Math.ceil(Buffer.byteLength(messages[0].text) / 3), output };
    const usd = route.price ? tokens.input * route.price.input + output * route.price.output : 0;
    const call = { legId, usd, told: false, finished: false };
    this.served.push(call);

    return new Promise<CallOutcome>((resolve, reject) => {
      let timer: unknown;
      let leave = () => {};
      const end = (outcome: Partial<CallOutcome>) => {
        leave();
        const nothing = { parts: [], failure: null, truncated: false, billable: true, tokens: null, notices: [] };
        resolve({ ...nothing, reportedCost: null, ttftMs: null, ...outcome });
      };
      const tell = (outcome: Partial<CallOutcome>) => {
        call.told = true;
        end({ tokens, ...outcome });
      };
      const answer = (text: string) => {
        if (!signal.aborted) {
          onOutput({ kind: 'text', text });
          onAnswer(call);
        }
        tell({ parts: [{ type: 'text', text }] });
      };
      const limited = fate === 'limited' && route.model !== 'lab/spare';
      const passing = fate === 'flaky' && earlier < scenario.retries;
      if (refusal || limited || passing || fate === 'auth') call.usd = 0;
      const talk = (times: number) => {
        if (times === 0)
          return answer(
            fate === 'sloppy'
              ? `Prose alone. Written by ${legId}.`
              : replyTo(scenario, request, this.#seatOfLeg.get(legId)),
          );
        onOutput({ kind: 'reasoning', text: 'and ' });
        timer = time.outside(() => talk(times - 1), 90_000);
      };
      const respond = () => {
        if (limited) return end(rejection('rate-limit'));
        if (fate === 'auth') return end(rejection('auth'));
        // Two kinds of refusal in a row, with nothing served between them, rightly cost a retry each.
        if (passing) return end(rejection(scenario.trouble ? 'server' : 'overload'));
        if (fate === 'dropped') return end({ failure: { class: 'connection', message: 'dropped' } });
        if (fate === 'no-text') return tell({ failure: { class: 'no-text', message: 'reasoning alone' } });
        if (fate === 'worker-dies') {
          leave();
          return reject(new Error('the thread died'));
        }
        if (HANGS.includes(fate)) return;
        // On a serial server, two long answers take more than the timeout of the leg behind them.
        const isLong = scenario.trouble?.kind === 'serial' || chance(scenario.replySeed, legId, 'long') < 0.05;
        talk(fate === 'endless' ? Infinity : isLong ? pick([0, 2, 6], scenario.replySeed, legId, 'talk') : 0);
      };
      const delayMs = Math.floor(chance(scenario.orderSeed, legId, earlier) * 8) * 1000;
      const start = () => {
        timer = time.outside(respond, delayMs);
      };
      if (refusal) timer = time.outside(() => end({ failure: refusal, billable: false }), 1 + delayMs / 100);
      // A limit on one model takes no place at the server.
      else if (limited) start();
      else leave = this.server.take(start);
      signal.addEventListener('abort', () => {
        time.clearTimeout(timer);
        leave();
        if (fate === 'deaf' && !refusal) return;
        if (fate === 'late' && !refusal && !this.stopping)
          time.outside(() => answer(replyTo(scenario, request, this.#seatOfLeg.get(legId))), 1000);
        else time.outside(() => end({ failure: { class: 'cut', message: 'cut' }, billable: call.usd > 0 }), 1);
      });
    });
  }
}
