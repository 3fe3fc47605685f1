const GRAM_CHARS = 4;
const MOST_BUCKET_BITS = 18;

/** Finds strings in a long text without scanning it for each: the text is cut into grams, chained by their hash. */
export class TextIndex {
  readonly text: string;
  private readonly bucketBits: number;
  private readonly counts: Int32Array;
  private readonly firstGram: Int32Array;
  private readonly nextGram: Int32Array;

  constructor(text: string) {
    this.text = text;
    this.bucketBits = Math.min(Math.ceil(Math.log2(text.length + 2)), MOST_BUCKET_BITS);
    this.counts = new Int32Array(2 ** this.bucketBits);
    this.firstGram = new Int32Array(2 ** this.bucketBits).fill(-1);
    this.nextGram = new Int32Array(Math.floor(text.length / GRAM_CHARS));
    for (let gram = this.nextGram.length - 1; gram >= 0; gram--) {
      const bucket = this.bucketAt(text, gram * GRAM_CHARS);
      this.nextGram[gram] = this.firstGram[bucket] ?? -1;
      this.firstGram[bucket] = gram;
      this.counts[bucket] = this.countOf(bucket) + 1;
    }
  }

  /** The first `most` offsets of `piece`, ascending. */
  offsetsOf(piece: string, most: number): number[] {
    if (piece.length < 2 * GRAM_CHARS - 1) return this.scanFor(piece, most);
    // A match may start anywhere within a gram, so each way of lining up is tried.
    const byPhase = Array.from({ length: GRAM_CHARS }, (_, phase) => this.lookUp(piece, phase, most));
    return byPhase
      .flat()
      .sort((a, b) => a - b)
      .slice(0, most);
  }

  private bucketAt(text: string, offset: number): number {
    let hash = 0;
    for (let at = offset; at < offset + GRAM_CHARS; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
    return hash >>> (32 - this.bucketBits);
  }

  private countOf(bucket: number): number {
    return this.counts[bucket] ?? 0;
  }

  private lookUp(piece: string, phase: number, most: number): number[] {
    let rarest = phase;
    for (let at = phase; at + GRAM_CHARS <= piece.length; at += GRAM_CHARS) {
      if (this.countOf(this.bucketAt(piece, at)) < this.countOf(this.bucketAt(piece, rarest))) rarest = at;
    }
    const offsets: number[] = [];
    let gram = this.firstGram[this.bucketAt(piece, rarest)] ?? -1;
    for (; gram >= 0 && offsets.length < most; gram = this.nextGram[gram] ?? -1) {
      const offset = gram * GRAM_CHARS - rarest;
      if (offset >= 0 && this.text.startsWith(piece, offset)) offsets.push(offset);
    }
    return offsets;
  }

  private scanFor(piece: string, most: number): number[] {
    const offsets: number[] = [];
    for (let at = this.text.indexOf(piece); at >= 0 && offsets.length < most; at = this.text.indexOf(piece, at + 1)) {
      offsets.push(at);
    }
    return offsets;
  }
}
