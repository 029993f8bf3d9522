// Tells which rows of a batch pass a filter.
import { countByRow, type Batch, type Column, type Structure } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import type { LengthSpan, RowFilter } from '../config/advice.js';
import { Router } from '../plan/route.js';
import { countNulls, measureAxes } from '../profile/row-shapes.js';
import { looksNumeric } from '../sources/csv/rows.js';
import { castValues } from '../values/cast.js';
import { shortFloat32, valueReader } from '../values/cell.js';
import type { PlannedRows } from './selection.js';

/** Batches must come in order, from the first. */
export type RowTest = (batch: Batch<Structure>, index: number) => (row: number) => boolean;

function anyOf(counts: readonly (Int32Array | undefined)[]): (row: number) => boolean {
  return (row) => counts.some((own) => own !== undefined && own[row]! > 0);
}

function listsWithin(structure: Structure, rows: number, axis: number, span: Span): Int32Array {
  const { offsets, valid } = structure.levels[axis]!;
  return countByRow(structure, rows, axis, (list) => {
    return valid?.[list] !== 0 && isWithin(offsets[list + 1]! - offsets[list]!, span);
  });
}

type Span = Pick<LengthSpan, 'from' | 'to'>;

function isWithin(length: number, { from, to }: Span): boolean {
  return length >= from && length <= to;
}

function outcomeTest({ plan, rows }: PlannedRows, outcome: 'cut' | 'dropped' | 'divided'): RowTest {
  const router = new Router(plan, rows);
  return (batch) => {
    const routes = router.route(batch);
    const flags = new Uint8Array(batch.rows).fill(Number(outcome === 'dropped'));
    for (let record = 0; record < routes.count; record++) {
      if (routes.pieces[record] !== 0) continue;
      flags[routes.rows[record]!] = Number(
        outcome === 'cut'
          ? router.isCut(routes, record)
          : outcome === 'divided' && routes.divided[record]! >= 0,
      );
    }
    return (row) => flags[row] === 1;
  };
}

function valueTest(
  { values }: Column,
  kind: 'not-finite' | 'rounded' | 'stray-text',
): (index: number) => boolean {
  if (kind === 'stray-text') {
    const valueAt = valueReader(values);
    return (index) => valueAt(index) !== '' && !looksNumeric(valueAt(index) as string);
  }
  const { data } = castValues(values, 'float64');
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  return (index) => {
    const value = view.getFloat64(index * 8, true);
    if (!Number.isFinite(value)) return kind === 'not-finite';
    if (kind === 'not-finite' || Math.fround(value) === value) return false;
    // The source text is gone, so the shortest decimal that gives this float64 stands in for it.
    const digits = value.toExponential().replace(/^-|\.|e.*/g, '').length;
    const single = Math.fround(value);
    return shortFloat32(single) !== value && Number(single.toPrecision(digits)) !== value;
  };
}

export function columnIndex({ columns }: Pick<Dataset, 'columns'>, name: string): number {
  const index = columns.findIndex((column) => column.name === name);
  if (index < 0) throw new Error(`There is no column ${name}`);
  return index;
}

export function rowTest(
  dataset: Dataset,
  filter: Exclude<RowFilter, { kind: 'all' | 'skipped' }>,
  planned: () => PlannedRows,
): RowTest {
  const structureOf = (batch: Batch<Structure>, name: string): Structure =>
    batch.columns[columnIndex(dataset, name)]!;
  switch (filter.kind) {
    case 'cut':
    case 'dropped':
    case 'divided':
      return outcomeTest(planned(), filter.kind);
    case 'lists': {
      const { column, axis } = filter.span;
      return (batch) =>
        anyOf([listsWithin(structureOf(batch, column), batch.rows, axis, filter.span)]);
    }
    case 'longest':
      return (batch) => {
        const lengths = filter.spans.map(
          ({ column, axis }) =>
            measureAxes(structureOf(batch, column), batch.rows, {})[axis]!.longest,
        );
        return (row) => filter.spans.every((span, at) => isWithin(lengths[at]![row]!, span));
      };
    case 'nulls':
      return (batch) => {
        const structure = structureOf(batch, filter.column);
        const depths = [...structure.levels.keys(), structure.levels.length];
        return anyOf(depths.map((level) => countNulls(structure, batch.rows, level)));
      };
    case 'empty':
      return (batch) => {
        const structure = structureOf(batch, filter.column);
        const empty = { from: 0, to: 0 };
        return anyOf(
          structure.levels.map((_, axis) => listsWithin(structure, batch.rows, axis, empty)),
        );
      };
    default: {
      const { kind } = filter;
      return ({ rows }, index) => {
        const column = dataset.batchAt(index).columns[columnIndex(dataset, filter.column)]!;
        const test = valueTest(column, kind);
        const real = (at: number): boolean => column.valid?.[at] !== 0 && test(at);
        return anyOf([countByRow(column, rows, column.levels.length, real)]);
      };
    }
  }
}
