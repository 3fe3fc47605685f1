// Where a branch's memory is kept. By default that is among the user's own files, where no commit can write.
import { join } from 'node:path';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import type { Note } from '../../domain/documents/note.ts';
import type { ReviewMemory } from '../../domain/documents/scoring/review-memory.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { messageOf } from '../../domain/errors.ts';
import { fieldsOf, parseJson } from '../../domain/json.ts';
import { withLateProofs } from '../../domain/memory/late-proofs.ts';
import { nextMemory } from '../../domain/memory/next-memory.ts';
import { readTextIfPresent } from '../../store/files/read.ts';
import { makePrivateDir, writeAtomic } from '../../store/files/write.ts';
import { reviewMemoryDir } from '../../store/paths.ts';

export interface MemoryStore {
  /** The value that was last saved, if any. It must come from a place that the change under review cannot write. */
  load(): unknown | Promise<unknown>;
  /** Called once a review has its verdict. */
  save(memory: ReviewMemory): void | Promise<void>;
}

/** A damaged memory is named and set aside, so the review starts from nothing. */
export async function loadMemory(
  store: Pick<MemoryStore, 'load'> | undefined,
): Promise<{ memory?: ReviewMemory; notes: Note[] }> {
  const stored = await store?.load();
  if (stored === undefined || stored === null) return { notes: [] };
  const { reviewMemorySchema } = await import('../../domain/documents/scoring/review-memory.ts');
  const { data: memory } = reviewMemorySchema.safeParse(stored);
  const note: Note = {
    kind: 'info',
    channel: 'memory',
    what: "The memory of this branch's last review cannot be used",
    why: 'it is damaged, or from another version of amicus',
    effect: 'Every file is reviewed, and every issue is new',
  };
  return { memory, notes: memory ? [] : [note] };
}

/** Saves what the next review may rely on. The verdict stands even if that fails. */
export async function rememberReview(
  { recall, createdAt }: CouncilPlan,
  verdict: Verdict,
  { store, onNotice }: { store?: MemoryStore; onNotice?(text: string): void },
): Promise<void> {
  if (!recall) return;
  try {
    await (recall.key ? localMemoryStore(recall.key) : store)?.save(nextMemory(verdict, recall, createdAt));
  } catch (error) {
    onNotice?.(`The next review will not remember this one: ${messageOf(error)}`);
  }
}

/** `key` is a hash of the repository and the branch. */
export function localMemoryStore(key: string): MemoryStore {
  const path = join(reviewMemoryDir(), `${key.replace(/\W/g, '')}.json`);
  const load = (): unknown => {
    const text = readTextIfPresent(path);
    return text === undefined ? undefined : (parseJson(text) ?? text);
  };
  return {
    load,
    async save(memory) {
      // An old run that is resumed or proved must not replace what a later review found.
      const { createdAt } = fieldsOf(load());
      const isOld =
        typeof createdAt === 'string' && createdAt > memory.createdAt && createdAt <= new Date().toISOString();
      const latest = isOld ? (await loadMemory({ load })).memory : undefined;
      if (isOld && !latest) return;
      makePrivateDir(reviewMemoryDir());
      writeAtomic(path, JSON.stringify(latest ? withLateProofs(latest, memory) : memory));
    },
  };
}
