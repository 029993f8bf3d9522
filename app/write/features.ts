// Turns one column of a batch into the features of some records.
import type { Column } from '../columns/batch.js';
import { denseRuns } from '../columns/runs.js';
import { fillNulls } from '../columns/take.js';
import { IntList, valuesOf, type Values } from '../columns/values.js';
import { countUp } from '../columns/vectors.js';
import type { Engine } from '../engines/engine.js';
import type { Router, Routes } from '../plan/route.js';
import type { StoredColumn, StoredTensor } from '../plan/storage.js';
import { cellsOf, paddedShape, raggedAxes, type Plan, type PlannedColumn } from '../plan/types.js';
import { native, type Cells, type FeatureColumn } from '../system/native.js';
import { castValues, scalarOf } from '../values/cast.js';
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
  readonly #stored: StoredColumn;
  readonly #engine: Engine;
  readonly #fill: Values;
  readonly #hasPadding: boolean;

  constructor(plan: Plan, index: number, stored: StoredColumn, engine: Engine) {
    const column = plan.columns[index]!;
    this.#hasPadding = plan.ledger.columns[index]!.padding > 0;
    this.#plan = plan;
    this.#column = column;
    this.#stored = stored;
    this.#engine = engine;
    this.#fill = scalarOf(stored.values.dtype, column.padValue);
  }

  /** Readies a batch's values: in the dtype that is stored, where that shows, and with the nulls filled. */
  prepare(source: Column): Column {
    const { dtype, encoding } = this.#stored.values;
    const filled = this.#column.valid && source.valid;
    const values =
      encoding !== 'int64' || filled ? castValues(source.values, dtype) : source.values;
    if (this.#hasPadding && !this.holdsPadValue) {
      const stored = values.offsets
        ? { data: this.#fill.data, misfits: [] }
        : native().castValues(this.#fill, values.dtype);
      this.holdsPadValue =
        stored.misfits.length === 0 && native().containsValue(values, source.valid, stored.data);
    }
    return { ...source, values: filled ? fillNulls(values, filled, this.#fill) : values };
  }

  /** `records` are places in `routes`, and `source` comes from prepare. */
  features(source: Column, router: Router, routes: Routes, records: Int32Array): FeatureColumn[] {
    const [plan, column] = [this.#plan, this.#column];
    const { values, valid, padding } = this.#stored;
    const rank = column.shape.length;
    const padded = padding !== undefined && plan.store !== 'compact';
    const placed = (withPadding: boolean): Placement => {
      const listAxes = withPadding
        ? column.jagged
        : (values.rowLengthKeys ?? []).map((_, level) => level + 1);
      return place(plan, column, source, router, routes, records, listAxes, withPadding);
    };
    const placement = placed(padded);
    const { runs, firstRuns, block, shapes, listLengths } = placement;
    this.written += placement.written;

    // The keys that TFDS reads describe the tensor as it is stored, padding and all.
    const stored = (): number[][] => {
      const bucketShapes = plan.buckets.map((bucket) => paddedShape(column, bucket));
      return Array.from(records, (record) => bucketShapes[routes.buckets[record]!]!);
    };
    const storedShapes = (): RecordInts =>
      padded
        ? fromShapes(stored(), (shape) => shape)
        : pickAxes(shapes, rank, [...column.shape.keys()]);
    const storedLists = (axis: number): RecordInts =>
      padded
        ? fromShapes(stored(), (shape) =>
            Array<number>(cellsOf(shape.slice(0, axis))).fill(shape[axis]!),
          )
        : listLengths.get(axis)!;
    const tensorFeatures = (
      { dtype, key, encoding, shapeKey, rowLengthKeys }: StoredTensor,
      cells: Cells,
    ): FeatureColumn[] => [
      {
        ...cells,
        key,
        encoding,
        values: encoding === 'raw' ? castValues(cells.values, dtype) : cells.values,
        cellsPerString: rowLengthKeys && block,
      },
      ...(shapeKey === undefined ? [] : [intFeature(shapeKey, storedShapes())]),
      ...(rowLengthKeys ?? []).map((lengthKey, level) =>
        intFeature(lengthKey, storedLists(level + 1)),
      ),
    ];

    const cells = { values: source.values, fill: this.#fill, runs, firstRuns };
    const features = tensorFeatures(values, block > 0 ? this.#engine.lay(cells, block) : cells);
    if (valid) {
      const flags = valuesOf('bool', source.valid ?? new Uint8Array(source.values.length).fill(1));
      features.push(...tensorFeatures(valid, { values: flags, fill: FALSE, runs, firstRuns }));
    }
    if (padding) {
      features.push(intFeature(padding.length, pickAxes(shapes, rank, raggedAxes(column))));
      const lists = padded || column.jagged.length === 0 ? listLengths : placed(true).listLengths;
      for (const { axis, name } of padding.rowLengths)
        features.push(intFeature(name, lists.get(axis)!));
    }
    return features;
  }
}
