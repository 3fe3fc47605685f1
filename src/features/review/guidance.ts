// What the seats are told beside the code: the team's instructions for the changed paths, and the commit messages.
import type { Note } from '../../domain/documents/note.ts';
import { messageOf } from '../../domain/errors.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { globMatcher } from '../../domain/material/globs.ts';
import { quotePath } from '../../domain/material/line-format.ts';
import { shorten } from '../../domain/text/plain.ts';
import type { Source } from './sources.ts';
import { TEAM_CONFIG } from './team-config.ts';
import { directoriesAbove } from './trusted-files.ts';

const MAX_GUIDANCE_CHARS = 16_000;
const MAX_MESSAGE_CHARS = 4000;
/** With less room than this, the start of a file says too little to be worth sending. */
const MIN_USEFUL_CHARS = 200;

/** Each governs the directory that it lies in, and those below. The first two are written for reviewers. */
const REVIEW_FILES = ['REVIEW.md', '.cursor/BUGBOT.md'];
const AGENT_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md', '.cursorrules'];
const ROOT_FILES = ['.github/copilot-instructions.md'];

export interface Rule {
  /** The file that it is from, and the paths that it governs. */
  label: string;
  text: string;
}

export interface Guidance {
  rules: Rule[];
  description?: string;
  commitMessages: string;
}

interface Request {
  /** The files that the models see. */
  paths: readonly string[];
  instructions: Record<string, string>;
  isExcluded(path: string): boolean;
  secrets: readonly string[];
}

async function findRules(
  source: Source,
  { paths, instructions, isExcluded }: Omit<Request, 'secrets'>,
  lost: string[],
): Promise<Rule[]> {
  const rules = Object.entries(instructions)
    .filter(([glob]) => paths.some(globMatcher(glob)))
    .map(([glob, text]) => ({ label: `${TEAM_CONFIG}, for ${quotePath(glob)}`, text }));
  const directories = [...new Set(paths.flatMap(directoriesAbove))];
  const inEachDirectory = (names: string[]): { path: string; directory: string }[] =>
    directories.flatMap((directory) => names.map((name) => ({ path: directory + name, directory })));
  const candidates = [
    ...inEachDirectory(REVIEW_FILES),
    ...inEachDirectory(AGENT_FILES),
    ...ROOT_FILES.map((path) => ({ path, directory: '' })),
  ];
  // CLAUDE.md is often a copy of AGENTS.md, or a link to it.
  const seen = new Set<string>();
  for (const { path, directory } of candidates) {
    // A file that is reviewed whole is already in the briefing.
    if (isExcluded(path) || (source.subject === 'files' && paths.includes(path))) continue;
    const text = await source.readTrusted(path).catch((error) => void lost.push(`${path} (${messageOf(error)})`));
    if (!text?.trim() || seen.has(`${directory}\0${text}`)) continue;
    seen.add(`${directory}\0${text}`);
    rules.push({ label: `${quotePath(path)}${directory && `, for ${quotePath(directory)}`}`, text });
  }
  return rules;
}

/** Gives the rules that govern one file, and reads each file of rules once. */
export function rulesByFile(
  source: Source,
  request: Omit<Request, 'secrets' | 'paths'>,
): (path: string) => Promise<Rule[]> {
  const texts = new Map<string, Promise<string | undefined>>();
  const readTrusted = (path: string): Promise<string | undefined> => {
    const text = texts.get(path) ?? source.readTrusted(path);
    texts.set(path, text);
    return text;
  };
  return (path) => findRules({ ...source, readTrusted }, { ...request, paths: [path] }, []);
}

/** Each rule gets an equal share of the room, and what a short one leaves goes to the longer ones. */
function fitRules(rules: readonly Rule[], lost: string[]): Rule[] {
  const kept = rules.slice(0, MAX_GUIDANCE_CHARS / MIN_USEFUL_CHARS);
  lost.push(...rules.slice(kept.length).map(({ label }) => `${label} (left out)`));
  let room = MAX_GUIDANCE_CHARS;
  const shares = new Map<Rule, number>();
  for (const rule of kept.toSorted((a, b) => a.text.length - b.text.length)) {
    const share = Math.min(rule.text.length, Math.floor(room / (kept.length - shares.size)));
    shares.set(rule, share);
    room -= share;
  }
  return kept.map((rule) => {
    const share = shares.get(rule) ?? 0;
    if (share < rule.text.length) lost.push(`${rule.label} (cut to ${share} characters)`);
    return { ...rule, text: shorten(rule.text, share) };
  });
}

export async function gatherGuidance(source: Source, request: Request): Promise<{ guidance: Guidance; notes: Note[] }> {
  const lost: string[] = [];
  // Masked before they are cut, since half a secret would not be recognised.
  const mask = (text: string): string => maskSecrets(text, request.secrets).trim();
  const found = await findRules(source, request, lost);
  const masked = found.map((rule) => ({ ...rule, text: mask(rule.text) }));
  const guidance = {
    rules: fitRules(masked, lost),
    description: shorten(mask(source.description ?? ''), MAX_MESSAGE_CHARS),
    commitMessages: shorten(mask(source.commitMessages), MAX_MESSAGE_CHARS),
  };
  const note: Note = {
    kind: 'info',
    channel: 'team-rules',
    what: "The seats get only part of the team's instructions",
    why: shorten(lost.join(', '), 400),
    effect: `Instructions are text of up to ${MAX_GUIDANCE_CHARS} characters in all`,
  };
  return { guidance, notes: lost.length > 0 ? [note] : [] };
}
