// Turns records back into the rows that they were made from: strips padding and unpacks packs.
import type { Column } from '../columns/batch.js';
import { ColumnBuilder, type Tensor } from '../columns/builder.js';
import { tensorAt } from '../columns/rows.js';
import { takeValues, type Ranges } from '../columns/take.js';
import type { StoredTensor } from '../plan/storage.js';
import {
  blockCells,
  cellsOf,
  lastRaggedAxis,
  packedGroup,
  padsLeft,
  type PlannedColumn,
} from '../plan/types.js';
import type { Manifest } from './manifest.js';
import type { RecordGroup } from './shard-records.js';

function unpad(
  { plan }: Manifest,
  group: RecordGroup,
  index: number,
  tensor: StoredTensor,
): Column {
  const column = group.columns[index]!;
  const [last, block] = [lastRaggedAxis(column), blockCells(column)];
  const inner = column.shape.slice(last + 1) as number[];
  const builder = new ColumnBuilder(tensor.dtype, column.shape.length);
  const shapes: number[] = [];
  for (let record = 0; record < group.count; record++) {
    const { shape, lists, padded } = group.extents(index, record);
    const values = group.values(tensor, record);
    const seen = shape.map(() => 0);
    let taken = 0;
    // `list` counts the lists on this axis, padding included.
    const add = (axis: number, list: number): void => {
      const length = lists.get(axis)?.[padded ? list : seen[axis]!++] ?? shape[axis]!;
      const width = padded?.[axis] ?? length;
      const first = list * width + (padsLeft(plan, index) ? width - length : 0);
      builder.addList(axis, length);
      if (axis < last) {
        for (let item = 0; item < length; item++) add(axis + 1, first + item);
        return;
      }
      const start = padded ? first : (taken += length) - length;
      builder.addBlocks(
        length,
        inner,
        takeValues(values, [[start * block, (start + length) * block]]),
      );
    };
    if (last < 0) builder.addBlocks(1, shape, values);
    else add(0, 0);
    shapes.push(...shape);
  }
  const isMatrix = column.shape.length > 1 && column.jagged.length === 0;
  return { ...builder.build(column.name), shapes: isMatrix ? Int32Array.from(shapes) : undefined };
}

/** `segments` has, for each pack, the lengths of its sequences. */
function unpack(packs: Column, { shape }: PlannedColumn, segments: readonly number[][]): Column {
  const axis = shape.indexOf(null);
  const lines = cellsOf(shape.slice(0, Math.max(0, axis)) as number[]);
  const cells = cellsOf(shape.slice(axis + 1) as number[]);
  const builder = new ColumnBuilder(packs.dtype, shape.length);
  for (const [pack, lengths] of segments.entries()) {
    const { values } = tensorAt(packs, pack) as Tensor;
    let start = 0;
    for (const length of lengths) {
      const count = (axis < 0 ? 1 : length) * cells;
      const ranges: Ranges = Array.from({ length: lines }, (_, line) => {
        const first = (line * values.length) / lines + start;
        return [first, first + count];
      });
      builder.addRow({
        shape: shape.map((own) => own ?? length),
        values: takeValues(values, ranges),
      });
      start += count;
    }
  }
  return builder.build(packs.name);
}

/** The group's original rows, as columns. Values that were filled in for nulls are null again. */
export function columnsOf(
  manifest: Manifest,
  group: RecordGroup,
): { columns: Column[]; rows: number } {
  const { plan, storage } = manifest;
  const segments =
    plan.packing && Array.from({ length: group.count }, (_, record) => group.segments(record));
  const columns = storage.columns.map(({ values, valid }, index) => {
    const read = (tensor: StoredTensor): Column => {
      const column = unpad(manifest, group, index, tensor);
      const planned = plan.columns[index]!;
      const lengths = segments?.map((groups) => groups[packedGroup(planned) ?? 0]!);
      return lengths ? unpack(column, planned, lengths) : column;
    };
    const flags = valid && read(valid).values.data;
    return { ...read(values), valid: flags?.includes(0) ? flags : undefined };
  });
  return { columns, rows: segments?.flatMap(([first]) => first!).length ?? group.count };
}
