// Puts columns of numbers side by side, on a new last axis.
import * as z from 'zod';
import { MAX_RANK } from '../../base/limits.js';
import { quoted } from '../../base/wording.js';
import { columnIn, rowStarts, type Batch, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isFloat, isText, sizeBytes, widerDtype, type Dtype } from '../../columns/dtype.js';
import { valuesOf, type Values } from '../../columns/values.js';
import { countUp } from '../../columns/vectors.js';
import { castValues } from '../../values/cast.js';
import { pickRows } from '../../values/pick-rows.js';
import type { StepContext } from '../context.js';
import { pairUp, vectorOf } from '../expressions/vector.js';
import { COLUMN_LIST_HELP, newName, defineStep, someColumns, type Fail } from '../kind.js';
import { exactFloats, narrowingFor } from '../made-floats.js';

/** Bools count as 0 and 1. Floats beside other numbers are float64 until they narrow. */
function commonDtype(infos: readonly ColumnInfo[]): Dtype {
  const dtypes = [...new Set(infos.filter(({ untyped }) => !untyped).map(({ dtype }) => dtype))];
  if (dtypes.length < 2) return dtypes[0] ?? 'int64';
  if (dtypes.some((dtype) => isFloat(dtype) || dtype === 'uint64')) return 'float64';
  return dtypes.filter((dtype): boolean => dtype !== 'bool').reduce(widerDtype);
}

function haveSameLists(a: Column, b: Column): boolean {
  return a.levels.every(({ offsets }, depth) => {
    const other = b.levels[depth]?.offsets;
    return (
      other === offsets ||
      (other?.length === offsets.length && other.every((own, at) => own === offsets[at]))
    );
  });
}

/** A value of `column` for each of the lead's. A row's single value repeats along the lead's lists. */
function beside(lead: Column, column: Column, rows: number, fail: Fail): Column {
  if (haveSameLists(lead, column)) return column;
  const [leadStarts, starts] = [lead, column].map(({ levels }) =>
    rowStarts(levels, rows, levels.length),
  ) as [Int32Array, Int32Array];
  const unlike = (row: number): void =>
    fail(
      row,
      `the lists of ${quoted(lead.name)} and ${quoted(column.name)} differ in length, so they cannot be stacked. Correct the row.`,
    );
  if (column.levels.length > 0) pairUp(vectorOf(lead), vectorOf(column), rows, unlike);
  const places = new Int32Array(lead.values.length);
  for (let row = 0; row < rows; row++) {
    const [first, end] = [leadStarts[row]!, leadStarts[row + 1]!];
    if (column.levels.length === 0) places.fill(row, first, end);
    else if (starts[row + 1]! - starts[row]! !== end - first) unlike(row);
    else for (let at = first; at < end; at++) places[at] = starts[row]! + at - first;
  }
  const flat = { ...column, levels: [], shapes: undefined };
  // Where there is no value to take, all the rows with any are bad ones.
  return column.values.length === 0 ? lead : { ...pickRows(flat, places), levels: lead.levels };
}

/** Value i of part p becomes value i * parts + p. */
function interleave(parts: readonly Uint8Array[], valueBytes: number): Uint8Array {
  const joined = new Uint8Array(parts[0]!.length * parts.length);
  const isWords = valueBytes % 4 === 0 && parts.every(({ byteOffset }) => byteOffset % 4 === 0);
  const unitsOf = (bytes: Uint8Array): Int32Array | Uint8Array =>
    isWords ? new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) : bytes;
  const [units, width] = [unitsOf(joined), isWords ? valueBytes / 4 : valueBytes];
  for (const [part, bytes] of parts.entries()) {
    const own = unitsOf(bytes);
    for (let unit = 0; unit < width; unit++)
      for (
        let from = unit, to = part * width + unit;
        from < own.length;
        from += width, to += width * parts.length
      )
        units[to] = own[from]!;
  }
  return joined;
}

function stackColumns(
  batch: Batch,
  infos: readonly ColumnInfo[],
  lead: string,
  dtype: Dtype,
  fail: Fail,
): Omit<Column, 'name'> {
  const byName = new Map(batch.columns.map((column) => [column.name, column]));
  const first = columnIn(batch, lead);
  const parts = infos.map(({ name }) => beside(first, byName.get(name)!, batch.rows, fail));
  const valuesAs = (column: Column): Values =>
    dtype === 'float64'
      ? valuesOf(dtype, exactFloats(column, batch.rows, fail))
      : castValues(column.values, dtype);
  const { length } = first.values;
  const data = interleave(
    parts.map((column) => valuesAs(column).data),
    sizeBytes(dtype),
  );
  const allValid = new Uint8Array(length).fill(1);
  return {
    dtype,
    levels: [...first.levels, { offsets: countUp(length + 1, parts.length) }],
    values: { dtype, length: length * parts.length, data },
    valid: parts.some(({ valid }) => valid)
      ? interleave(
          parts.map(({ valid }) => valid ?? allValid),
          1,
        )
      : undefined,
  };
}

function requireNumbers(
  infos: readonly ColumnInfo[],
  lead: ColumnInfo,
  context: StepContext,
): void {
  for (const info of infos) {
    if (isText(info.dtype) && info.isFromCells)
      throw context.refusal(
        `${quoted(info.name)} holds text, and only numbers can be stacked. If a word such as NA marks its gaps, pass --missing NA. For categories, use vocab first.`,
      );
    if (isText(info.dtype)) throw context.unfit(info, 'numbers');
    if (info.rank > 0 && info.rank < lead.rank)
      throw context.unfit(info, `single values, or lists as deep as those of ${quoted(lead.name)}`);
  }
  if (lead.rank === MAX_RANK)
    throw context.refusal(`lists may be nested at most ${MAX_RANK} deep.`);
}

export const stack = defineStep({
  name: 'stack',
  primitive: 'map',
  summary:
    'Replaces columns of numbers by one column that has them as its last axis. The manifest names the features.',
  examples: ['stack: {into: x, columns: [s1..s21]}'],
  settings: z.strictObject({
    into: newName.describe('the new column'),
    columns: someColumns.describe(COLUMN_LIST_HELP),
  }),
  columns: (names, { into, columns }) => names.merge(names.match(columns), into),
  prepare({ into }, context) {
    const infos = context.columnsRead;
    const lead = infos.reduce((deepest, info) => (info.rank > deepest.rank ? info : deepest));
    requireNumbers(infos, lead, context);
    const dtype = commonDtype(infos);
    const features = infos.map(({ name }) => name);
    const rounded = infos.reduce((sum, info) => sum + info.rounded, 0);
    const traits = { features, rounded, sequenceAxes: lead.sequenceAxes };
    return {
      traits: new Map([[into, { ...traits, ...(dtype === 'float64' && narrowingFor(infos)) }]]),
      map: (batch, fail) => [{ name: into, ...stackColumns(batch, infos, lead.name, dtype, fail) }],
      finish: () => ({ columns: features }),
    };
  },
});
