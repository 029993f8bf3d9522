// Merges rows that are identical as far as planning is concerned. Millions of rows often have only
// a few hundred distinct shapes. Planning from one weighted row per shape gives the same numbers,
// and reports the same first faulty row.
import {
  descend,
  itemsOfRow,
  splitsOf,
  validityAt,
  type Batch,
  type Structure,
} from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { fileOf } from '../columns/origin.js';
import { IntList } from '../columns/values.js';
import { countNulls, measureAxes, NO_LIST } from './row-shapes.js';

/** A DatasetStructure as plain data. */
export interface DistinctShapes extends Omit<DatasetStructure, 'structures' | 'labels'> {
  batches: Batch<Structure>[];
  /** A rough measure of the cost of one pass over the batches. */
  work: number;
}

interface Sample {
  batch: Batch<Structure>;
  row: number;
  split: number;
  weight: number;
  measures: number[];
  values: number;
}

const ROW_WORK = 10;
const BATCH_WORK = 400;

/**
 * The lengths and null counts by which rows are compared. `unique` flags the rows that these do not
 * fully describe (jagged rows, or those with null inner lists), which are never merged.
 */
function measure({ rows, columns }: Batch<Structure>): { all: Int32Array[]; unique: Uint8Array } {
  const unique = new Uint8Array(rows);
  const none = new Int32Array(rows);
  const all = columns.flatMap((structure) => {
    const { levels } = structure;
    const axes = measureAxes(structure, rows, {});
    for (let axis = 1; axis < levels.length; axis++) {
      const { longest, firstJagged } = axes[axis]!;
      const nulls = countNulls(structure, rows, axis);
      if (!nulls && firstJagged < 0) continue;
      for (let row = 0; row < rows; row++) {
        if (
          nulls?.[row] ||
          itemsOfRow(levels, row, axis + 1) !== itemsOfRow(levels, row, axis) * longest[row]!
        )
          unique[row] = 1;
      }
    }
    const nullRows = levels.length > 0 ? [countNulls(structure, rows, 0) ?? none] : [];
    const nullValues = countNulls(structure, rows, levels.length) ?? none;
    return [...axes.map(({ longest }) => longest), ...nullRows, nullValues];
  });
  return { all, unique };
}

function takeStructure(samples: readonly Sample[], column: number): Structure {
  const sources = samples.map(({ batch, row }) => ({ structure: batch.columns[column]!, row }));
  const rank = sources[0]!.structure.levels.length;
  const eachItem = (level: number, visit: (structure: Structure, item: number) => void): void => {
    for (const { structure, row } of sources) {
      const end = descend(structure.levels, row + 1, 0, level);
      for (let item = descend(structure.levels, row, 0, level); item < end; item++)
        visit(structure, item);
    }
  };
  const validity = (level: number): Uint8Array | undefined => {
    if (!sources.some(({ structure }) => validityAt(structure, level))) return undefined;
    const flags = new IntList();
    eachItem(level, (structure, item) => flags.push(validityAt(structure, level)?.[item] ?? 1));
    return Uint8Array.from(flags.toArray());
  };
  const levels = Array.from({ length: rank }, (_, level) => {
    const ends = new IntList();
    let total = 0;
    ends.push(0);
    eachItem(level, (structure, item) => {
      const { offsets } = structure.levels[level]!;
      ends.push((total += offsets[item + 1]! - offsets[item]!));
    });
    return { offsets: ends.toArray().slice(), valid: validity(level) };
  });
  const shapes = sources.some(({ structure }) => structure.shapes)
    ? Int32Array.from(
        sources.flatMap(({ structure, row }) =>
          levels.map((_, axis) => structure.shapes?.[row * rank + axis] ?? NO_LIST),
        ),
      )
    : undefined;
  return { levels, valid: validity(rank), shapes };
}

function takeBatch(samples: readonly Sample[]): Batch<Structure> {
  const { split, origin, columns } = samples[0]!.batch;
  const pick = (key: 'lines' | 'numbers'): Float64Array | undefined =>
    origin[key] && Float64Array.from(samples, ({ batch, row }) => batch.origin[key]![row]!);
  return {
    rows: samples.length,
    split,
    splits: Int32Array.from(samples, (sample) => sample.split),
    origin: {
      ...origin,
      files: origin.files && samples.map(({ batch, row }) => fileOf(batch.origin, row)),
      lines: pick('lines'),
      numbers: pick('numbers'),
      items: origin.items?.map((_, depth) =>
        Int32Array.from(samples, ({ batch, row }) => batch.origin.items![depth]![row]!),
      ),
    },
    columns: columns.map((_, column) => takeStructure(samples, column)),
    weights: Float64Array.from(samples, ({ weight }) => weight),
  };
}

/** Whether two batches' rows can share a batch, which has one file and one way to locate a row. */
function areAlike({ origin: a }: Batch<Structure>, { origin: b }: Batch<Structure>): boolean {
  return (
    (a.files ? !!b.files : !b.files && a.file === b.file) &&
    !a.lines === !b.lines &&
    !a.numbers === !b.numbers
  );
}

/**
 * The first row of each distinct shape, weighted by how many rows have that shape. Returns
 * undefined if a pass over the result would cost more than `mostWork`. Split shares cannot be drawn
 * from the result.
 */
export function distinctShapes(
  data: DatasetStructure,
  mostWork: number,
): DistinctShapes | undefined {
  const runs: Sample[][] = [];
  const splitNames = [...data.splitRows.keys()];
  const bySplit = splitNames.map(() => new Map<number, Sample[]>());
  let work = 0;
  let valuesLeft = 0;

  const keep = (
    batch: Batch<Structure>,
    row: number,
    split: number,
    measures: number[],
  ): Sample => {
    const sample = { batch, row, split, weight: 0, measures, values: 0 };
    for (const { levels, valid } of batch.columns) {
      work += levels.reduce((sum, _, level) => sum + itemsOfRow(levels, row, level), ROW_WORK);
      const values = itemsOfRow(levels, row, levels.length);
      if (valid) work += values;
      sample.values = Math.max(sample.values, values);
    }
    // Offsets are int32, so a new batch starts before they could overflow.
    if (sample.values >= valuesLeft || !areAlike(runs.at(-1)![0]!.batch, batch)) {
      runs.push([]);
      valuesLeft = 2 ** 31;
      work += BATCH_WORK;
    }
    valuesLeft -= sample.values;
    runs.at(-1)!.push(sample);
    return sample;
  };

  for (const batch of data.structures()) {
    const { all, unique } = measure(batch);
    const splits = splitsOf(batch, splitNames);
    const hashes = new Int32Array(batch.rows);
    for (const numbers of all) {
      for (let row = 0; row < batch.rows; row++)
        hashes[row] = Math.imul(hashes[row]! ^ numbers[row]!, 0x01000193);
    }
    for (let row = 0; row < batch.rows; row++) {
      const hash = hashes[row]! >> 2;
      const known = bySplit[splits[row]!]!;
      const alike = unique[row] ? [] : (known.get(hash) ?? []);
      let sample = alike.find(({ measures }) => all.every((own, at) => own[row] === measures[at]));
      if (!sample) {
        sample = keep(
          batch,
          row,
          splits[row]!,
          all.map((own) => own[row]!),
        );
        if (work > mostWork) return undefined;
        if (!unique[row]) known.set(hash, [...alike, sample]);
      }
      sample.weight += batch.weights ? batch.weights[row]! : 1;
    }
  }
  const { columns, splitRows, shares, skipped, steps } = data;
  return { columns, splitRows, shares, skipped, steps, batches: runs.map(takeBatch), work };
}

export function asStructure({ batches, ...rest }: DistinctShapes): DatasetStructure {
  return { ...rest, structures: () => batches };
}
