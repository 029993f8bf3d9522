// Decides which records each row becomes, and which part of the row each keeps. The dry run and the
// writer both use this router, so they cannot disagree.
import { DataError, UsageError, type Fix } from '../base/errors.js';
import { grouped, quoted } from '../base/wording.js';
import { splitsOf, type Batch, type Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import { IntList } from '../columns/values.js';
import { combine, countUp, largest } from '../columns/vectors.js';
import { nullReading } from '../profile/length-statistics.js';
import { measureAxes } from '../profile/row-shapes.js';
import { raggedAxes, type PlannedColumn, type Rules } from './types.js';

const NO_LIMIT = 2 ** 31 - 1;
const OVERFLOW_FIXES: Fix[] = [
  { label: 'Keep their start', change: { overflow: 'keep-start' } },
  { label: 'Keep their end', change: { overflow: 'keep-end' } },
  { label: 'Drop long rows', change: { overflow: 'drop' } },
  { label: 'Split long rows', change: { overflow: 'split' } },
];

const FREE_WIDTHS: Fix = {
  label: 'Take these widths from the data',
  change: { otherWidths: undefined },
};

/** A batch's records, in the order of their rows. A dropped row has none, a divided one several. */
export interface Routes {
  count: number;
  rows: Int32Array;
  /** Indices into the router's `splits`. */
  splits: Int32Array;
  buckets: Int32Array;
  /** The dimension along which the record's row is divided, or -1. */
  divided: Int32Array;
  /** Which piece of its row the record is, from 0. */
  pieces: Int32Array;
  /** For each dimension, each row's length before any cut. */
  lengths: Int32Array[];
}

/** The first dimension whose length is over its cap, or -1. */
function firstOver(lengths: Int32Array, caps: Int32Array): number {
  for (let dimension = 0; dimension < lengths.length; dimension++) {
    if (lengths[dimension]! > caps[dimension]!) return dimension;
  }
  return -1;
}

/** For each length, the first of the rising `widths` that holds it, or else the last. */
function narrowest(lengths: Int32Array, widths: Int32Array): Int32Array {
  const buckets = new Int32Array(lengths.length);
  for (let row = 0; row < lengths.length; row++) {
    let bucket = 0;
    for (let at = 0; at < widths.length - 1; at++) bucket += Number(lengths[row]! > widths[at]!);
    buckets[row] = bucket;
  }
  return buckets;
}

export class Router {
  readonly splits: string[];
  /** For each bucket and dimension, the longest length that a record may keep. */
  readonly caps: Int32Array[];
  readonly #rules: Rules;
  readonly #limits: Int32Array;
  /**
   * For each dimension, the axes to measure. Tied axes have equal lengths, so one is enough, except
   * under `nulls: fill`, where a null list becomes an empty one.
   */
  readonly #leads: [column: number, axis: number][][];
  readonly #keepsEnd: boolean;

  constructor(rules: Rules, data: DatasetStructure) {
    const { dimensions, columns, widths, main, fixedWidths } = rules;
    this.splits = [...data.splitRows.keys()];
    this.#rules = rules;
    this.#limits = Int32Array.from(dimensions, ({ limit }) => limit ?? NO_LIMIT);
    this.caps = (widths.length > 0 ? widths : [NO_LIMIT]).map((width, bucket) =>
      this.#limits.map((limit, dimension) =>
        Math.min(
          limit,
          dimension === main ? width : (fixedWidths[dimension]?.[bucket] ?? NO_LIMIT),
        ),
      ),
    );
    const indices = new Map(columns.map(({ name }, index) => [name, index]));
    this.#leads = dimensions.map(({ members }) =>
      members
        .slice(0, rules.nulls === 'fill' ? undefined : 1)
        .map(({ column, axis }) => [indices.get(column)!, axis]),
    );
    this.#keepsEnd = rules.overflow === 'keep-end';
  }

  route(batch: Batch<Structure>): Routes {
    const { overflow, nulls, main, fixedWidths } = this.#rules;
    const reading = nullReading(batch, nulls);
    const lengths = this.#leads.map((axes) =>
      axes
        .map(
          ([column, axis]) =>
            measureAxes(batch.columns[column]!, batch.rows, reading, axis + 1)[axis]!.longest,
        )
        .reduce((most, own) => most.map((length, row) => Math.max(length, own[row]!))),
    );
    const splits = splitsOf(batch, this.splits);
    const oneRecordEach =
      !reading.dropped &&
      fixedWidths.every((widths) => widths === null) &&
      (overflow.startsWith('keep') ||
        lengths.every((own, dimension) => largest(own) <= this.#limits[dimension]!));
    if (!oneRecordEach) return this.#routeEach(batch, lengths, splits, reading.dropped);
    const count = batch.rows;
    // Buckets that reach the limit all have the same cap, so only the first of them is used.
    const widths = Int32Array.from(this.caps, (caps) => caps[main ?? 0] ?? 0);
    const useful = widths.subarray(0, widths.indexOf(widths.at(-1)!) + 1);
    return {
      count,
      rows: countUp(count),
      splits,
      buckets: useful.length > 1 ? narrowest(lengths[main!]!, useful) : new Int32Array(count),
      divided: new Int32Array(count).fill(-1),
      pieces: new Int32Array(count),
      lengths,
    };
  }

  /** Each record's split times the number of buckets, plus its bucket. */
  streamsOf({ splits, buckets }: Routes): Int32Array {
    return this.splits.length > 1 ? combine(splits, this.caps.length, buckets) : buckets;
  }

  #routeEach(
    batch: Batch<Structure>,
    lengths: Int32Array[],
    splits: Int32Array,
    dropped: Uint8Array | undefined,
  ): Routes {
    const { overflow, overlap } = this.#rules;
    const limits = this.#limits;
    const out = {
      rows: new IntList(),
      splits: new IntList(),
      buckets: new IntList(),
      divided: new IntList(),
      pieces: new IntList(),
    };
    const kept = limits.map(() => 0);

    for (let row = 0; row < batch.rows; row++) {
      if (dropped?.[row]) continue;
      let over = -1;
      for (let dimension = 0; dimension < limits.length; dimension++) {
        const length = lengths[dimension]![row]!;
        kept[dimension] = Math.min(length, limits[dimension]!);
        if (length <= limits[dimension]!) continue;
        if (overflow === 'error' || (overflow === 'split' && over >= 0)) {
          throw this.#overflowError(batch, row, dimension, length, limits[dimension]!);
        }
        over = dimension;
      }
      if (over >= 0 && overflow === 'drop') continue;
      const divided = overflow === 'split' ? over : -1;
      const stride = divided < 0 ? 0 : limits[divided]! - overlap;
      if (divided >= 0 && stride < 1) {
        throw new UsageError(
          `overlap: ${overlap} leaves nothing new in a piece of length ${limits[divided]}. Make it less than the length.`,
          { fixes: [{ label: 'Use no overlap', change: { overlap: 0 } }] },
        );
      }
      const pieces = divided < 0 ? 1 : Math.ceil((lengths[divided]![row]! - overlap) / stride);
      for (let piece = 0; piece < pieces; piece++) {
        if (divided >= 0)
          kept[divided] = Math.min(limits[divided]!, lengths[divided]![row]! - piece * stride);
        const bucket = this.#chooseBucket(kept, batch, row);
        if (bucket < 0) continue;
        out.rows.push(row);
        out.splits.push(splits[row]!);
        out.buckets.push(bucket);
        out.divided.push(divided);
        out.pieces.push(piece);
      }
    }
    return {
      count: out.rows.length,
      rows: out.rows.toArray(),
      splits: out.splits.toArray(),
      buckets: out.buckets.toArray(),
      divided: out.divided.toArray(),
      pieces: out.pieces.toArray(),
      lengths,
    };
  }

  /** Where a record's part of a list of `length` starts. A fixed axis has no dimension. */
  keptStart(routes: Routes, record: number, dimension: number | null, length: number): number {
    if (dimension === null) return 0;
    if (routes.divided[record] === dimension) {
      return Math.min(
        length,
        routes.pieces[record]! * (this.#limits[dimension]! - this.#rules.overlap),
      );
    }
    if (!this.#keepsEnd) return 0;
    return Math.max(0, length - this.caps[routes.buckets[record]!]![dimension]!);
  }

  /** How many items the record keeps of that list. */
  keptCount(routes: Routes, record: number, dimension: number | null, length: number): number {
    if (dimension === null) return length;
    const rest = length - this.keptStart(routes, record, dimension, length);
    return Math.max(0, Math.min(rest, this.caps[routes.buckets[record]!]![dimension]!));
  }

  /** `keptCount` for every record. `lengths` has the length of each row's list. */
  keptLengths(routes: Routes, dimension: number, lengths = routes.lengths[dimension]!): Int32Array {
    const kept = new Int32Array(routes.count);
    for (let record = 0; record < kept.length; record++)
      kept[record] = this.keptCount(routes, record, dimension, lengths[routes.rows[record]!]!);
    return kept;
  }

  /**
   * When a list with special tokens at its `ends` is cut to `count` items, returns how many of them
   * come from its start. The rest come from its end. Returns undefined if the kept items are simply
   * the range that `keptStart` and `keptCount` give.
   */
  keptHead({ ends }: PlannedColumn, length: number, count: number): number | undefined {
    const { overflow } = this.#rules;
    if (!ends || count === length || overflow === 'split') return undefined;
    const beforeClosing = Math.max(0, count - ends[1]);
    return overflow === 'keep-end' ? Math.min(ends[0], beforeClosing) : beforeClosing;
  }

  /** Whether the record loses part of its row. */
  isCut(routes: Routes, record: number): boolean {
    const row = routes.rows[record]!;
    for (let dimension = 0; dimension < routes.lengths.length; dimension++) {
      const length = routes.lengths[dimension]![row]!;
      if (dimension === routes.divided[record]) continue;
      if (this.keptCount(routes, record, dimension, length) < length) return true;
    }
    return false;
  }

  /** The narrowest bucket that holds every dimension, or -1 to drop the row. */
  #chooseBucket(kept: Int32Array, batch: Batch<Structure>, row: number): number {
    const { main, overflow } = this.#rules;
    const { caps } = this;
    if (main === null) return 0;
    let own = 0;
    while (kept[main]! > caps[own]![main]!) own++;
    for (let bucket = own; bucket < caps.length; bucket++)
      if (firstOver(kept, caps[bucket]!) < 0) return bucket;
    // Only widths that the config fixes for other dimensions can leave a row without a bucket.
    if (overflow === 'drop') return -1;
    if (overflow.startsWith('keep')) return own;
    const dimension = firstOver(kept, caps[own]!);
    throw this.#overflowError(batch, row, dimension, kept[dimension]!, caps[own]![dimension]!);
  }

  #overflowError(
    batch: Batch<Structure>,
    row: number,
    dimension: number,
    length: number,
    cap: number,
  ): DataError {
    const { columns, overflow, main, widths } = this.#rules;
    const reaches = ([at, axis]: [number, number]): boolean =>
      measureAxes(batch.columns[at]!, batch.rows, {})[axis]!.longest[row]! >= length;
    const [index, axis] = this.#leads[dimension]!.find(reaches)!;
    const column = columns[index]!;
    const found =
      column.shape.length === 1
        ? `${grouped(length)} values`
        : `length ${grouped(length)}${axis > 0 || raggedAxes(column).length > 1 ? ` on axis ${axis}` : ''}`;
    const isPinned = cap < this.#limits[dimension]!;
    const setting = isPinned
      ? "the pipeline's other-widths"
      : dimension === main && cap === widths.at(-1)
        ? '--widths and --length'
        : '--length';
    const choice =
      overflow === 'split'
        ? 'another --overflow, since split divides a row along one axis only'
        : '--overflow keep-start, keep-end, drop or split';
    return new DataError(
      `${placeOf(batch.origin, row)}: ${quoted(column.name)} has ${found}, over the length ${grouped(cap)}. ` +
        `Raise ${setting}, or choose ${choice}.`,
      {
        fixes: [
          ...OVERFLOW_FIXES.filter(({ change }) => change.overflow !== overflow),
          ...(isPinned ? [FREE_WIDTHS] : []),
        ],
      },
    );
  }
}
