// A message that names options. Each face spells an option in its own way, so the names stay data until it is shown.

/** An option, and the value to give it when the message suggests one. `option()` makes it. */
export interface Mention {
  name: string;
  value?: string | number | boolean;
  /** The command line's spelling, which is also used where no face is known. */
  asFlag: string;
}

export type Phrase = string | readonly (string | Mention)[];

export type Spelling = (mention: Mention) => string;

/** A template tag, as in: phrase`Leave out ${option('chair')}.` */
export function phrase(texts: TemplateStringsArray, ...values: (Phrase | Mention | number)[]): Phrase {
  return texts.flatMap((text, index) => {
    const value = values[index] ?? [];
    return [text, typeof value === 'number' ? String(value) : value].flat();
  });
}

export function spellOut(words: Phrase, spell: Spelling = ({ asFlag }) => asFlag): string {
  return typeof words === 'string'
    ? words
    : words.map((part) => (typeof part === 'string' ? part : spell(part))).join('');
}
