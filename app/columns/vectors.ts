// Loops over typed arrays with a number for each row. Each loop is a function of its own because V8
// optimizes a small function once and cheaply, whereas a large loop that calls other functions
// takes longer to compile than a whole job should take to run.

/** The length of each list, from its offsets. */
export function differences(offsets: Int32Array): Int32Array {
  const lengths = new Int32Array(offsets.length - 1);
  for (let at = 0; at < lengths.length; at++) lengths[at] = offsets[at + 1]! - offsets[at]!;
  return lengths;
}

/** The offsets of lists with these lengths. */
export function runningSums(lengths: Int32Array): Int32Array {
  const offsets = new Int32Array(lengths.length + 1);
  for (let at = 0; at < lengths.length; at++) offsets[at + 1] = offsets[at]! + lengths[at]!;
  return offsets;
}

/** 0, `step`, twice `step` and so on. */
export function countUp(count: number, step = 1): Int32Array {
  const numbers = new Int32Array(count);
  for (let at = 0; at < count; at++) numbers[at] = at * step;
  return numbers;
}

export function countFrom(first: number, count: number): Int32Array {
  const numbers = new Int32Array(count);
  for (let at = 0; at < count; at++) numbers[at] = first + at;
  return numbers;
}

export function pick(numbers: Int32Array, indices: Int32Array): Int32Array {
  const picked = new Int32Array(indices.length);
  for (let at = 0; at < indices.length; at++) picked[at] = numbers[indices[at]!]!;
  return picked;
}

export function plus(numbers: Int32Array, addend: number): Int32Array {
  const sums = new Int32Array(numbers.length);
  for (let at = 0; at < sums.length; at++) sums[at] = numbers[at]! + addend;
  return sums;
}

/** `high` times `factor`, plus `low`. */
export function combine(high: Int32Array, factor: number, low: Int32Array): Int32Array {
  const sums = new Int32Array(high.length);
  for (let at = 0; at < sums.length; at++) sums[at] = high[at]! * factor + low[at]!;
  return sums;
}

/** The largest number, but at least -1, which is also the result for an empty array. */
export function largest(numbers: Int32Array): number {
  let most = -1;
  for (let at = 0; at < numbers.length; at++) most = Math.max(most, numbers[at]!);
  return most;
}

/** Where each run of equal numbers starts, and the end of the last. */
export function runEdges(numbers: Int32Array): Int32Array {
  const edges = new Int32Array(numbers.length + 1);
  let count = 0;
  for (let at = 1; at <= numbers.length; at++)
    if (at === numbers.length || numbers[at] !== numbers[at - 1]) edges[++count] = at;
  return edges.subarray(0, count + 1);
}

export function sum(numbers: Int32Array): number {
  let total = 0;
  for (let at = 0; at < numbers.length; at++) total += numbers[at]!;
  return total;
}

export function dot(numbers: Int32Array, weights: Float64Array): number {
  let total = 0;
  for (let at = 0; at < weights.length; at++) total += numbers[at]! * weights[at]!;
  return total;
}

/** Adds each number, times its weight and `factor`, to the total of its group. */
export function addByGroup(
  totals: Float64Array,
  groups: Int32Array,
  numbers: Int32Array,
  weights: Float64Array,
  factor = 1,
): void {
  for (let at = 0; at < weights.length; at++)
    totals[groups[at]!]! += numbers[at]! * weights[at]! * factor;
}

/** Raises each group's entry in `most` to the largest number in that group. */
export function raiseByGroup(most: Int32Array, groups: Int32Array, numbers: Int32Array): void {
  for (let at = 0; at < groups.length; at++)
    most[groups[at]!] = Math.max(most[groups[at]!]!, numbers[at]!);
}

function countEach(numbers: Int32Array, end: number): Int32Array {
  const counts = new Int32Array(end);
  for (let at = 0; at < numbers.length; at++) counts[numbers[at]!]!++;
  return counts;
}

/**
 * Where each group starts once the items are sorted by group, and the end of the last. Group
 * numbers are from 0 to `end` - 1.
 */
export function groupStarts(groups: Int32Array, end: number): Int32Array {
  return runningSums(countEach(groups, end));
}

/**
 * The same for groups from `low` to before `high`, where `order` has the items' indices sorted by
 * group. It searches, so the work grows with the groups and not with the items.
 */
export function sortedStarts(
  groups: Int32Array,
  order: Int32Array,
  low: number,
  high: number,
): Int32Array {
  const starts = new Int32Array(high - low + 1).fill(order.length);
  for (let group = low, start = 0; group < high; group++) {
    let end = start;
    for (let step = 1; end < order.length && groups[order[end]!]! < group; step *= 2) {
      start = end + 1;
      end = Math.min(order.length, end + step);
    }
    while (start < end) {
      const middle = (start + end) >>> 1;
      if (groups[order[middle]!]! < group) start = middle + 1;
      else end = middle;
    }
    starts[group - low] = start;
  }
  return starts;
}

/** The indices of `groups`, stably sorted by group number. */
export function orderByGroup(groups: Int32Array, end: number): Int32Array {
  const next = groupStarts(groups, end);
  const order = new Int32Array(groups.length);
  for (let at = 0; at < groups.length; at++) order[next[groups[at]!]!++] = at;
  return order;
}

/** The indices at which `flags` is not 0. */
export function placesOfSet(flags: Uint8Array): Int32Array {
  const places = new Int32Array(flags.length);
  let count = 0;
  for (let at = 0; at < flags.length; at++) if (flags[at]) places[count++] = at;
  return places.subarray(0, count);
}
