import { join } from 'node:path';
import type { Note } from '../../domain/documents/note.ts';
import type { Dismissal } from '../../domain/documents/scoring/issue-history.ts';
import { messageOf } from '../../domain/errors.ts';
import { fieldsOf, parseJson } from '../../domain/json.ts';
import { oneLine, plural } from '../../domain/text/plain.ts';
import { readTextIfPresent } from '../../store/files/read.ts';
import { reviewMemoryDir } from '../../store/paths.ts';
import { digestOf } from './digest.ts';

export const DISMISSALS_FILE = '.amicus/dismissed.jsonl';
/** With this line, git merges two branches' denials by keeping both. */
export const MERGE_RULE = { path: '.amicus/.gitattributes', line: 'dismissed.jsonl merge=union' };
const MAX_NAMED_LINES = 5;

type ReadFile = (path: string) => Promise<string | undefined>;

/** What this user did last about a denial. */
export type OwnDecision = { id: string; action: 'denied' | 'cleared' };

/** Of all that the line says, so that an edited line is no longer the user's own. */
export function idOf({ fingerprint, claims, path, code, repeated, files, reason }: Dismissal): string {
  return digestOf(fingerprint, claims, path, code, repeated, files, reason);
}

export function ownDecisionsPath(root: string): string {
  return join(reviewMemoryDir(), `${digestOf(root)}.denials.jsonl`);
}

function readOwnDecisions(root: string): Map<unknown, unknown> {
  const rows = (readTextIfPresent(ownDecisionsPath(root)) ?? '').split('\n').map((line) => fieldsOf(parseJson(line)));
  return new Map(rows.map(({ id, action }) => [id, action]));
}

function note(what: string, why: string, effect: string): Note {
  return { kind: 'info', channel: 'dismissals', what, why: oneLine(why), effect };
}

async function readDismissals(read: ReadFile, name: string): Promise<{ byId: Map<string, Dismissal>; problem?: Note }> {
  try {
    const text = await read(DISMISSALS_FILE);
    // Most repositories have no denials, and need not load the schema.
    const lines = text?.trim() ? (await import('./dismissal-lines.ts')).parseLines(text) : [];
    const byId = new Map(lines.flatMap(({ dismissal }) => (dismissal ? [[idOf(dismissal), dismissal] as const] : [])));
    const bad = lines.filter(({ dismissal }) => !dismissal).map(({ number }) => number);
    const why = `line ${bad.slice(0, MAX_NAMED_LINES).join(', ')} is not a denial as amicus decide writes it`;
    return {
      byId,
      problem:
        bad.length > 0
          ? note(`Skipped ${plural(bad.length, 'line')} of ${name}`, why, 'A skipped line dismisses nothing')
          : undefined,
    };
  } catch (error) {
    return { byId: new Map(), problem: note(`${name} cannot be read`, messageOf(error), 'It dismisses nothing') };
  }
}

interface DismissalSources {
  /** Reads the state that the change cannot have edited, which `trustedName` names. */
  readTrusted: ReadFile;
  trustedName: string;
  /** The user's working tree, if there is one. */
  local?: { root: string; read: ReadFile };
}

export async function loadDismissals({
  readTrusted,
  trustedName,
  local,
}: DismissalSources): Promise<{ dismissals: Dismissal[]; notes: Note[] }> {
  const [trusted, working] = await Promise.all([
    readDismissals(readTrusted, `${DISMISSALS_FILE}${trustedName && ` in ${trustedName}`}`),
    local && readDismissals(local.read, DISMISSALS_FILE),
  ]);
  const own = local ? readOwnDecisions(local.root) : new Map();
  const standing = [...trusted.byId].filter(([id]) => own.get(id) !== 'cleared' || working?.byId.has(id));
  const added = [...(working?.byId ?? [])].filter(([id]) => !trusted.byId.has(id));
  const mine = added.filter(([id]) => own.get(id) === 'denied');
  const notes = [
    trusted.problem,
    working?.problem?.why !== trusted.problem?.why && working?.problem,
    added.length > mine.length &&
      note(
        `Ignored ${plural(added.length - mine.length, 'denial')} in ${DISMISSALS_FILE}`,
        'a change cannot excuse itself',
        `A denial counts once it is in ${trustedName}, or when you make it yourself with amicus decide`,
      ),
  ];
  return {
    dismissals: [...standing, ...mine].map(([, dismissal]) => dismissal),
    notes: notes.filter((each) => typeof each === 'object'),
  };
}
