// A profile needs only the sizes of images, which their headers give. The step then makes a small
// column of sizes, and this shows that column as the images' shapes, without their values.
import type { Batch, Column } from '../../columns/batch.js';
import { columnOf } from '../../columns/builder.js';
import type { Dataset } from '../../columns/dataset.js';
import { imageStructure, type Size } from '../../columns/images.js';
import { bytesOf } from '../../columns/values.js';
import { countFrom } from '../../columns/vectors.js';
import { keepRows } from '../../values/pick-rows.js';
import { cellReader } from '../../values/cell.js';

/** Offsets are int32, so a batch stands for no more pixels than this, beyond its last image's. */
const BATCH_PIXELS = 2 ** 28;

/** The sizes are held as bytes, since a pipeline pins the column's dtype as uint8. */
export function sizeColumn(name: string, sizes: readonly (Size | undefined)[]): Column {
  return columnOf(
    name,
    sizes.map((size) => {
      const data = size && bytesOf(Int32Array.of(size.width, size.height));
      return (
        data && { shape: [data.length], values: { dtype: 'uint8', length: data.length, data } }
      );
    }),
  );
}

function sizesIn(column: Column, rows: number): (Size | undefined)[] {
  const cellAt = cellReader(column);
  return Array.from({ length: rows }, (_, row) => {
    const bytes = cellAt(row) as number[] | null;
    const [width, height] = new Int32Array(Uint8Array.from(bytes ?? []).buffer);
    return width === undefined ? undefined : { width, height: height! };
  });
}

/** The same rows, in which each column of sizes has its images' shapes. */
export function withImageShapes<Rows extends Dataset>(dataset: Rows): Rows {
  const { columns } = dataset;
  const places = [...columns.keys()].filter((index) => columns[index]!.channelsOfSizes);
  if (places.length === 0) return dataset;
  const parts: { source: number; start: number; end: number }[] = [];
  let source = 0;
  for (const batch of dataset.batches()) {
    const sizes = places.map((index) => sizesIn(batch.columns[index]!, batch.rows));
    for (let [start, end, pixels] = [0, 0, 0]; end < batch.rows;) {
      for (const own of sizes) pixels += (own[end]?.width ?? 0) * (own[end]?.height ?? 0);
      if (++end < batch.rows && pixels < BATCH_PIXELS) continue;
      parts.push({ source, start, end });
      [start, pixels] = [end, 0];
    }
    source++;
  }
  const batchAt = (index: number): Batch => {
    const part = parts[index]!;
    const whole = { ...dataset.batchAt(part.source), free: undefined };
    const batch = keepRows(whole, countFrom(part.start, part.end - part.start));
    const shaped = batch.columns.map((column, at): Column => {
      const channels = columns[at]!.channelsOfSizes;
      if (!channels) return column;
      const values = { dtype: 'uint8', length: 0, data: new Uint8Array() } as const;
      const structure = imageStructure(sizesIn(column, batch.rows), channels);
      return { ...structure, name: column.name, dtype: 'uint8', values };
    });
    return { ...batch, columns: shaped };
  };
  function* each(): Generator<Batch> {
    for (const index of parts.keys()) yield batchAt(index);
  }
  return {
    ...dataset,
    columns: columns.map((info) =>
      info.channelsOfSizes ? { ...info, rank: 3, range: undefined } : info,
    ),
    structures: each,
    batches: each,
    batchAt,
  };
}
