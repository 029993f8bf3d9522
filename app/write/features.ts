// Turns one column of a batch into the features of some records.
import type { Column } from '../columns/batch.js';
import { denseRuns } from '../columns/runs.js';
import { fillNulls } from '../columns/take.js';
import { IntList, valuesOf, type Values } from '../columns/values.js';
import { countUp } from '../columns/vectors.js';
import type { Engine } from '../engines/engine.js';
import type { StoredRecordTensor } from '../plan/record-tensors.js';
import type { Router, Routes } from '../plan/route.js';
import type { StoredTensor } from '../plan/storage.js';
import { strategyFor } from '../plan/strategies/list.js';
import { cellsOf, paddedShape, raggedAxes, type Plan, type PlannedColumn } from '../plan/types.js';
import { native, type Cells, type FeatureColumn } from '../system/native.js';
import { castValues, scalarOf } from '../values/cast.js';
import type { ImageFeature } from './encode-images.js';
import { place, type Placement, type RecordInts } from './placement.js';

export const ZERO = valuesOf('int32', Int32Array.of(0));
export const FALSE = valuesOf('bool', Uint8Array.of(0));

export function intFeature(key: string, { values, ends }: RecordInts): FeatureColumn {
  return {
    key,
    encoding: 'int64',
    values: valuesOf('int32', values),
    fill: ZERO,
    ...denseRuns(ends),
  };
}

/** Some of the axes, from the `shapes` of a placement. */
function pickAxes(shapes: Int32Array, rank: number, axes: readonly number[]): RecordInts {
  const records = shapes.length / rank;
  const ends = countUp(records + 1, axes.length);
  if (axes.length === rank) return { values: shapes, ends };
  const values = new Int32Array(records * axes.length);
  for (let record = 0, at = 0; record < records; record++)
    for (const axis of axes) values[at++] = shapes[record * rank + axis]!;
  return { values, ends };
}

/** What `describe` gives for each record's padded shape. */
function fromShapes(
  shapes: readonly number[][],
  describe: (shape: number[]) => readonly number[],
): RecordInts {
  const values = new IntList();
  const ends = new Int32Array(shapes.length + 1);
  for (const [record, shape] of shapes.entries()) {
    for (const value of describe(shape)) values.push(value);
    ends[record + 1] = values.length;
  }
  return { values: values.toArray(), ends };
}

export class ColumnWriter {
  /** The values written so far, without padding. */
  written = 0;
  /** The column is padded, and its pad value was among the real values of some batch. */
  holdsPadValue = false;
  readonly #plan: Plan;
  readonly #column: PlannedColumn;
  readonly #tensors: readonly StoredRecordTensor[];
  readonly #values: StoredTensor;
  readonly #isPadded: boolean;
  readonly #hasMask: boolean;
  readonly #engine: Engine;
  readonly #fill: Values;

  /**
   * `tensors` are one column's stored tensors, its values first. `hasMask` says whether the loader
   * gives the column with padding.
   */
  constructor(
    plan: Plan,
    tensors: readonly StoredRecordTensor[],
    engine: Engine,
    hasMask: boolean,
  ) {
    this.#hasMask = hasMask;
    const { column, stored } = tensors[0]!;
    this.#plan = plan;
    this.#column = column;
    this.#tensors = tensors;
    this.#values = stored;
    this.#isPadded = strategyFor(plan).pads && column.shape.includes(null);
    this.#engine = engine;
    this.#fill = scalarOf(stored.dtype, column.padValue);
  }

  /**
   * Prepares a batch's values: fills the nulls, and casts to the stored dtype if the encoding or
   * the filling depends on it.
   */
  prepare(source: Column): Column {
    const { dtype, encoding } = this.#values;
    const filled = this.#column.valid && source.valid;
    const values =
      encoding !== 'int64' || filled ? castValues(source.values, dtype) : source.values;
    if (this.#hasMask && !this.holdsPadValue) {
      const stored = values.offsets
        ? { data: this.#fill.data, misfits: [] }
        : native().castValues(this.#fill, values.dtype);
      this.holdsPadValue =
        stored.misfits.length === 0 && native().containsValue(values, source.valid, stored.data);
    }
    return { ...source, values: filled ? fillNulls(values, filled, this.#fill) : values };
  }

  /** `records` are indices into `routes`, and `source` comes from `prepare`. */
  features(source: Column, router: Router, routes: Routes, records: Int32Array): ImageFeature[] {
    const [plan, column] = [this.#plan, this.#column];
    const rank = column.shape.length;
    const padded = this.#isPadded && plan.store !== 'compact';
    const placed = (withPadding: boolean): Placement => {
      const listAxes = withPadding
        ? column.jagged
        : (this.#values.rowLengthKeys ?? []).map((_, level) => level + 1);
      return place(plan, column, source, router, routes, records, listAxes, withPadding);
    };
    const placement = placed(padded);
    const { runs, firstRuns, block, shapes, listLengths } = placement;
    this.written += placement.written;

    // The keys that TFDS reads describe the tensor as it is stored, padding and all.
    const paddedShapes = (): number[][] => {
      const bucketShapes = plan.buckets.map((bucket) => paddedShape(column, bucket));
      return Array.from(records, (record) => bucketShapes[routes.buckets[record]!]!);
    };
    const storedShapes = (): RecordInts =>
      padded
        ? fromShapes(paddedShapes(), (shape) => shape)
        : pickAxes(shapes, rank, [...column.shape.keys()]);
    const storedLists = (axis: number): RecordInts =>
      padded
        ? fromShapes(paddedShapes(), (shape) =>
            Array<number>(cellsOf(shape.slice(0, axis))).fill(shape[axis]!),
          )
        : listLengths.get(axis)!;
    const tensorFeatures = (
      { dtype, key, encoding, codec, shapeKey, rowLengthKeys }: StoredTensor,
      cells: Cells,
    ): ImageFeature[] => [
      {
        ...cells,
        key,
        encoding,
        values: encoding === 'raw' ? castValues(cells.values, dtype) : cells.values,
        cellsPerString: rowLengthKeys && block,
        images: codec && { codec, shapes },
      },
      ...(shapeKey === undefined ? [] : [intFeature(shapeKey, storedShapes())]),
      ...(rowLengthKeys ?? []).map((lengthKey, level) =>
        intFeature(lengthKey, storedLists(level + 1)),
      ),
    ];

    return this.#tensors.flatMap(({ role, stored, axis }) => {
      if (role === 'length')
        return intFeature(stored.key, pickAxes(shapes, rank, raggedAxes(column)));
      if (role === 'row-lengths')
        return intFeature(stored.key, (padded ? placement : placed(true)).listLengths.get(axis!)!);
      if (role === 'valid') {
        const flags = source.valid ?? new Uint8Array(source.values.length).fill(1);
        return tensorFeatures(stored, {
          values: valuesOf('bool', flags),
          fill: FALSE,
          runs,
          firstRuns,
        });
      }
      const cells = { values: source.values, fill: this.#fill, runs, firstRuns };
      return tensorFeatures(stored, block > 0 ? this.#engine.lay(cells, block) : cells);
    });
  }
}
