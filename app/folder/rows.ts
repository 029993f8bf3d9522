import { paddedShape, padsLeft } from '../plan/types.js';
import { scalarOf } from '../values/cast.js';
import { cellReader, valueReader, type Cell } from '../values/cell.js';
import type { Manifest, Shard } from './manifest.js';
import { columnsOf } from './record-columns.js';
import { readShard, type RecordGroup } from './shard-records.js';

/** One column of a record as the loader gives it. */
function paddedCell(
  { plan, storage }: Manifest,
  { bucket }: Shard,
  group: RecordGroup,
  index: number,
  record: number,
): Cell {
  const column = group.columns[index]!;
  const { values, padding } = storage.columns[index]!;
  const { shape, lists, padded } = group.extents(index, record);
  const cellAt = valueReader(group.values(values, record));
  const widths = padding && paddedShape(column, plan.buckets[bucket]!);
  const fill = valueReader(scalarOf(column.dtype, column.padValue))(0);
  const seen = shape.map(() => 0);
  let cells = 0;
  const build = (axis: number, isStored: boolean): Cell => {
    if (axis === shape.length) return isStored ? cellAt(cells++) : fill;
    const length = isStored
      ? (padded?.[axis] ?? lists.get(axis)?.[seen[axis]!++] ?? shape[axis]!)
      : 0;
    const width = widths?.[axis] ?? length;
    const first = padsLeft(plan, index) ? width - length : 0;
    return Array.from({ length: width }, (_, item) =>
      build(axis + 1, item >= first && item < first + length),
    );
  };
  return build(0, true);
}

/** Yields the original rows or, if `withPadding` is set, the records as the loader gives them. */
export async function* folderRows(
  folder: string,
  manifest: Manifest,
  withPadding: boolean,
): AsyncGenerator<Map<string, Cell>> {
  const names = manifest.plan.columns.map(({ name }) => name);
  for (const shard of manifest.shards) {
    for await (const group of readShard(folder, manifest, shard)) {
      const { columns, rows } = withPadding
        ? { columns: undefined, rows: group.count }
        : columnsOf(manifest, group);
      const readers =
        columns?.map(cellReader) ??
        names.map((_, index) => (row: number) => paddedCell(manifest, shard, group, index, row));
      for (let row = 0; row < rows; row++)
        yield new Map(names.map((name, index) => [name, readers[index]!(row)]));
    }
  }
}
