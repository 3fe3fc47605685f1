import type { CouncilOptions } from '../launch/options.ts';

/** With no `paths`, `staged`, `base` or diff, a review covers uncommitted work, untracked files included. */
export interface ReviewOptions extends Omit<CouncilOptions, 'prompt' | 'promptFile'> {
  /** Alone, files and directories to review whole; with `staged`, `base` or a diff, those to keep. */
  paths?: string[];
  staged?: boolean;
  /** Reviews the commits that HEAD has and this branch, tag or commit lacks. */
  base?: string;
  /** A file that holds a unified diff; `-` is standard input. */
  diffFile?: string;
  /** A unified diff. */
  diff?: string;
  /** What the reviewers should look at hardest. */
  focus?: string;
  /** The cap on the files as the models see them (120,000). */
  maxBytes?: number;
}
