import { maskSecrets } from '../../domain/mask-secrets.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { type MaterialFile, writeMaterialFile } from '../../domain/material/line-format.ts';
import type { CredentialContent } from './credential-content.ts';
import { type Omission, omissionOf } from './omissions.ts';

export interface ShownFile {
  path: string;
  text: string;
  bytes: number;
}

export interface Selection {
  shown: ShownFile[];
  omissions: Omission[];
}

const TEST_FILE = /(?:^|\/)(?:tests?|specs?|__tests__|fixtures|testdata)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_/;
const PROSE_OR_DATA = /\.(?:md|mdx|rst|txt|csv|tsv|jsonl?|snap|svg|po|log)$/i;

const RANKS = 4;

/** Under the cap, code is kept first, then tests, then prose and data, then what was deleted. */
function rankOf({ path, change }: MaterialFile): number {
  if (change === 'deleted') return 3;
  return PROSE_OR_DATA.test(path) ? 2 : Number(TEST_FILE.test(path));
}

function show(file: MaterialFile, secrets: readonly string[]): ShownFile {
  // Git cuts a hunk's heading short, and half a secret would not be recognised.
  const texts = file.lines.map(({ kind, text }) => (kind === 'gap' ? text.split(/[=:"'`]|\w{40}/, 1)[0] : text));
  const masked = maskSecrets(texts.join('\n'), secrets).split('\n');
  const lines = file.lines.map((line, index) => ({ ...line, text: masked[index] ?? '' }));
  const text = writeMaterialFile({ ...file, lines });
  return { path: file.path, text, bytes: new TextEncoder().encode(text).length + 1 };
}

class Shelf {
  readonly files: ShownFile[] = [];
  private room: number;

  constructor(maxBytes: number) {
    this.room = maxBytes;
  }

  /** False when the file does not fit. */
  put(file: ShownFile): boolean {
    if (file.bytes > this.room) return false;
    this.files.push(file);
    this.room -= file.bytes;
    return true;
  }
}

/** Decides which files the models see, whole and masked, within `maxBytes`. */
export function selectMaterial(
  files: Iterable<DiffFile>,
  maxBytes: number,
  credentials: CredentialContent,
  knownSecrets: readonly string[],
): Selection {
  const secrets = [...knownSecrets, ...credentials.secrets];
  const omissions = new Map<string, Omission>();
  const omit = (path: string, reason: Omission['reason']): void => void omissions.set(path, { path, reason });
  // A shelf for each rank, so that a huge diff is never held whole.
  const byRank = Array.from({ length: RANKS }, () => new Shelf(maxBytes));
  for (const file of files) {
    const omission = omissionOf(file);
    if (omission) omit(omission.path, omission.reason);
    else if (credentials.isCopiedIn(file)) omit(file.path, 'credentials');
    else if (!byRank[rankOf(file)]?.put(show(file, secrets))) omit(file.path, 'too-large');
  }
  const chosen = new Shelf(maxBytes);
  for (const file of byRank.flatMap((shelf) => shelf.files)) {
    if (!chosen.put(file)) omit(file.path, 'too-large');
  }
  return { shown: chosen.files, omissions: [...omissions.values()] };
}
