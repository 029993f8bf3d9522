// What a folder should hold, worked out from its sources and from the numbers in its manifest.
import { DataError } from '../base/errors.js';
import type { Batch, Column } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import type { Values } from '../columns/values.js';
import type { Manifest } from '../folder/manifest.js';
import type { PlannedColumn } from '../plan/types.js';
import { castValues, scalarOf } from '../values/cast.js';
import { Content, type Entry } from './entry.js';

type Plan = Manifest['plan'];

/** The ledger's counts, recomputed from the sources. */
export interface Recount {
  rows: { kept: number; dropped: number; cut: number };
  columns: { read: number; written: number; cut: number; dropped: number }[];
}

/**
 * The part of its row that one record keeps: at most `most[d]` items on dimension d. A divided
 * row's piece starts at item `skip` of dimension `along`, which is -1 for other rows.
 */
interface Window {
  bucket: number;
  most: number[];
  along: number;
  skip: number;
}

/** A row's items on each level, the values last. */
function rangesOf({ levels }: Column, row: number): [number, number][] {
  const ranges: [number, number][] = [[row, row + 1]];
  for (const { offsets } of levels)
    ranges.push([offsets[ranges.at(-1)![0]]!, offsets[ranges.at(-1)![1]]!]);
  return ranges;
}

function nullsIn(valid: Uint8Array | undefined, [start, end]: [number, number]): number {
  return valid ? valid.subarray(start, end).reduce((sum, flag) => sum + Number(flag === 0), 0) : 0;
}

function longestOn(
  { levels, shapes }: Column,
  row: number,
  ranges: [number, number][],
  axis: number,
): number {
  const [start, end] = ranges[axis]!;
  const { offsets } = levels[axis]!;
  let longest = Math.max(0, shapes?.[row * levels.length + axis] ?? 0);
  for (let list = start; list < end; list++)
    longest = Math.max(longest, offsets[list + 1]! - offsets[list]!);
  return longest;
}

/** The records that a row of these lengths becomes. */
function windowsOf(plan: Plan, lengths: readonly number[], place: () => string): Window[] {
  const { overflow, overlap, buckets, main } = plan;
  const limits = plan.dimensions.map(({ limit }) => limit ?? Infinity);
  const over = lengths.findIndex((length, dimension) => length > limits[dimension]!);
  const refuse = (): never => {
    throw new DataError(
      `${place()} is too long for the folder's plan, so the folder was not made from it.`,
    );
  };
  if (over >= 0 && overflow === 'error') refuse();
  if (over >= 0 && overflow === 'drop') return [];
  const along = overflow === 'split' ? over : -1;
  const skips = [0];
  while (skips.at(-1)! + (limits[along] ?? 0) < (lengths[along] ?? 0))
    skips.push(skips.at(-1)! + limits[along]! - overlap);
  return skips.flatMap((skip) => {
    const kept = lengths.map((length, at) =>
      Math.min(length - (at === along ? skip : 0), limits[at]!),
    );
    let bucket = buckets.findIndex(({ widths }) =>
      kept.every((length, at) => length <= widths[at]!),
    );
    if (bucket < 0 && overflow === 'drop') return [];
    if (bucket < 0 && overflow.startsWith('keep'))
      bucket = buckets.findIndex(({ widths }) => kept[main!]! <= widths[main!]!);
    const { widths } = buckets[bucket] ?? refuse();
    return { bucket, most: limits.map((limit, at) => Math.min(limit, widths[at]!)), along, skip };
  });
}

/** The parts of a list that a record keeps. */
function keptParts(
  { overflow }: Plan,
  { ends }: PlannedColumn,
  window: Window,
  dimension: number | null,
  length: number,
): [number, number][] {
  if (dimension === null) return [[0, length]];
  const most = window.most[dimension]!;
  if (dimension === window.along)
    return [[Math.min(length, window.skip), Math.min(length, window.skip + most)]];
  if (length <= most) return [[0, length]];
  const [opening, closing] = ends ?? [0, 0];
  const tail =
    overflow === 'keep-end'
      ? Math.max(most - opening, Math.min(most, closing))
      : Math.min(most, closing);
  return [
    [0, most - tail],
    [length - tail, length],
  ];
}

const sizeOf = (parts: [number, number][]): number =>
  parts.reduce((sum, [start, end]) => sum + end - start, 0);

/** Makes a function that gives what a record should hold of a row, for one column of one batch. */
function contentReader(
  { plan, storage }: Manifest,
  index: number,
  source: Column,
): (row: number, window: Window) => Content {
  const planned = plan.columns[index]!;
  const { shape, dimensions, dtype } = planned;
  const { levels, valid, shapes } = source;
  const values: Values = castValues(source.values, dtype);
  const pad = scalarOf(dtype, planned.padValue);
  const flags = planned.valid ? (valid ?? new Uint8Array(values.length).fill(1)) : undefined;
  const last = shape.lastIndexOf(null);
  const stored = storage.columns[index]!;
  const statesLengths = !plan.packing && (stored.padding ?? stored.values.shapeKey) !== undefined;

  return (row, window) => {
    const content = new Content();
    const longest = shape.map(() => 0);
    const addItems = (level: number, from: number, to: number): void => {
      if (level > last) {
        let [start, end] = [from, to];
        for (const { offsets } of levels.slice(level))
          [start, end] = [offsets[start]!, offsets[end]!];
        if (flags) content.flags.push(flags.subarray(start, end));
        if (!valid?.subarray(start, end).includes(0)) content.add(values, start, end);
        else
          for (let at = start; at < end; at++)
            if (valid[at]) content.add(values, at, at + 1);
            else content.add(pad, 0, 1);
        return;
      }
      const { offsets } = levels[level]!;
      for (let list = from; list < to; list++) {
        const first = offsets[list]!;
        const parts = keptParts(
          plan,
          planned,
          window,
          dimensions[level]!,
          offsets[list + 1]! - first,
        );
        if (shape[level] === null) content.lengths.push(sizeOf(parts));
        longest[level] = Math.max(longest[level]!, sizeOf(parts));
        for (const [start, end] of parts) addItems(level + 1, first + start, first + end);
      }
    };
    addItems(0, row, row + 1);
    for (const [axis, length] of statesLengths ? shape.entries() : []) {
      // A tensor of 0 x 5 has no list that shows its 5.
      const own = Math.max(0, shapes?.[row * shape.length + axis] ?? 0);
      if (length === null)
        content.lengths.push(
          Math.max(
            longest[axis]!,
            sizeOf(keptParts(plan, planned, window, dimensions[axis]!, own)),
          ),
        );
    }
    return content;
  };
}

/** In a pack, a null list is as many filled values as its segment is long. */
function nullSegment({ shape, dtype, padValue }: PlannedColumn, length: number): Content {
  const content = new Content();
  const pad = scalarOf(dtype, padValue);
  const lines = shape.slice(0, shape.indexOf(null)).reduce<number>((all, own) => all * own!, 1);
  const cells = shape.reduce<number>((all, own) => all * (own ?? length), 1);
  for (let line = 0; line < lines; line++) content.lengths.push(length);
  for (let cell = 0; cell < cells; cell++) content.add(pad, 0, 1);
  content.flags.push(new Uint8Array(cells));
  return content;
}

function* entriesOf(
  manifest: Manifest,
  batch: Batch,
  splitNames: readonly string[],
  recount: Recount,
): Generator<Entry> {
  const { plan } = manifest;
  const readers = batch.columns.map((column, index) => contentReader(manifest, index, column));
  for (let row = 0; row < batch.rows; row++) {
    const place = (): string => placeOf(batch.origin, row);
    const split = batch.splits ? splitNames[batch.splits[row]!]! : batch.split;
    const lengths = plan.dimensions.map(() => 0);
    let hasNulls = false;
    const sizes = batch.columns.map((column, index) => {
      const ranges = rangesOf(column, row);
      const nulls = nullsIn(column.valid, ranges.at(-1)!);
      hasNulls ||=
        nulls > 0 || column.levels.some(({ valid }, level) => nullsIn(valid, ranges[level]!) > 0);
      for (const [axis, dimension] of plan.columns[index]!.dimensions.entries())
        if (dimension !== null)
          lengths[dimension] = Math.max(lengths[dimension]!, longestOn(column, row, ranges, axis));
      return { cells: sizeOf(ranges.slice(-1)), nulls };
    });
    const groupOf = (index: number): number =>
      plan.columns[index]!.dimensions.find((own) => own !== null)!;
    const isNullSegment = (index: number): boolean =>
      plan.packing !== undefined &&
      plan.columns[index]!.shape.includes(null) &&
      sizes[index]!.cells === 0 &&
      lengths[groupOf(index)]! > 0;
    const windows = hasNulls && plan.nulls !== 'fill' ? [] : windowsOf(plan, lengths, place);
    const [first] = windows;
    recount.rows[first ? 'kept' : 'dropped']++;
    if (first && lengths.some((length, at) => at !== first.along && length > first.most[at]!))
      recount.rows.cut++;
    for (const [index, { cells, nulls }] of sizes.entries()) {
      recount.columns[index]!.read += cells - nulls;
      if (!first) recount.columns[index]!.dropped += cells - nulls;
    }
    for (const window of windows) {
      const contents = readers.map((read, index) => {
        const planned = plan.columns[index]!;
        if (!isNullSegment(index)) return read(row, window);
        const group = groupOf(index);
        return nullSegment(
          planned,
          sizeOf(keptParts(plan, planned, window, group, lengths[group]!)),
        );
      });
      for (const [index, { count }] of contents.entries()) {
        recount.columns[index]!.written += count;
        const cells = isNullSegment(index)
          ? nullSegment(plan.columns[index]!, lengths[groupOf(index)]!).count
          : sizes[index]!.cells;
        if (window.along < 0) recount.columns[index]!.cut += cells - count;
      }
      yield { stream: `${split} ${window.bucket}`, place, contents };
    }
  }
}

/** Yields the entries in the order of the sources, and adds their counts to `recount`. */
export function* expectedEntries(
  manifest: Manifest,
  dataset: Dataset,
  recount: Recount,
): Generator<Entry> {
  const splitNames = [...dataset.splitRows.keys()];
  for (const batch of dataset.batches()) yield* entriesOf(manifest, batch, splitNames, recount);
}
