/** Pairs of a length and how often it occurs, by rising length. */
export type Histogram = [length: number, count: number][];

export class HistogramBuilder {
  readonly #counts = new Map<number, number>();
  #last = 0;
  #pending = 0;

  add(length: number, count: number): void {
    // Inner axes often have one length throughout, and then the map is never touched.
    if (length !== this.#last) this.#flush();
    this.#last = length;
    this.#pending += count;
  }

  build(): Histogram {
    this.#flush();
    return [...this.#counts].toSorted((a, b) => a[0] - b[0]);
  }

  #flush(): void {
    if (this.#pending > 0)
      this.#counts.set(this.#last, (this.#counts.get(this.#last) ?? 0) + this.#pending);
    this.#pending = 0;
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

/** The least length that holds at least `percent` of the counts whole. */
export function percentileOf(histogram: Histogram, percent: number): number {
  let left = Math.ceil(Number(((countOf(histogram) * percent) / 100).toPrecision(14)));
  return histogram.find(([, count]) => (left -= count) <= 0)?.[0] ?? 0;
}
