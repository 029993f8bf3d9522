import { sizeBytes } from './dtype.js';
import { IntList, type Values } from './values.js';

export type Ranges = [start: number, end: number][];

/** The ranges of 0 to `count` that remain without the `skipped` indices. */
export function rangesWithout(count: number, skipped: Int32Array = new Int32Array()): Ranges {
  const edges = [-1, ...skipped.toSorted(), count];
  return edges
    .slice(1)
    .map((end, index): Ranges[number] => [edges[index]! + 1, end])
    .filter(([start, end]) => start < end);
}

export function takeValues(values: Values, ranges: Ranges): Values {
  const { dtype, data, offsets } = values;
  if (ranges.length === 1 && ranges[0]![0] === 0 && ranges[0]![1] === values.length) return values;
  const length = ranges.reduce((sum, [start, end]) => sum + end - start, 0);
  const size = offsets ? 0 : sizeBytes(dtype);
  const at = (index: number): number => (offsets ? offsets[index]! : index * size);
  const taken = Buffer.concat(ranges.map(([start, end]) => data.subarray(at(start), at(end))));
  if (!offsets) return { dtype, length, data: taken };
  const ends = new IntList();
  let total = 0;
  ends.push(0);
  for (const [start, end] of ranges) {
    for (let index = start; index < end; index++) ends.push((total += at(index + 1) - at(index)));
  }
  return { dtype, length, data: taken, offsets: ends.toArray() };
}

/** `values` with `fill` in the place of each null. */
export function fillNulls(values: Values, valid: Uint8Array, fill: Values): Values {
  const { offsets } = values;
  if (!offsets) {
    const data = new Uint8Array(values.data);
    for (let index = -1; (index = valid.indexOf(0, index + 1)) >= 0;) {
      data.set(fill.data, index * fill.data.length);
    }
    return { ...values, data };
  }
  const parts: Uint8Array[] = [];
  const ends = new Int32Array(offsets.length);
  let copied = 0;
  for (let index = 0; index < values.length; index++) {
    const length = valid[index] ? offsets[index + 1]! - offsets[index]! : fill.data.length;
    ends[index + 1] = ends[index]! + length;
    if (valid[index]) continue;
    parts.push(values.data.subarray(copied, offsets[index]), fill.data);
    copied = offsets[index + 1]!;
  }
  parts.push(values.data.subarray(copied));
  return { ...values, data: Buffer.concat(parts), offsets: ends };
}

/** The validity bytes in `ranges`, or undefined if they mark no null. */
export function takeValidity(
  valid: Uint8Array | undefined,
  ranges: Ranges,
): Uint8Array | undefined {
  const taken =
    valid && takeValues({ dtype: 'bool', length: valid.length, data: valid }, ranges).data;
  return taken?.includes(0) ? taken : undefined;
}
