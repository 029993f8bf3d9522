// What a folder actually holds, read by the rules of docs/format.md. Every pad cell is checked on
// the way.
import path from 'node:path';
import { DataError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import { sizeBytes } from '../columns/dtype.js';
import type { Values } from '../columns/values.js';
import type { Manifest } from '../folder/manifest.js';
import { shardFeatures } from '../folder/shard-features.js';
import { FileBytes } from '../system/file-bytes.js';
import { scalarOf } from '../values/cast.js';
import { Content, type Entry } from './entry.js';
import { Features } from './features.js';
import { layoutOf, product, type Range } from './record-layout.js';

function holdsOnly(
  { dtype, data, offsets }: Values,
  [start, end]: Range,
  pad: Uint8Array,
): boolean {
  const [from, to] = offsets
    ? [offsets[start]!, offsets[end]!]
    : [start * sizeBytes(dtype), end * sizeBytes(dtype)];
  if (offsets)
    for (let at = start; at < end; at++)
      if (offsets[at + 1]! - offsets[at]! !== pad.length) return false;
  // The first cell is the pad, and each other equals the one before.
  const same = (a: Uint8Array, b: Uint8Array): boolean => Buffer.compare(a, b) === 0;
  return (
    from === to ||
    (same(data.subarray(from, from + pad.length), pad) &&
      same(data.subarray(from, to - pad.length), data.subarray(from + pad.length, to)))
  );
}

/** Checks the segment ids and positions that a pack holds for one group. */
function checkSegments(
  { plan, storage }: Manifest,
  group: number,
  lengths: readonly number[],
  features: Features,
  record: number,
): boolean {
  const lead = plan.columns.findIndex(({ dimensions }) => dimensions.includes(group));
  const keys = storage.columns[lead]!.segments!;
  const filler = Array<number>(
    Math.max(
      0,
      lengths.reduce((cellsLeft, length) => cellsLeft - length, plan.buckets[0]!.widths[group]!),
    ),
  ).fill(0);
  const matches = (
    key: string,
    valueOf: (segment: number, position: number) => number,
  ): boolean => {
    const real = lengths.flatMap((length, segment) =>
      Array.from({ length }, (_, position) => valueOf(segment, position)),
    );
    const expected = plan.padSide === 'left' ? filler.concat(real) : real.concat(filler);
    const found = features.ints(key, record);
    return found.length === expected.length && found.every((value, at) => value === expected[at]);
  };
  return (
    storage.compact ??
    (matches(keys.ids, (segment) => segment + 1) &&
      matches(keys.positions, (_, position) => position))
  );
}

/** One list of contents for each sequence in the record. */
function contentsOf(
  manifest: Manifest,
  pads: readonly Uint8Array[],
  bucket: number,
  features: Features,
  record: number,
  place: string,
): Content[][] {
  const { plan, storage } = manifest;
  const groups = [storage.segmentLengths, storage.secondSegmentLengths]
    .filter((key) => key !== undefined)
    .map((key) => features.ints(key, record));
  const sequences = (groups[0] ?? [0]).map(() => plan.columns.map(() => new Content()));
  const isSound = (lengths: number[], group: number): boolean =>
    lengths.length === sequences.length &&
    checkSegments(manifest, group, lengths, features, record);
  if (!groups.every(isSound))
    throw new DataError(`${place}: its segment ids or positions do not match its segments.`);
  for (const [index, stored] of storage.columns.entries()) {
    const { name, shape, dimensions } = plan.columns[index]!;
    const segments = groups[dimensions.find((own) => own !== null) ?? 0];
    const fail = (problem: string): never => {
      throw new DataError(`${place}: ${quoted(name)} ${problem}.`);
    };
    const {
      real,
      padding,
      lengths,
      stated = [],
    } = layoutOf(manifest, index, bucket, features, record, fail);
    const [own, valid] = [
      features.tensor(stored.values),
      stored.valid && features.tensor(stored.valid),
    ];
    const inside = ({ starts }: typeof own, [start, end]: Range): Range => [
      starts[record]! + start,
      starts[record]! + end,
    ];
    for (const range of padding) {
      if (!holdsOnly(own.values, inside(own, range), pads[index]!))
        fail('has a pad cell that is not its pad value');
      if (valid && !holdsOnly(valid.values, inside(valid, range), Uint8Array.of(0)))
        fail('has a pad cell that is marked as valid');
    }
    const add = (content: Content, range: Range): void => {
      content.add(own.values, ...inside(own, range));
      if (valid) content.flags.push(valid.values.data.subarray(...inside(valid, range)));
    };
    if (!segments) {
      const content = sequences[0]![index]!;
      for (const length of lengths.concat(stated)) content.lengths.push(length);
      for (const range of real) add(content, range);
      continue;
    }
    const block = product(shape.slice(shape.indexOf(null) + 1));
    for (let [start, end] of real) {
      for (const [segment, length] of segments.entries()) {
        const content = sequences[segment]![index]!;
        if (stored.segments) content.lengths.push(length);
        add(content, [start, (start += (stored.segments ? length : 1) * block)]);
      }
      if (start !== end) fail('is not as long as its segments');
    }
  }
  return sequences;
}

/** In the order of the shards. */
export async function* foundEntries(folder: string, manifest: Manifest): AsyncGenerator<Entry[]> {
  const { plan, shards } = manifest;
  const pads = plan.columns.map(({ dtype, padValue }) => scalarOf(dtype, padValue).data);
  for (const { name, split, bucket, bytes } of shards) {
    const file = await FileBytes.open(path.join(folder, name), bytes);
    const stream = `${split} ${bucket}`;
    try {
      for await (const { columns, count, placeOf } of shardFeatures(file, manifest.storage)) {
        const features = new Features(columns);
        yield Array.from({ length: count }, (_, record) => {
          const place = placeOf(record);
          return contentsOf(manifest, pads, bucket, features, record, place).map(
            (contents, segment) => ({
              stream,
              contents,
              place: () => (plan.packing ? `${place}, segment ${segment + 1}` : place),
            }),
          );
        }).flat();
      }
    } finally {
      file.close();
    }
  }
}
