// Predicts from the plan alone what a folder's loader.py will yield.
import { TRAINING_SPLIT } from '../base/conventions.js';
import { recordTensors } from './record-tensors.js';
import { planStorage } from './storage.js';
import { strategyFor } from './strategies/list.js';
import { lastRaggedAxis, paddedShape, type Bucket, type Plan } from './types.js';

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
  /** Present for a tf.RaggedTensor. */
  raggedRank?: number;
}

function exampleSpecs(plan: Planned, bucket: Bucket): TensorSpec[] {
  const { pads } = strategyFor(plan);
  return recordTensors(plan, planStorage(plan))
    .filter(({ role }) => role !== 'segment-lengths')
    .map(({ name, dtype, column, shapeFor }) => ({
      name,
      dtype,
      shape: shapeFor(pads ? paddedShape(column, bucket) : column.shape),
      raggedRank: !pads && column.shape.includes(null) ? lastRaggedAxis(column) + 1 : undefined,
    }));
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
  // Each axis depends on one dimension at most, so comparing the narrowest widths with the widest
  // finds every axis that differs between buckets.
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

/** The split to load in an example: the training split if there is one, or else the first. */
export function firstSplit({ splits }: Pick<Plan, 'splits'>): string {
  return splits.some(({ name }) => name === TRAINING_SPLIT) ? TRAINING_SPLIT : splits[0]!.name;
}

export function loadCall(split: string, { batchSize, remainder, bucket }: LoadArguments): string {
  const named = [
    `batch_size=${batchSize}`,
    ...(remainder === 'keep' ? [] : [`remainder="${remainder}"`]),
    ...(bucket === undefined ? [] : [`bucket=${bucket}`]),
  ];
  return `load("${split}", ${named.join(', ')})`;
}
