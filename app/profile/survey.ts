// Counts lengths and nulls over all the rows. It is pure, and takes a batch at a time.
import { descend, type Batch, type Outline } from '../columns/batch.js';
import type { DataOutline } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import { HistogramBuilder, type Histogram } from './histogram.js';
import { mix } from './mix.js';
import { countNulls, measureAxes, NO_LIST, rowsWithNulls, type NullReading } from './row-shapes.js';

export interface AxisSurvey {
  /** A count for each row or, on a jagged axis, for each list. */
  lengths: Histogram;
  /** The place of the first row whose lists differ in length on this axis. */
  jaggedAt?: string;
  /** Equal for two axes whose longest lists agree in every row. */
  rowSignature: string;
  /** Equal for two inner axes whose lists all agree. */
  listSignature: string;
}

export interface ColumnSurvey {
  axes: AxisSurvey[];
  /** Those that are not null. */
  values: number;
  nullValues: number;
  nullLists: number;
  emptyLists: number;
  firstNull?: { place: string; row: number; list: boolean };
}

/** A 64-bit hash of a sequence of lengths, which does not depend on where batches end. */
class Signature {
  #low = 0;
  #high = 0;

  add(row: number, length: number): void {
    if (length <= 0) return;
    this.#low = mix(this.#low + length, row);
    this.#high = mix(this.#high ^ row, length);
  }

  toString(): string {
    return `${this.#low}:${this.#high}`;
  }
}

class AxisCounter {
  readonly rows = new HistogramBuilder();
  readonly lists = new HistogramBuilder();
  readonly rowSignature = new Signature();
  readonly listSignature = new Signature();
  jaggedAt?: string;

  build(): AxisSurvey {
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
  readonly #counts: Omit<ColumnSurvey, 'axes'> = {
    values: 0,
    nullValues: 0,
    nullLists: 0,
    emptyLists: 0,
  };

  constructor(rank: number) {
    this.#axes = Array.from({ length: rank }, () => new AxisCounter());
  }

  add(
    outline: Outline,
    { rows, origin, weights }: Batch<Outline>,
    firstRow: number,
    nulls: NullReading,
  ): void {
    const counts = this.#counts;
    const rank = this.#axes.length;
    const measured = measureAxes(outline, rows, nulls, (axis, row, length) => {
      const counter = this.#axes[axis]!;
      counter.lists.add(length, weights ? weights[row]! : 1);
      counter.listSignature.add(firstRow + row, length + 1);
      if (length === 0) counts.emptyLists++;
    });
    for (const [axis, { longest, firstJagged }] of measured.entries()) {
      const counter = this.#axes[axis]!;
      if (firstJagged >= 0) counter.jaggedAt ??= placeOf(origin, firstJagged);
      for (let row = 0; row < rows; row++) {
        const length = longest[row]!;
        if (length === NO_LIST) continue;
        counter.rows.add(length, weights ? weights[row]! : 1);
        counter.rowSignature.add(firstRow + row, length);
        if (axis === 0 && length === 0) counts.emptyLists++;
      }
    }
    counts.values += descend(outline.levels, rows, 0, rank);
    for (let level = 0; level <= rank; level++) {
      countNulls(outline, rows, level)?.forEach((count, row) => {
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

  build(): ColumnSurvey {
    const { values, nullValues } = this.#counts;
    return {
      ...this.#counts,
      values: values - nullValues,
      axes: this.#axes.map((axis) => axis.build()),
    };
  }
}

/** How the `nulls` setting takes the nulls of a batch. Under `error` a null list has no length. */
export function nullReading(batch: Batch<Outline>, nulls: 'error' | 'fill' | 'drop'): NullReading {
  return { empty: nulls === 'fill', dropped: nulls === 'drop' ? rowsWithNulls(batch) : undefined };
}

/** The lengths are those of the rows as `nulls` leaves them; the other counts are of every row. */
export function survey(data: DataOutline, nulls: 'error' | 'fill' | 'drop'): ColumnSurvey[] {
  const counters = data.columns.map(({ rank }) => new ColumnCounter(rank));
  let firstRow = 0;
  for (const batch of data.outlines()) {
    const reading = nullReading(batch, nulls);
    counters.forEach((counter, column) =>
      counter.add(batch.columns[column]!, batch, firstRow, reading),
    );
    firstRow += batch.rows;
  }
  return counters.map((counter) => counter.build());
}

/** What all the rows show of each axis: its one length, or how it varies. */
export type AxisKind = number | 'ragged' | 'jagged';

export function axisKinds({ axes }: ColumnSurvey): AxisKind[] {
  return axes.map(({ lengths, jaggedAt }) => {
    if (jaggedAt !== undefined) return 'jagged';
    return lengths.length > 1 ? 'ragged' : (lengths[0]?.[0] ?? 0);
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

export function signatureOf({ jaggedAt, rowSignature, listSignature }: AxisSurvey): string {
  return jaggedAt === undefined ? rowSignature : `jagged ${listSignature}`;
}
