import { valueReader, type Cell } from '../columns/cell.js';
import type { Manifest } from '../write/manifest.js';
import { readShard, type Extents } from './shard-records.js';

/** Nests a record's flat cells into lists, passing over any padding. */
function nest(
  { shape, lists, padded }: Extents,
  left: boolean,
  cellAt: (cell: number) => Cell,
): Cell {
  const seen = shape.map(() => 0);
  let cells = 0;
  // `index` counts the lists on this axis, or below the last axis the cells, padding included.
  const build = (axis: number, index: number): Cell => {
    if (axis === shape.length) return cellAt(padded ? index : cells++);
    const length = lists.get(axis)?.[padded ? index : seen[axis]!++] ?? shape[axis]!;
    const width = padded?.[axis] ?? length;
    const first = index * width + (left ? width - length : 0);
    return Array.from({ length }, (_, item) => build(axis + 1, first + item));
  };
  return build(0, 0);
}

/** Each record as a row: without its padding, unless `withPadding`. A filled value is then null again. */
export async function* folderRows(
  folder: string,
  manifest: Manifest,
  withPadding: boolean,
): AsyncGenerator<Map<string, Cell>> {
  const { plan, storage } = manifest;
  for (const shard of manifest.shards) {
    for await (const group of readShard(folder, manifest, shard)) {
      for (let record = 0; record < group.count; record++) {
        yield new Map(
          plan.columns.map(({ name }, index) => {
            const { values, valid } = storage.columns[index]!;
            const extents = group.extents(index, record);
            const cellAt = valueReader(group.values(values, record));
            if (withPadding) {
              const whole = extents.padded
                ? { ...extents, shape: extents.padded, lists: new Map() }
                : extents;
              return [name, nest(whole, false, cellAt)];
            }
            const validAt = valid && valueReader(group.values(valid, record));
            return [
              name,
              nest(extents, plan.padSide === 'left', (cell) =>
                validAt?.(cell) === false ? null : cellAt(cell),
              ),
            ];
          }),
        );
      }
    }
  }
}
