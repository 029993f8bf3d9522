// The two files with which tfds.builder_from_directory opens a folder.
import { quoted } from '../base/wording.js';
import { isText } from '../columns/dtype.js';
import { TFDS_FEATURES_FILE, TFDS_INFO_FILE, type Manifest } from '../folder/manifest.js';
import { storedSegments, type Storage, type StoredTensor } from '../plan/storage.js';
import { paddedShape, raggedAxes, recordColumns } from '../plan/types.js';

type Shape = readonly (number | null)[];

const CLASSES = 'tensorflow_datasets.core.features';

function tensor(dtype: string, shape: Shape, raw = false): object {
  const dimensions = shape.map((length) => String(length ?? -1));
  return {
    pythonClassName: `${CLASSES}.tensor_feature.Tensor`,
    tensor: { shape: { dimensions }, dtype, encoding: raw ? 'bytes' : 'none' },
  };
}

function featureOf({ dtype, encoding, rowLengthKeys }: StoredTensor, shape: Shape): object {
  const depth = rowLengthKeys ? rowLengthKeys.length + 1 : 0;
  let feature = tensor(isText(dtype) ? 'string' : dtype, shape.slice(depth), encoding === 'raw');
  for (let level = 0; level < depth; level++)
    feature = {
      pythonClassName: `${CLASSES}.sequence_feature.Sequence`,
      sequence: { feature, length: '-1' },
    };
  return feature;
}

function featuresOf({ plan, storage }: Manifest): [string, object][] {
  const isStatic = !storage.compact && (plan.strategy === 'pad' || plan.strategy === 'pack');
  const features = recordColumns(plan).flatMap((column, index): [string, object][] => {
    const { values, valid, padding } = storage.columns[index]!;
    const padded = paddedShape(column, plan.buckets[0]!);
    const ragged = raggedAxes(column).length;
    const lists = (axis: number): Shape => {
      const above = (isStatic ? padded : column.shape).slice(0, axis);
      return above.filter((length) => length === null).length > 1 ? [null] : above;
    };
    return [
      ...(valid ? [values, valid] : [values])
        .filter((own) => !isUnreadable(own))
        .map((own): [string, object] => [
          own.name,
          featureOf(own, isStatic ? padded : column.shape),
        ]),
      ...(padding
        ? [[padding.length, tensor('int64', ragged > 1 ? [ragged] : [])] as [string, object]]
        : []),
      ...(padding?.rowLengths ?? []).map(({ name, axis }): [string, object] => [
        name,
        tensor('int64', lists(axis)),
      ]),
    ];
  });
  for (const name of Object.values(storedSegments(storage) ?? {}))
    features.push([name, tensor('int32', plan.widths)]);
  if (storage.segmentLengths !== undefined)
    features.push([storage.segmentLengths, tensor('int64', [null])]);
  return features;
}

/** TFDS would pass these to decode_raw, which refuses them, and then could read no column at all. */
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
  };
}
