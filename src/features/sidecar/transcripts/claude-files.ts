import { join, sep } from 'node:path';
import { isDirectory, isFile } from '../../../store/files/inspect.ts';
import { claudeDir } from '../../../store/paths.ts';
import { newestRecords } from './claude-records.ts';
import { namesIn, newestFirst, pathsOf } from './files.ts';

/** Claude Code cuts a longer directory name here, and adds a hash that differs between its builds. */
const MAX_NAME_CHARS = 200;

function projectsDir(): string {
  return join(claudeDir(), 'projects');
}

/** The transcript modified last. Files named agent-* are those of subagents. */
export function latestTranscriptIn(directories: readonly string[]): string | undefined {
  const paths = directories.flatMap((directory) =>
    namesIn(directory).flatMap((name) =>
      name.endsWith('.jsonl') && !name.startsWith('agent-') ? join(directory, name) : [],
    ),
  );
  return newestFirst(paths)[0];
}

/** Two long paths can share a cut name, and then only the records say whose directory it is. */
function belongsElsewhere(directory: string, project: string): boolean {
  const latest = latestTranscriptIn([directory]);
  const [record] = latest ? newestRecords(latest) : [];
  return typeof record?.cwd === 'string' && !(record.cwd + sep).startsWith(project + sep);
}

/** Where Claude Code may keep this project's transcripts. */
export function transcriptDirsOf(project: string): string[] {
  const root = projectsDir();
  return pathsOf(project).flatMap((path) => {
    const name = path.replace(/[^a-zA-Z0-9]/g, '-');
    if (name.length <= MAX_NAME_CHARS) return join(root, name);
    return namesIn(root)
      .filter((candidate) => candidate.startsWith(name.slice(0, MAX_NAME_CHARS)))
      .map((candidate) => join(root, candidate))
      .filter((directory) => !belongsElsewhere(directory, path));
  });
}

/** Those of every project: a conversation stays under the directory where it began, wherever it works later. */
export function allTranscriptDirs(): string[] {
  const root = projectsDir();
  return namesIn(root)
    .map((name) => join(root, name))
    .filter(isDirectory);
}

/** The id must have passed `isId`. */
export function transcriptIn(directories: readonly string[], id: string): string | undefined {
  return directories.map((directory) => join(directory, `${id}.jsonl`)).find(isFile);
}
