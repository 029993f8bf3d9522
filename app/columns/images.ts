// Images as a column: uint8 [height, width, channels] in each row.
import { descend, itemsOfRow, type Column, type Level, type Structure } from './batch.js';
import type { ColumnInfo } from './dataset.js';
import { evenLevel } from './even-level.js';
import { IntList } from './values.js';

export interface Size {
  width: number;
  height: number;
}

export interface Pixels extends Size {
  channels: number;
  data: Uint8Array;
}

/** Whether the step `image` made the column, and no later one has changed its dtype or rank. */
export function holdsImages({ isImage, dtype, rank }: ColumnInfo): boolean {
  return isImage === true && dtype === 'uint8' && rank === 3;
}

/** A row without a size is null. */
export function imageStructure(sizes: readonly (Size | undefined)[], channels: number): Structure {
  const [rowEnds, lineEnds] = [new IntList(), new IntList()];
  let pixels = 0;
  rowEnds.push(0);
  lineEnds.push(0);
  for (const { width, height } of sizes.map((own) => own ?? { width: 0, height: 0 })) {
    for (let line = 0; line < height; line++) lineEnds.push((pixels += width));
    rowEnds.push(lineEnds.length - 1);
  }
  const valid = sizes.includes(undefined)
    ? Uint8Array.from(sizes, (own) => Number(own !== undefined))
    : undefined;
  const levels: Level[] = [
    { offsets: rowEnds.toArray(), valid },
    { offsets: lineEnds.toArray() },
    evenLevel({ lists: pixels, length: channels }),
  ];
  return { levels };
}

export function imageColumn(
  name: string,
  images: readonly (Pixels | undefined)[],
  channels: number,
): Column {
  const data = Buffer.concat(images.flatMap((image) => (image ? [image.data] : [])));
  const values = { dtype: 'uint8', length: data.length, data } as const;
  return { ...imageStructure(images, channels), name, dtype: 'uint8', values };
}

/** A view of one row's pixels, or undefined if it has none. */
export function pixelsAt({ levels, values }: Column, row: number): Pixels | undefined {
  const [height, pixels, cells] = [1, 2, 3].map((level) => itemsOfRow(levels, row, level)) as [
    number,
    number,
    number,
  ];
  const start = descend(levels, row, 0, 3);
  if (cells === 0 || values.data.length === 0) return undefined;
  const data = values.data.subarray(start, start + cells);
  return { height, width: pixels / height, channels: cells / pixels, data };
}
