// What a folder's loader.py will give, told from the plan alone.
import { isText } from '../columns/dtype.js';
import { maskAxes, planStorage } from './storage.js';
import {
  lastRaggedAxis,
  paddedShape,
  raggedAxes,
  recordColumns,
  type Bucket,
  type Plan,
} from './types.js';

/** The arguments of `load` that decide the shapes. */
export interface LoadArguments {
  batchSize: number;
  remainder: 'keep' | 'drop' | 'fill';
  bucket?: number;
}

type Planned = Pick<Plan, 'strategy' | 'store' | 'columns' | 'buckets'>;

interface TensorSpec {
  name: string;
  dtype: string;
  shape: (number | null)[];
  /** Of a tf.RaggedTensor. */
  raggedRank?: number;
}

function exampleSpecs(plan: Planned, bucket: Bucket): TensorSpec[] {
  const columns = recordColumns(plan);
  return planStorage(plan).columns.flatMap(({ values, valid, padding, segments }, index) => {
    const column = columns[index]!;
    const ragged = raggedAxes(column).length;
    const raggedRank = !padding && ragged > 0 ? lastRaggedAxis(column) + 1 : undefined;
    const shape = padding ? paddedShape(column, bucket) : column.shape;
    const tensors = (valid ? [values, valid] : [values]).map(({ name, dtype }) => ({
      name,
      dtype: isText(dtype) ? 'string' : dtype,
      shape,
      raggedRank,
    }));
    if (!padding) return tensors;
    return [
      ...tensors,
      { name: padding.mask, dtype: 'bool', shape: maskAxes(column).map((axis) => shape[axis]!) },
      { name: padding.length, dtype: 'int64', shape: ragged > 1 ? [ragged] : [] },
      ...Object.values(segments ?? {}).map((name) => ({
        name,
        dtype: 'int32',
        shape: bucket.widths.slice(0, 1),
      })),
      ...padding.rowLengths.map(({ axis, name }) => ({
        name,
        dtype: 'int64',
        shape: shape.slice(0, axis),
      })),
    ];
  });
}

function pythonSpec({ dtype, shape, raggedRank }: TensorSpec): string {
  const lengths = shape.map((length) => length ?? 'None').join(', ');
  const tuple = `(${lengths}${shape.length === 1 ? ',' : ''})`;
  return raggedRank === undefined
    ? `TensorSpec(${tuple}, tf.${dtype})`
    : `RaggedTensorSpec(${tuple}, tf.${dtype}, ${raggedRank})`;
}

/** Python source for the dataset's `element_spec`. */
export function elementSpec(
  plan: Planned,
  { batchSize, remainder, bucket }: LoadArguments,
): string {
  const buckets = bucket === undefined ? plan.buckets : [plan.buckets[bucket]!];
  // Every axis of every key follows one dimension, so these two show all that the buckets differ in.
  const [narrow, wide] = [Math.min, Math.max].map((extreme) => {
    const widths = buckets[0]!.widths.map((_, at) => extreme(...buckets.map((b) => b.widths[at]!)));
    return exampleSpecs(plan, { widths, records: 0 });
  });
  const rows = remainder === 'keep' ? null : batchSize;
  const specs = narrow!.map((spec, index) => {
    const other = wide![index]!.shape;
    const shape = spec.shape.map((length, axis) => (length === other[axis] ? length : null));
    return { ...spec, shape: [rows, ...shape] };
  });
  if (remainder === 'fill')
    specs.push({ name: planStorage(plan).sampleWeight, dtype: 'float32', shape: [rows] });
  const lines = specs.map((spec) => `  ${JSON.stringify(spec.name)}: ${pythonSpec(spec)},\n`);
  return `{\n${lines.join('')}}`;
}

/** The split that a first look loads. */
export function firstSplit({ splits }: Pick<Plan, 'splits'>): string {
  return splits.some(({ name }) => name === 'train') ? 'train' : splits[0]!.name;
}

export function loadCall(split: string, { batchSize, remainder, bucket }: LoadArguments): string {
  const named = [
    `batch_size=${batchSize}`,
    ...(remainder === 'keep' ? [] : [`remainder="${remainder}"`]),
    ...(bucket === undefined ? [] : [`bucket=${bucket}`]),
  ];
  return `loader.load("${split}", ${named.join(', ')})`;
}
