/** Pairs of a length and how often it occurs, by rising length. */
export type Histogram = [length: number, count: number][];

/**
 * Lengths below this are counted in an array, which is far faster than the map used for the rest.
 */
const SHORT = 2 ** 12;

export class HistogramBuilder {
  #short = new Float64Array(0);
  readonly #long = new Map<number, number>();

  add(length: number, count: number): void {
    if (length < this.#short.length) this.#short[length]! += count;
    else this.#addNew(length, count);
  }

  /** Negative lengths are ignored. */
  addEach(lengths: Int32Array, counts?: Float64Array): void {
    for (let at = 0; at < lengths.length; at++)
      if (lengths[at]! >= 0) this.add(lengths[at]!, counts ? counts[at]! : 1);
  }

  build(): Histogram {
    const histogram: Histogram = [];
    for (let length = 0; length < this.#short.length; length++)
      if (this.#short[length]! > 0) histogram.push([length, this.#short[length]!]);
    const long = [...this.#long].filter(([, count]) => count > 0);
    return histogram.concat(long.toSorted((a, b) => a[0] - b[0]));
  }

  #addNew(length: number, count: number): void {
    if (length >= SHORT) {
      this.#long.set(length, (this.#long.get(length) ?? 0) + count);
      return;
    }
    const short = new Float64Array(Math.min(SHORT, 2 * length + 1));
    short.set(this.#short);
    short[length] = count;
    this.#short = short;
  }
}

export function countOf(histogram: Histogram): number {
  return histogram.reduce((sum, [, count]) => sum + count, 0);
}

export function meanOf(histogram: Histogram): number {
  return (
    histogram.reduce((sum, [length, count]) => sum + length * count, 0) / (countOf(histogram) || 1)
  );
}

export function longestOf(histogram: Histogram): number {
  return histogram.at(-1)?.[0] ?? 0;
}

/** The smallest length such that at least `percent` of the counted lengths are no longer. */
export function percentileOf(histogram: Histogram, percent: number): number {
  let left = Math.ceil(Number(((countOf(histogram) * percent) / 100).toPrecision(14)));
  return histogram.find(([, count]) => (left -= count) <= 0)?.[0] ?? 0;
}
