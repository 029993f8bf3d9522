// What a folder does hold, read by the rules of docs/format.md. Every pad cell is checked on the way.
import path from 'node:path';
import { castValues, numbersOf, scalarOf } from '../columns/cast.js';
import { sizeBytes } from '../columns/dtype.js';
import type { Values } from '../columns/values.js';
import { DataError } from '../errors.js';
import { native, type ParsedColumn } from '../native.js';
import type { StoredTensor } from '../plan/storage.js';
import { FileBytes } from '../sources/file-bytes.js';
import { recordBlocks } from '../sources/record-blocks.js';
import { quoted } from '../wording.js';
import type { Manifest } from '../write/manifest.js';
import { Content, type Entry } from './entry.js';

type Range = [start: number, end: number];

const product = (lengths: readonly (number | null)[]): number =>
  lengths.reduce<number>((all, length) => all * (length ?? 1), 1);

/** The features of some records, each converted when it is first asked for. */
class Features {
  readonly #parsed: Map<string, ParsedColumn>;
  readonly #tensors = new Map<string, { values: Values; starts: Int32Array }>();
  readonly #ints = new Map<string, Int32Array>();

  constructor(columns: readonly ParsedColumn[]) {
    this.#parsed = new Map(columns.map((column) => [column.name, column]));
  }

  ints(key: string, record: number): number[] {
    const { values, levels } = this.#get(key);
    if (!this.#ints.has(key)) this.#ints.set(key, numbersOf(values, 'int32'));
    return Array.from(
      this.#ints.get(key)!.subarray(levels[0]!.offsets[record], levels[0]!.offsets[record + 1]),
    );
  }

  /** The values of all the records as their dtype, and where each record's start. */
  tensor({ key, dtype, encoding }: StoredTensor): { values: Values; starts: Int32Array } {
    if (this.#tensors.has(key)) return this.#tensors.get(key)!;
    let { values } = this.#get(key);
    let starts = this.#get(key).levels[0]!.offsets;
    if (encoding === 'raw') {
      const { offsets, data } = values;
      starts = starts.map((string) => offsets![string]! / sizeBytes(dtype));
      values = { dtype, length: starts.at(-1)!, data };
    } else values = { ...castValues(values, dtype === 'uint64' ? 'int64' : dtype), dtype };
    return this.#tensors.set(key, { values, starts }).get(key)!;
  }

  #get(key: string): ParsedColumn {
    const column = this.#parsed.get(key);
    if (!column) throw new DataError(`The records lack the feature ${quoted(key)}.`);
    return column;
  }
}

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

/** Where a column's real cells and its padding lie in one record, counted from the record's first. */
interface Layout {
  real: Range[];
  padding: Range[];
  lengths: number[];
  stated?: number[];
}

function layoutOf(
  { plan, storage }: Manifest,
  index: number,
  bucket: number,
  features: Features,
  record: number,
  fail: (problem: string) => never,
): Layout {
  const column = plan.columns[index]!;
  const { values, padding, segments } = storage.columns[index]!;
  const slotted = plan.packing !== undefined && !segments;
  const shape = slotted ? [null, ...column.shape] : column.shape;
  const dimensions = slotted ? [1] : column.dimensions;
  const widths = shape.map(
    (length, axis) => length ?? plan.buckets[bucket]!.widths[dimensions[axis]!]!,
  );
  const varying = [...shape.keys()].filter((axis) => shape[axis] === null);
  const last = varying.at(-1) ?? -1;
  const isPadded = padding !== undefined && !storage.compact;
  const left = plan.padSide === 'left' && !slotted;
  const { starts } = features.tensor(values);
  const cells = starts[record + 1]! - starts[record]!;

  const storedShape =
    values.shapeKey === undefined ? undefined : features.ints(values.shapeKey, record);
  const storedLists = (values.rowLengthKeys ?? []).map((key) => features.ints(key, record));
  const stated = padding
    ? features.ints(padding.length, record)
    : storedShape && varying.map((axis) => storedShape[axis]!);
  const paddedLists = new Map(
    padding?.rowLengths.map(({ axis, name }) => [axis, features.ints(name, record)]),
  );
  const layout: Layout = { real: [], padding: [], lengths: [], stated };
  /** By axis, the length of each list as it is stored. */
  const lists = shape.map((): number[] => []);
  let cursor = 0;
  const take = (ranges: Range[], count: number): void =>
    void ranges.push([cursor, (cursor += count)]);

  // `list` counts the lists on this axis, padding included.
  const walk = (axis: number, list: number): void => {
    const length =
      shape[axis] ??
      paddedLists.get(axis)?.[list] ??
      stated?.[varying.indexOf(axis)] ??
      (axis > 0 ? storedLists[axis - 1]?.[lists[axis]!.length] : storedLists[0]?.length) ??
      cells / product(shape);
    const spare = padding ? widths[axis]! - length : 0;
    if (!Number.isInteger(length) || length < 0 || spare < 0)
      fail('has a length that its shape cannot hold');
    if (paddedLists.has(axis)) paddedLists.get(axis)![list] = 0;
    if (shape[axis] === null) layout.lengths.push(length);
    lists[axis]!.push(length);
    if (isPadded && left) take(layout.padding, spare * product(widths.slice(axis + 1)));
    if (axis === last) take(layout.real, length * product(shape.slice(axis + 1)));
    else
      for (let item = 0; item < length; item++)
        walk(axis + 1, list * widths[axis]! + (left ? spare : 0) + item);
    if (isPadded && !left) take(layout.padding, spare * product(widths.slice(axis + 1)));
  };
  if (last < 0) take(layout.real, product(shape));
  else walk(0, 0);

  if (cursor !== cells) fail('has more or fewer cells than its lengths say');
  if ([...paddedLists.values()].some((lengths) => lengths.some((length) => length !== 0)))
    fail('gives a length to a list of padding');
  const wholeShape = isPadded
    ? widths
    : shape.map((length, axis) => length ?? stated?.[varying.indexOf(axis)]);
  const listsOn = (axis: number): number[] =>
    isPadded ? Array<number>(product(widths.slice(0, axis))).fill(widths[axis]!) : lists[axis]!;
  if (
    (storedShape ?? wholeShape).join() !== wholeShape.join() ||
    storedLists.some((own, level) => own.join() !== listsOn(level + 1).join())
  )
    fail('has a stored shape that is not its own');
  return layout;
}

/** Checks the segment ids and positions that a pack holds. */
function checkSegments(
  { plan, storage }: Manifest,
  lengths: readonly number[],
  features: Features,
  record: number,
): boolean {
  const keys = storage.columns.find(({ segments }) => segments)!.segments!;
  const filler = Array<number>(
    Math.max(
      0,
      lengths.reduce((room, length) => room - length, plan.widths[0]!),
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
  const segments = plan.packing && features.ints(storage.segmentLengths!, record);
  const sequences = (segments ?? [0]).map(() => plan.columns.map(() => new Content()));
  if (segments && !checkSegments(manifest, segments, features, record))
    throw new DataError(`${place}: its segment ids or positions do not match its segments.`);
  for (const [index, stored] of storage.columns.entries()) {
    const { name, shape } = plan.columns[index]!;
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
    const stream = `${plan.draws.some((draw) => draw.name === split) ? 'train' : split} ${bucket}`;
    try {
      for await (const block of recordBlocks(file)) {
        const features = new Features(
          (await native().decodeExamples(block.bytes, { hints: [] }, block.spans, true)).columns,
        );
        yield Array.from({ length: block.spans.length / 2 }, (_, record) => {
          const place = `${file.path} record ${block.firstRecord + record}`;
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
