// Under `store: png` or `store: jpeg`, makes an image file of each record's pixels.
import { textValues } from '../columns/builder.js';
import { denseRuns } from '../columns/runs.js';
import { countUp } from '../columns/vectors.js';
import { encodeStored } from '../media/stored-images.js';
import type { ImageCodec } from '../plan/types.js';
import type { FeatureColumn } from '../system/native.js';

/** A feature whose cells are still pixels. `shapes` has three numbers for each record. */
export interface ImageFeature extends FeatureColumn {
  images?: { codec: ImageCodec; shapes: Int32Array };
}

export async function withImagesEncoded({
  images,
  ...feature
}: ImageFeature): Promise<FeatureColumn> {
  if (!images) return feature;
  const { values, runs, firstRuns } = feature;
  const files: Buffer[] = [];
  for (let record = 0; record < firstRuns.length - 1; record++) {
    const own = runs.subarray(firstRuns[record]! * 2, firstRuns[record + 1]! * 2);
    const data = Buffer.concat(
      Array.from({ length: own.length / 2 }, (_, run) =>
        values.data.subarray(own[run * 2], own[run * 2]! + own[run * 2 + 1]!),
      ),
    );
    const [height = 0, width = 0, channels = 0] = images.shapes.subarray(record * 3);
    files.push(await encodeStored({ height, width, channels, data }, images.codec));
  }
  return {
    key: feature.key,
    encoding: 'bytes',
    values: textValues('bytes', files),
    fill: textValues('bytes', ['']),
    ...denseRuns(countUp(files.length + 1)),
  };
}
