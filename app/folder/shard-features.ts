// The features of a shard's records, a few records at a time. Image files become their raw pixels.
import { DataError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import { textValues } from '../columns/builder.js';
import { decodeStored } from '../media/stored-images.js';
import type { Storage, StoredTensor } from '../plan/storage.js';
import type { FileBytes } from '../system/file-bytes.js';
import { native, type ParsedColumn } from '../system/native.js';
import { cellReader } from '../values/cell.js';
import { recordBlocks } from './record-blocks.js';

/** A small file may be a large image, so few are decoded at once. */
const IMAGES_AT_ONCE = 8;

export function damage(place: string, problem: string): DataError {
  return new DataError(`${place}: ${problem}. Copy the folder again, or run its pipeline.yaml.`);
}

export interface ShardFeatures {
  columns: ParsedColumn[];
  count: number;
  placeOf: (record: number) => string;
}

async function decodeImages(
  { columns, count, placeOf }: ShardFeatures,
  { key, shapeKey }: StoredTensor,
): Promise<void> {
  const [files, shapes] = [key, shapeKey].map((name) => columns.find((own) => own.name === name));
  const decode = async (record: number): Promise<Uint8Array> => {
    const [file] = cellReader(files!)(record) as [Uint8Array];
    const shape = cellReader(shapes!)(record) as number[];
    const { height, width, channels, data } = await decodeStored(file, shape[2]!);
    if ([height, width, channels].join() !== shape.join()) throw new Error('It has another shape');
    return data;
  };
  const images = await Promise.allSettled(
    Array.from({ length: count }, (_, record) => decode(record)),
  );
  const pixels = images.map((image, record) => {
    if (image.status === 'fulfilled') return image.value;
    throw damage(placeOf(record), `${quoted(key)} is no image of the shape that the record states`);
  });
  files!.values = textValues('bytes', pixels);
}

export async function* shardFeatures(
  file: FileBytes,
  storage: Storage,
): AsyncGenerator<ShardFeatures> {
  const images = storage.columns.map(({ values }) => values).filter(({ codec }) => codec);
  for await (const block of recordBlocks(file)) {
    const records = block.spans.length / 2;
    const step = images.length > 0 ? IMAGES_AT_ONCE : records;
    for (let first = 0; first < records; first += step) {
      const spans = block.spans.subarray(first * 2, (first + step) * 2);
      const placeOf = (record: number): string =>
        `${file.path} record ${block.firstRecord + first + record}`;
      const { columns, faults } = await native().decodeExamples(
        block.bytes,
        { hints: [] },
        spans,
        true,
      );
      if (faults[0]) throw damage(placeOf(faults[0].row), 'this is not an Example like the others');
      const features = { columns, count: spans.length / 2, placeOf };
      for (const tensor of images) await decodeImages(features, tensor);
      yield features;
    }
  }
}
