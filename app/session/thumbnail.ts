// Small copies of images, for the window.
import type { Batch } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { holdsImages, pixelsAt, type Pixels } from '../columns/images.js';
import { cellReader } from '../values/cell.js';
import type { Thumbnail } from './api.js';

const MOST_BOXES = 200;
/** Each small pixel is the mean of this many of the image's, across and down. */
const SAMPLES = 3;

function shrink({ width, height, channels, data }: Pixels, longest: number): Thumbnail['small'] {
  const scale = Math.min(1, longest / Math.max(width, height));
  const [across, down] = [width, height].map((side) => Math.ceil(side * scale)) as [number, number];
  const sums = new Float32Array(across * down * 3);
  for (let y = 0; y < down * SAMPLES; y++) {
    const line = Math.floor(((y + 0.5) * height) / down / SAMPLES) * width;
    for (let x = 0; x < across * SAMPLES; x++) {
      const from = (line + Math.floor(((x + 0.5) * width) / across / SAMPLES)) * channels;
      const to = (Math.floor(y / SAMPLES) * across + Math.floor(x / SAMPLES)) * 3;
      for (let colour = 0; colour < 3; colour++)
        sums[to + colour]! += data[from + (colour % channels)]!;
    }
  }
  return { width: across, height: down, rgb: Uint8Array.from(sums, (sum) => sum / SAMPLES ** 2) };
}

/** Undefined unless the column holds images, and this row has pixels. */
export function thumbnailOf(
  infos: readonly ColumnInfo[],
  { columns }: Batch,
  index: number,
  row: number,
  longest: number,
): Thumbnail | undefined {
  const image = holdsImages(infos[index]!) ? pixelsAt(columns[index]!, row) : undefined;
  if (!image) return undefined;
  const listIn = <Item>(isWanted: (info: ColumnInfo) => boolean): Item[] => {
    const column = columns[infos.findIndex(isWanted)];
    return ((column && cellReader(column)(row)) ?? []) as Item[];
  };
  // Under another name, a box may be a corner and a size.
  const boxes = listIn<number[]>(
    ({ name, boxesOf, rank }) => name === 'boxes' && boxesOf === infos[index]!.name && rank === 2,
  );
  const classes = listIn<string | number>(({ name, rank }) => name === 'classes' && rank === 1);
  return {
    width: image.width,
    height: image.height,
    small: shrink(image, longest),
    boxes: boxes
      .slice(0, MOST_BOXES)
      .map((corners, at) => ({ corners, name: String(classes[at] ?? '') })),
  };
}
