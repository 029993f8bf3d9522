// The two files with which tfds.builder_from_directory opens a folder.
import { quoted } from '../base/wording.js';
import { isText } from '../columns/dtype.js';
import {
  TFDS_FEATURES_FILE,
  TFDS_INFO_FILE,
  TFDS_LABELS_SUFFIX,
  type Manifest,
} from '../folder/manifest.js';
import { storedTensors, type Shape } from '../plan/record-tensors.js';
import type { Storage, StoredTensor } from '../plan/storage.js';
import { hasOneShape } from '../plan/strategies/list.js';
import { paddedShape } from '../plan/types.js';

const CLASSES = 'tensorflow_datasets.core.features';

function shapeMessage(shape: Shape): object {
  return { dimensions: shape.map((length) => String(length ?? -1)) };
}

function tensor(dtype: string, shape: Shape, raw = false): object {
  return {
    pythonClassName: `${CLASSES}.tensor_feature.Tensor`,
    tensor: { shape: shapeMessage(shape), dtype, encoding: raw ? 'bytes' : 'none' },
  };
}

function featureOf({ dtype, encoding, codec, rowLengthKeys }: StoredTensor, shape: Shape): object {
  if (codec)
    return {
      pythonClassName: `${CLASSES}.image_feature.Image`,
      image: { shape: shapeMessage(shape), dtype, encodingFormat: codec },
    };
  const depth = rowLengthKeys ? rowLengthKeys.length + 1 : 0;
  let feature = tensor(isText(dtype) ? 'string' : dtype, shape.slice(depth), encoding === 'raw');
  for (let level = 0; level < depth; level++)
    feature = {
      pythonClassName: `${CLASSES}.sequence_feature.Sequence`,
      sequence: { feature, length: '-1' },
    };
  return feature;
}

/**
 * The class names of each column that TFDS can take as a ClassLabel, which is one int64. Its file of
 * names has one a line, and it trims them.
 */
function classLabelsOf({ schema, plan }: Manifest): Map<string, string[]> {
  const isPlain = (names: readonly string[]): boolean =>
    new Set(names).size === names.length && names.every((own) => /^\S(.*\S)?$/.test(own));
  return new Map(
    schema.flatMap(({ name, dtype, shape, classNames }) => {
      const fits = dtype === 'int64' && shape.length === 0 && !plan.packing && /^\w+$/.test(name);
      return fits && classNames && isPlain(classNames) ? [[name, classNames]] : [];
    }),
  );
}

function featuresOf(manifest: Manifest): [string, object][] {
  const { plan, storage } = manifest;
  const isStatic = hasOneShape(plan) && !storage.compact;
  const labels = classLabelsOf(manifest);
  return storedTensors(plan, storage)
    .filter(({ stored }) => !isUnreadable(stored))
    .map(({ role, name, column, stored, shapeFor }) => {
      const numClasses = labels.get(name)?.length.toString();
      if (numClasses)
        return [
          name,
          {
            pythonClassName: `${CLASSES}.class_label_feature.ClassLabel`,
            classLabel: { numClasses },
          },
        ];
      const shape = shapeFor(isStatic ? paddedShape(column, plan.buckets[0]!) : column.shape);
      // Row lengths have no key for their shape, so with two unknown axes they are a flat list.
      const isFlat = role === 'row-lengths' && shape.filter((length) => length === null).length > 1;
      return [name, featureOf(stored, isFlat ? [null] : shape)];
    });
}

/**
 * TFDS would pass these to decode_raw, which refuses them, and then could read no column at all.
 */
function isUnreadable({ dtype, encoding }: StoredTensor): boolean {
  return encoding === 'raw' && (dtype === 'uint32' || dtype === 'uint64');
}

/** What TFDS will not be able to read. */
export function tfdsNotices(compression: Manifest['compression'], { columns }: Storage): string[] {
  if (compression !== 'none')
    return ['The files for TFDS are left out, since it cannot read compressed shards.'];
  return columns
    .filter(({ values }) => isUnreadable(values))
    .map(
      ({ values: { name, dtype } }) =>
        `TFDS cannot read matrices of ${dtype}, so features.json leaves out ${quoted(name)}. The loader reads it; for TFDS give it --dtype int64.`,
    );
}

/** By the name of each file, its text. */
export function tfdsFiles(manifest: Manifest): Record<string, string> {
  const { name, plan, shards, compression } = manifest;
  if (compression !== 'none') return {};
  const features = {
    pythonClassName: `${CLASSES}.features_dict.FeaturesDict`,
    featuresDict: { features: Object.fromEntries(featuresOf(manifest)) },
  };
  const splits = plan.splits.flatMap(({ name: split }) => {
    const own = shards.filter((shard) => shard.split === split);
    if (own.length === 0) return [];
    return {
      name: split,
      shardLengths: own.map(({ records }) => String(records)),
      numBytes: String(own.reduce((sum, { bytes }) => sum + bytes, 0)),
      filepathTemplate: '{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}',
    };
  });
  const info = { name, version: '1.0.0', fileFormat: 'tfrecord', splits };
  return {
    [TFDS_FEATURES_FILE]: `${JSON.stringify(features, undefined, 2)}\n`,
    [TFDS_INFO_FILE]: `${JSON.stringify(info, undefined, 2)}\n`,
    ...Object.fromEntries(
      [...classLabelsOf(manifest)].map(([column, names]) => [
        column + TFDS_LABELS_SUFFIX,
        `${names.join('\n')}\n`,
      ]),
    ),
  };
}
