// The advice that a run stores is plain text, so it is worded, when it is made, for the face that launched the run.

import { type Phrase, spellOut } from '../phrase.ts';
import { optionsOn, spellAsField } from './options.ts';

/** A face whose users have no flags to type. Advice for any other names flags and commands. */
export type FlaglessFace = 'library' | 'action';

export function adviceFor(face: FlaglessFace | undefined, words: Phrase): string {
  return spellOut(words, face && spellAsField(optionsOn(face)));
}
