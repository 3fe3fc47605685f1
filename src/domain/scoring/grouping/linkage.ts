/** Marks a pair that may never share a group. Any average that it enters stays at this value. */
export const NEVER = Number.NEGATIVE_INFINITY;

/** Average-linkage clustering over a square matrix of similarities, which it overwrites. */
export class Clusters {
  private readonly similarities: Float32Array;
  private readonly count: number;
  /** By the index of a cluster's first member; empty once it has joined another. */
  private readonly members: number[][];
  private readonly clusterOf: number[];

  constructor(similarities: Float32Array, count: number) {
    this.similarities = similarities;
    this.count = count;
    this.clusterOf = Array.from({ length: count }, (_, index) => index);
    this.members = this.clusterOf.map((index) => [index]);
  }

  private between(a: number, b: number): number {
    return this.similarities[a * this.count + b] ?? NEVER;
  }

  /** The members of the cluster that holds `item`. */
  around(item: number): readonly number[] {
    return this.members[this.clusterOf[item] ?? item] ?? [];
  }

  /** Joins the clusters of two items, however unlike they are. */
  join(itemA: number, itemB: number): void {
    const a = this.clusterOf[itemA] ?? 0;
    const b = this.clusterOf[itemB] ?? 0;
    if (a === b) return;
    const kept = this.members[a] ?? [];
    const joining = this.members[b] ?? [];
    const share = kept.length / (kept.length + joining.length);
    for (let other = 0; other < this.count; other++) {
      const average = share * this.between(a, other) + (1 - share) * this.between(b, other);
      this.similarities[a * this.count + other] = average;
      this.similarities[other * this.count + a] = average;
    }
    for (const item of joining.splice(0)) {
      kept.push(item);
      this.clusterOf[item] = a;
    }
  }

  /** The most similar open cluster above `least`; `preferred` wins a tie, so that a chain cannot circle. */
  private nearest(cluster: number, open: Uint8Array, least: number, preferred: number | undefined): number | undefined {
    let nearest = preferred;
    let best = preferred === undefined ? least : this.between(cluster, preferred);
    for (let other = 0; other < this.count; other++) {
      const similarity = this.between(cluster, other);
      if (similarity <= best || !open[other] || other === cluster) continue;
      nearest = other;
      best = similarity;
    }
    return nearest;
  }

  /** Joins clusters, most similar first, while any two are above `least`. Following nearest neighbours takes n² steps. */
  joinAbove(least: number): void {
    const open = Uint8Array.from(this.members, (members) => Number(members.length > 0));
    const chain: number[] = [];
    for (let start = open.indexOf(1); start !== -1; start = open.indexOf(1)) {
      const tip = chain.pop() ?? start;
      const nearest = this.nearest(tip, open, least, chain.at(-1));
      if (nearest === undefined) open[tip] = 0;
      else if (nearest !== chain.at(-1)) chain.push(tip, nearest);
      else {
        chain.pop();
        this.join(nearest, tip);
        open[tip] = 0;
      }
    }
  }

  /** Forgets what the items that are still alone have in common, so that they can only join existing clusters. */
  forgetLonerPairs(): void {
    const loners = this.members.filter((members) => members.length === 1).flat();
    for (const a of loners) {
      for (const b of loners) this.similarities[a * this.count + b] = Math.min(0, this.between(a, b));
    }
  }

  list(): number[][] {
    return this.members.filter((members) => members.length > 0);
  }
}
