// A canonical form of one sequence, which both a source row and a record can be converted to.
// Nothing in this folder uses the planner's or the writer's code, so that a bug there cannot cancel
// itself out in the comparison.
import { createHash } from 'node:crypto';
import { sizeBytes, type Dtype } from '../columns/dtype.js';
import { bytesOf, type Values } from '../columns/values.js';

/** One column's real values, without padding. */
export class Content {
  /**
   * The length of every list on a varying axis, depth first, and then any lengths that the record
   * stores explicitly.
   */
  readonly lengths: number[] = [];
  /** The size of each string. */
  readonly sizes: number[] = [];
  readonly values: Uint8Array[] = [];
  /** For a column whose nulls are filled, a byte for each value. */
  readonly flags: Uint8Array[] = [];
  count = 0;

  add({ dtype, data, offsets }: Values, start: number, end: number): void {
    this.count += end - start;
    if (!offsets) {
      this.values.push(data.subarray(start * sizeBytes(dtype), end * sizeBytes(dtype)));
      return;
    }
    for (let at = start; at < end; at++) this.sizes.push(offsets[at + 1]! - offsets[at]!);
    this.values.push(data.subarray(offsets[start], offsets[end]));
  }

  /** Describes how `other` differs from this content. Returns undefined if they are equal. */
  difference(other: Content, dtype: Dtype): string | undefined {
    if (this.lengths.join() !== other.lengths.join())
      return `its lengths are ${other.lengths.slice(0, 8).join(', ')}, not ${this.lengths.slice(0, 8).join(', ')}`;
    const [own, theirs] = [Buffer.concat(this.values), Buffer.concat(other.values)];
    let byte = own.findIndex((value, at) => value !== theirs[at]);
    if (byte < 0 && this.sizes.join() === other.sizes.join())
      return Buffer.concat(this.flags).equals(Buffer.concat(other.flags))
        ? undefined
        : 'other values are marked as filled';
    const value =
      this.sizes.length === 0
        ? Math.floor(byte / sizeBytes(dtype))
        : this.sizes.findIndex(
            (size, at) => size !== other.sizes[at] || (byte >= 0 && (byte -= size) < 0),
          );
    return `value ${value + 1} differs`;
  }
}

export interface Entry {
  /** The split and the bucket. */
  stream: string;
  place: () => string;
  contents: Content[];
}

export const DIGEST_BYTES = 16;

export function digestOf({ stream, contents }: Entry): Buffer {
  const hash = createHash('sha256').update(stream);
  const counts = contents.flatMap(({ lengths, sizes, count }) =>
    [lengths.length, count].concat(lengths, sizes),
  );
  hash.update(bytesOf(Int32Array.from(counts)));
  for (const { values, flags } of contents)
    for (const part of flags.length > 0 ? [...values, ...flags] : values) hash.update(part);
  return hash.digest().subarray(0, DIGEST_BYTES);
}
