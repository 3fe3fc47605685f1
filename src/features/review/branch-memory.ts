// A review's side of memory: which branch it belongs to, which files need no second look, and what is known of the rest.
import type { BenchSeat } from '../../domain/council/plan.ts';
import type { Note } from '../../domain/documents/note.ts';
import type { Dismissal } from '../../domain/documents/scoring/issue-history.ts';
import type { ReviewedFile, ReviewMemory } from '../../domain/documents/scoring/review-memory.ts';
import { sortedJson } from '../../domain/json.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { type CurrentFile, earlierReviewOf, type Recall, recall } from '../../domain/memory/recall.ts';
import type { AnyOptions, OptionName } from '../../domain/options/options.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { repositoryRootOf } from '../../store/paths.ts';
import { contentHashOf, digestOf } from '../memory/digest.ts';
import { loadDismissals } from '../memory/dismissals.ts';
import { loadMemory, localMemoryStore, type MemoryStore } from '../memory/memory-store.ts';
import type { LeftOutFile, ReviewFile, ShownFile } from './examine.ts';
import { Git } from './git.ts';
import { rulesByFile } from './guidance.ts';
import type { ReviewOptions } from './options.ts';
import type { Source } from './sources.ts';
import { filesOnDisk } from './trusted-files.ts';

/** These choose the files, limit the run or name it. Any other option may change what the seats find. */
const NOT_SETTINGS: readonly OptionName[] = [
  ...(['paths', 'staged', 'base', 'uncommitted', 'commit', 'range', 'diffFile', 'diff', 'exclude', 'fresh'] as const),
  ...(['maxBytes', 'maxCost', 'timeoutMinutes', 'deadlineMinutes', 'costGate', 'validateModel', 'failOn'] as const),
  ...(['project', 'outDir', 'runId', 'tag', 'councilName', 'onComplete', 'pack', 'gateway', 'fallback'] as const),
  ...(['pr', 'post'] as const),
  // The bench counts as the models that it resolves to.
  ...(['models', 'council', 'chair'] as const),
  ...(['prove', 'proofTimeoutSeconds'] as const),
];

function settingsOf(options: AnyOptions, bench: readonly BenchSeat[]): string {
  const set = Object.entries(options).filter(
    ([key, value]) => Object.hasOwn(OPTIONS, key) && !NOT_SETTINGS.includes(key as OptionName) && value !== false,
  );
  const seats = bench.map(({ seat, route }) => [route.model.replace(/^openrouter\//, ''), seat.role, seat.lens]);
  // A quick run gathers votes only on what could fail its gate.
  return digestOf(sortedJson(Object.fromEntries(set)), seats.sort(), options.quick ? options.failOn : null);
}

/** A commit that is not checked out belongs to the branch that points at it, and a diff to no branch. */
async function branchOf(root: string, { end, subject }: Source, { diffFile }: ReviewOptions): Promise<string> {
  if (end === undefined && subject === 'change') return `diff ${diffFile ?? '-'}`;
  const git = new Git(root);
  const checkedOut = (await git.line(['symbolic-ref', '--quiet', 'HEAD'])) ?? 'HEAD';
  if (typeof end !== 'object' || end.revision === (await git.line(['rev-parse', 'HEAD']))) return checkedOut;
  const format = ['for-each-ref', '--count=1', '--format=%(refname)', `--points-at=${end.revision}`, 'refs/heads'];
  return (await git.line(format)) || end.revision;
}

interface Request {
  source: Source;
  project: string;
  /** The user's, with the pack's and the team's. */
  options: ReviewOptions;
  instructions: Record<string, string>;
  isExcluded(path: string): boolean;
  /** The change was fetched, so the disk holds nothing of it. */
  isFetched: boolean;
  store: MemoryStore | undefined;
  dismissals: readonly Dismissal[] | undefined;
  /** Asked only when there is a file to review. */
  bench(): Promise<readonly BenchSeat[]>;
}

export class BranchMemory {
  readonly notes: Note[] = [];
  /** The files that this bench has reviewed as they are now. */
  readonly unchanged: (ShownFile & CurrentFile)[] = [];
  readonly #request: Request;
  readonly #root: string;
  readonly #versions = new Map<string, ReviewedFile>();
  #loading: Promise<Note[]> | undefined;
  #key: string | undefined;
  #memory: ReviewMemory | undefined;
  #dismissals: Dismissal[] = [];

  constructor(request: Request) {
    this.#request = request;
    this.#root = repositoryRootOf(request.project);
  }

  #load(): Promise<Note[]> {
    const load = async (): Promise<Note[]> => {
      const { source, options, isFetched, store } = this.#request;
      if (!store && !isFetched) this.#key = digestOf(this.#root, await branchOf(this.#root, source, options));
      const { memory, notes } = await loadMemory(this.#key ? localMemoryStore(this.#key) : store);
      this.#memory = memory;
      return notes;
    };
    this.#loading ??= load();
    return this.#loading;
  }

  async hasIssueIn(path: string): Promise<boolean> {
    await this.#load();
    return this.#memory?.issues.some(({ issue }) => issue.anchor.path === path) ?? false;
  }

  /** Returns the hash of the settings. */
  async #open(): Promise<string> {
    const { source, options, bench } = this.#request;
    const root = this.#root;
    const settings = settingsOf(options, await bench());
    const [memoryNotes, denied] = await Promise.all([
      this.#load(),
      loadDismissals({ ...source, local: { root, read: filesOnDisk(root) } }),
    ]);
    this.#dismissals = [...denied.dismissals, ...(this.#request.dismissals ?? [])];
    this.notes.push(...memoryNotes, ...denied.notes);
    return settings;
  }

  /** Passes on the files that need a review, and keeps back those that have had it. */
  async *withoutUnchanged(files: AsyncIterable<ReviewFile>): AsyncGenerator<ReviewFile> {
    const rulesOf = rulesByFile(this.#request.source, this.#request);
    const reviewed: (ShownFile & CurrentFile)[] = [];
    let settings: string | undefined;
    for await (const file of files) {
      if (file.status === 'reviewed') {
        settings ??= await this.#open();
        const { path } = file;
        const version = { path, hash: contentHashOf(file.material), settings: digestOf(settings, await rulesOf(path)) };
        this.#versions.set(version.hash, version);
        const earlier = this.#request.options.fresh ? undefined : earlierReviewOf(version, this.#memory?.files);
        if (earlier) reviewed.push({ ...file, version: earlier });
        else yield file;
      } else yield file;
    }
    const isMet = (need: string): boolean =>
      this.#versions.has(need) || this.#dismissals.some(({ fingerprint }) => fingerprint === need);
    for (const file of reviewed) {
      if (file.version.needs?.every(isMet) ?? true) this.unchanged.push(file);
      else yield file;
    }
  }

  async #wholeTexts(files: readonly ShownFile[], secrets: readonly string[]): Promise<Map<string, string[]>> {
    const { source, isFetched } = this.#request;
    const readers = isFetched ? [] : [source.readProposed, filesOnDisk(this.#root)];
    const texts = new Map<string, string[]>();
    const paths = new Set(this.#memory?.issues.flatMap(({ issue }) => issue.anchor.path ?? []));
    for (const { path, material } of files) if (material.from && paths.has(material.from)) paths.add(path);
    for (const path of paths) {
      // A file that can no longer be read as text does not hold the code.
      const states = await Promise.all(readers.map((read) => read(path).catch(() => undefined)));
      texts.set(
        path,
        states.flatMap((text) => (text === undefined ? [] : maskSecrets(text, secrets, path))),
      );
    }
    return texts;
  }

  /** `sent` and `leftOut` are what became of the files that `withoutUnchanged` passed on. */
  async recall(
    sent: readonly ShownFile[],
    leftOut: readonly LeftOutFile[],
    secrets: readonly string[],
  ): Promise<Recall> {
    const { source, options, isFetched } = this.#request;
    const pathsWith = (status: string): Set<string> =>
      new Set(leftOut.flatMap((file) => (file.status === status ? file.path : [])));
    const excluded = pathsWith('excluded');
    // Paths, or a diff that was handed in, may be any part of the work.
    const isPartial = Boolean(options.paths?.length) || (source.end === undefined && !isFetched);
    const known = recall({
      memory: this.#memory,
      dismissals: this.#dismissals,
      sent: sent.flatMap(({ material }) => {
        const version = this.#versions.get(contentHashOf(material));
        return version ? { version, material } : [];
      }),
      unchanged: this.unchanged,
      unreviewed: pathsWith('unreviewed'),
      isSetAside: (path) => isPartial || excluded.has(path),
      wholeTexts: await this.#wholeTexts([...sent, ...this.unchanged], secrets),
    });
    return { ...known, key: this.#key };
  }
}
