// How a plan keeps its columns of images in records.
import { UsageError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { holdsImages } from '../columns/images.js';
import type { Config } from '../config/schema.js';
import type { Strategy } from '../config/values.js';
import type { ImageCodec, PlannedColumn } from './types.js';

export function codecOf({ store }: Pick<Config, 'store'>): ImageCodec | undefined {
  return store === 'png' || store === 'jpeg' ? store : undefined;
}

export function imageStorageOf(info: ColumnInfo, config: Config): Pick<PlannedColumn, 'image'> {
  if (holdsImages(info)) return { image: codecOf(config) ?? 'raw' };
  return info.isImage && info.dtype === 'uint8' ? { image: 'raw' } : {};
}

/** Throws unless the images can be stored as the files that `store` asks for. */
export function checkCodec(
  columns: readonly PlannedColumn[],
  strategy: Strategy,
  config: Config,
): void {
  const codec = codecOf(config);
  if (!codec) return;
  const refuse = (problem: string): never => {
    throw new UsageError(`--store ${codec} ${problem}, or choose --store compact.`, {
      fixes: [{ label: 'Store the values as they are', change: { store: 'compact' } }],
    });
  };
  const images = columns.filter(({ image }) => image === codec);
  const odd = images.find(({ valid, jagged }) => valid || jagged.length > 0);
  if (images.length === 0)
    refuse('is for uint8 images, and no column holds any. Add the step image');
  if (strategy === 'pack' || strategy === 'ragged')
    refuse('has the loader pad each image. Choose --strategy pad or bucket');
  if (odd) refuse(`cannot store the null images in ${quoted(odd.name)}. Choose --nulls drop`);
}

/** Unless the user names the axes, buckets follow both the height and the width of images. */
export function imageBucketAxes(columns: readonly PlannedColumn[]): string[] {
  const images = columns.find(
    ({ image, shape }) => image && shape.length === 3 && shape[0] === null && shape[1] === null,
  );
  return images ? [`${images.name}@0`, `${images.name}@1`] : [];
}
