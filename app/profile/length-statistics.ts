// Counts lengths and nulls over all the rows. It is pure, and takes a batch at a time.
import { descend, type Batch, type Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import { HistogramBuilder, type Histogram } from './histogram.js';
import { scramble } from './mix.js';
import { countNulls, measureAxes, rowsWithNulls, type NullReading } from './row-shapes.js';

export interface AxisStatistics {
  /** A count for each row or, on a jagged axis, for each list. */
  lengths: Histogram;
  /** The place of the first row whose lists differ in length on this axis. */
  jaggedAt?: string;
  /** It counts as varying, even if it has just one length here. */
  mayVary?: boolean;
  /** Equal for two axes whose longest lists agree in every row. */
  rowSignature: string;
  /** Equal for two inner axes whose lists all agree. */
  listSignature: string;
}

export interface ColumnStatistics {
  axes: AxisStatistics[];
  /** How many values are not null. */
  values: number;
  nullValues: number;
  nullLists: number;
  emptyLists: number;
  firstNull?: { place: string; row: number; list: boolean };
}

/** A 64-bit hash of a sequence of lengths, which does not depend on where batches end. */
class Signature {
  readonly #halves = new Int32Array(2);

  /**
   * Hashes the lengths that are at least `least`. Row r has the lengths from starts[r] to starts[r
   * + 1] or, without `starts`, only lengths[r].
   */
  add(firstRow: number, lengths: Int32Array, least: number, starts?: Int32Array): void {
    const halves = this.#halves;
    for (let at = 0, row = 0; at < lengths.length; at++) {
      if (starts) while (starts[row + 1]! <= at) row++;
      else row = at;
      if (lengths[at]! < least) continue;
      halves[0] = scramble((scramble(halves[0]! ^ lengths[at]!) + firstRow + row) | 0);
      halves[1] = scramble(scramble((halves[1]! + 1 + firstRow + row) | 0) ^ lengths[at]!);
    }
  }

  toString(): string {
    return this.#halves.join(':');
  }
}

function countZeros(lengths: Int32Array): number {
  let zeros = 0;
  for (let at = 0; (at = lengths.indexOf(0, at) + 1) > 0;) zeros++;
  return zeros;
}

class AxisCounter {
  readonly rows = new HistogramBuilder();
  readonly lists = new HistogramBuilder();
  readonly rowSignature = new Signature();
  readonly listSignature = new Signature();
  jaggedAt?: string;

  build(): AxisStatistics {
    return {
      lengths: (this.jaggedAt === undefined ? this.rows : this.lists).build(),
      jaggedAt: this.jaggedAt,
      rowSignature: this.rowSignature.toString(),
      listSignature: this.listSignature.toString(),
    };
  }
}

class ColumnCounter {
  readonly #axes: AxisCounter[];
  readonly #counts: Omit<ColumnStatistics, 'axes'> = {
    values: 0,
    nullValues: 0,
    nullLists: 0,
    emptyLists: 0,
  };

  constructor(rank: number) {
    this.#axes = Array.from({ length: rank }, () => new AxisCounter());
  }

  add(
    structure: Structure,
    { rows, origin, weights }: Batch<Structure>,
    firstRow: number,
    nulls: NullReading,
  ): void {
    const counts = this.#counts;
    const rank = this.#axes.length;
    for (const [axis, measured] of measureAxes(structure, rows, nulls).entries()) {
      const { longest, firstJagged, lists } = measured;
      const counter = this.#axes[axis]!;
      if (firstJagged >= 0) counter.jaggedAt ??= placeOf(origin, firstJagged);
      counter.rows.addEach(longest, weights);
      counter.rowSignature.add(firstRow, longest, 1);
      counts.emptyLists += countZeros(lists?.lengths ?? longest);
      if (!lists) continue;
      const { lengths, starts } = lists;
      const listWeights = weights && new Float64Array(lengths.length);
      weights?.forEach((weight, row) => listWeights!.fill(weight, starts[row], starts[row + 1]));
      counter.lists.addEach(lengths, listWeights);
      counter.listSignature.add(firstRow, lengths, 0, starts);
    }
    counts.values += descend(structure.levels, rows, 0, rank);
    for (let level = 0; level <= rank; level++) {
      countNulls(structure, rows, level)?.forEach((count, row) => {
        if (count === 0) return;
        counts[level < rank ? 'nullLists' : 'nullValues'] += count;
        if (firstRow + row < (counts.firstNull?.row ?? Infinity)) {
          counts.firstNull = {
            place: placeOf(origin, row),
            row: firstRow + row,
            list: level < rank,
          };
        }
      });
    }
  }

  build(): ColumnStatistics {
    const { values, nullValues } = this.#counts;
    return {
      ...this.#counts,
      values: values - nullValues,
      axes: this.#axes.map((axis) => axis.build()),
    };
  }
}

/**
 * How to measure a batch's nulls under the `nulls` setting. Under `error` a null list has no
 * length.
 */
export function nullReading(
  batch: Batch<Structure>,
  nulls: 'error' | 'fill' | 'drop',
): NullReading {
  return { empty: nulls === 'fill', dropped: nulls === 'drop' ? rowsWithNulls(batch) : undefined };
}

/** Lengths are measured after the `nulls` setting is applied. The other counts cover every row. */
export function lengthStatistics(
  data: DatasetStructure,
  nulls: 'error' | 'fill' | 'drop',
): ColumnStatistics[] {
  const counters = data.columns.map(({ rank }) => new ColumnCounter(rank));
  let firstRow = 0;
  for (const batch of data.structures()) {
    const reading = nullReading(batch, nulls);
    counters.forEach((counter, column) =>
      counter.add(batch.columns[column]!, batch, firstRow, reading),
    );
    firstRow += batch.rows;
  }
  return counters.map((counter, column) => {
    const statistics = counter.build();
    for (const [axis, kind] of data.columns[column]!.sequenceAxes?.entries() ?? [])
      if (kind === 'varying') statistics.axes[axis]!.mayVary = true;
    return statistics;
  });
}

/** An axis's length if it is the same in every row, or else how it varies. */
export type AxisKind = number | 'ragged' | 'jagged';

export function axisKinds({ axes }: ColumnStatistics): AxisKind[] {
  return axes.map(({ lengths, jaggedAt, mayVary }) => {
    if (jaggedAt !== undefined) return 'jagged';
    return lengths.length > 1 || mayVary ? 'ragged' : (lengths[0]?.[0] ?? 0);
  });
}

export function axesOfKind(kinds: readonly AxisKind[], ...wanted: AxisKind[]): number[] {
  return [...kinds.keys()].filter((axis) => wanted.includes(kinds[axis]!));
}

export function varyingAxes(kinds: readonly AxisKind[]): number[] {
  return axesOfKind(kinds, 'ragged', 'jagged');
}

/** With null for an axis that varies. */
export function shapeOf(kinds: readonly AxisKind[]): (number | null)[] {
  return kinds.map((kind) => (typeof kind === 'number' ? kind : null));
}

export function signatureOf({ jaggedAt, rowSignature, listSignature }: AxisStatistics): string {
  return jaggedAt === undefined ? rowSignature : `jagged ${listSignature}`;
}
