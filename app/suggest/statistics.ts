// The few statistics that the recognisers go by.

export function mean(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0) / (numbers.length || 1);
}

/** The share of the items that pass, which is 0 if there are none. */
export function shareOf<Item>(
  items: readonly Item[],
  passes: (item: Item, index: number) => unknown,
): number {
  return items.filter(passes).length / (items.length || 1);
}

export function least(numbers: Iterable<number>): number {
  return [...numbers].reduce((a, b) => Math.min(a, b), Infinity);
}

export function greatest(numbers: Iterable<number>): number {
  return [...numbers].reduce((a, b) => Math.max(a, b), -Infinity);
}

/** The first of the items that score highest. */
export function best<Item>(
  items: readonly Item[],
  score: (item: Item) => number,
): Item | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(greatest(scores))];
}

/** Pearson's correlation, or 0 where either side is constant. */
export function correlation(xs: readonly number[], ys: readonly number[]): number {
  const [meanX, meanY] = [mean(xs), mean(ys)];
  let [both, spreadX, spreadY] = [0, 0, 0];
  for (let at = 0; at < xs.length; at++) {
    const [x, y] = [xs[at]! - meanX, ys[at]! - meanY];
    [both, spreadX, spreadY] = [both + x * y, spreadX + x * x, spreadY + y * y];
  }
  return both / Math.sqrt(spreadX * spreadY) || 0;
}

/** At most `count` of the items, evenly spaced, from the first to the last. */
export function spread<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  const stride = (items.length - 1) / (count - 1);
  return Array.from({ length: count }, (_, at) => items[Math.round(at * stride)]!);
}
