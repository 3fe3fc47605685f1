import { availableParallelism } from 'node:os';
import { AmicusError } from '../../domain/errors.ts';
import { ownEntry } from '../../domain/json.ts';
import type { CallControls, CallOutcome, CallRequest } from '../../domain/leg/call.ts';
import { CUSTOM_PREFIX, type CustomModels } from '../../domain/leg/custom-model.ts';
import type { ToolCall, ToolResult } from '../../domain/leg/message.ts';
import type { OpenedToolbox, ToolboxSpec, ToolPreview } from '../../domain/leg/tools.ts';
import type { Credentials, Route } from '../../domain/route.ts';
import { maskKnownSecrets } from '../../domain/secrets/known-secrets.ts';
import { credentialsFor, withToken } from '../../store/config/credentials.ts';
import { issuedTokens } from '../../store/config/token-command.ts';
import { removeAbandonedCopies } from '../../store/copy/holders.ts';
import { log } from '../../store/log.ts';
import type { LegExecutor } from '../world.ts';
import { Lane, takeLane } from './lane.ts';

/** One thread serves this many streams before another is worth its start. */
const LEGS_PER_LANE = 128;
const MOST_LANES = 4;

interface Seated {
  lane: Lane;
  hasToolbox: boolean;
  /** The tool that was run last, which may still be ending its processes. */
  tool?: Promise<unknown>;
}

function withoutCredentials(error: unknown): CallOutcome {
  if (!(error instanceof AmicusError) || error.code !== 'MISSING_KEY') throw error;
  const failure = { class: 'auth', message: error.message, remedy: error.hint ?? undefined } as const;
  const nothing = { parts: [], tokens: null, reportedCost: null, ttftMs: null, notices: [] };
  return { ...nothing, failure, truncated: false, billable: false };
}

/** The worker threads of one run. The first starts at once, so that it is ready when the first leg is. */
export class Workers implements LegExecutor {
  readonly first = takeLane();
  readonly #loads = new Map<Lane, number>([[this.first, 0]]);
  readonly #legs = new Map<string, Seated>();
  readonly #credentials = new Map<string, Credentials>();
  readonly #lookUp: (route: Route) => Credentials;
  readonly #customModels: CustomModels | undefined;
  /** Every run clears the copies of the project that a killed run left. */
  readonly #sweep = removeAbandonedCopies();

  constructor(lookUp = credentialsFor, customModels?: CustomModels) {
    this.#customModels = customModels;
    this.#lookUp = lookUp;
  }

  #emptiestLane(): Lane {
    const [lane, load] = [...this.#loads].reduce((best, next) => (next[1] < best[1] ? next : best));
    const mayGrow = load >= LEGS_PER_LANE && this.#loads.size < Math.min(MOST_LANES, availableParallelism() - 1);
    return mayGrow ? new Lane() : lane;
  }

  #seat(legId: string): Seated {
    const known = this.#legs.get(legId);
    if (known) return known;
    const seated = { lane: this.#emptiestLane(), hasToolbox: false };
    this.#loads.set(seated.lane, (this.#loads.get(seated.lane) ?? 0) + 1);
    this.#legs.set(legId, seated);
    return seated;
  }

  #credentialsOf(route: Route): Credentials {
    const key = `${route.gateway} ${route.provider} ${route.baseURL}`;
    const credentials = this.#credentials.get(key) ?? this.#lookUp(route);
    this.#credentials.set(key, credentials);
    return credentials;
  }

  /** A token that the provider rejects may have expired, so its command is run once more. A rejection costs nothing. */
  async #send(request: CallRequest, controls: CallControls, batchMs: number): Promise<CallOutcome> {
    const { legId, route } = request;
    const custom = route.provider === CUSTOM_PREFIX && ownEntry(this.#customModels, route.wireModel);
    if (custom) return (await import('./custom-models.ts')).callCustomModel(custom, request, controls);
    const send = (credentials: Credentials): Promise<CallOutcome> =>
      this.#seat(legId).lane.stream('call', { request, credentials, batchMs }, controls);
    const stored = this.#credentialsOf(route);
    if (!stored.tokenCommand) return send(stored);
    const first = await withToken(route.provider, stored);
    const outcome = await send(first);
    const isRejected = outcome.failure?.class === 'auth' && !outcome.billable;
    return isRejected ? send(await withToken(route.provider, stored, first)) : outcome;
  }

  async call(request: CallRequest, controls: CallControls, batchMs: number): Promise<CallOutcome> {
    const { legId, route, maxOutputTokens } = request;
    log('info', `${legId}: calling ${route.model} (${route.gateway}), for up to ${maxOutputTokens} tokens`);
    const outcome = await this.#send(request, controls, batchMs).catch(withoutCredentials);
    log(
      'info',
      `${legId}: ${outcome.failure ? `failed (${outcome.failure.class}): ${outcome.failure.message}` : 'answered'}`,
    );
    return outcome;
  }

  openToolbox(legId: string, spec: ToolboxSpec): Promise<OpenedToolbox> {
    return Object.assign(this.#seat(legId), { hasToolbox: true }).lane.run('openToolbox', { legId, spec });
  }

  previewTool(legId: string, call: ToolCall): Promise<ToolPreview> {
    return this.#seat(legId).lane.run('previewTool', { legId, call });
  }

  runTool(legId: string, call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const seated = this.#seat(legId);
    const result = seated.lane.stream('runTool', { legId, call }, { signal });
    seated.tool = result;
    // The thread masks the keys. Only this one knows the tokens that commands have printed.
    return result.then((done) => ({ ...done, output: maskKnownSecrets(done.output, issuedTokens()) }));
  }

  async release(legId: string): Promise<void> {
    const seated = this.#legs.get(legId);
    if (!seated) return;
    this.#legs.delete(legId);
    this.#loads.set(seated.lane, (this.#loads.get(seated.lane) ?? 1) - 1);
    await Promise.allSettled([seated.tool, seated.hasToolbox && seated.lane.run('closeToolbox', { legId })]);
  }

  async close(): Promise<void> {
    await Promise.all([this.#sweep, ...[...this.#loads.keys()].map((lane) => lane.close())]);
  }
}
