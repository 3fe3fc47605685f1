import type { OptionsOf } from '../../domain/options/options.ts';
import type { RunControls } from '../launch/options.ts';

/** With no `paths`, `staged`, `base` or diff, a review covers uncommitted work, untracked files included. */
export interface ReviewOptions extends OptionsOf<'review'>, RunControls {}
