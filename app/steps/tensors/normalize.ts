// Mean 0 and deviation 1 for each feature on the last axis, or for all values where that axis varies.
import { DataError, UsageError } from '../../base/errors.js';
import { counted, quoted } from '../../base/wording.js';
import { descend } from '../../columns/batch.js';
import { isText } from '../../columns/dtype.js';
import { valuesOf } from '../../columns/values.js';
import type { TransformOf } from '../../config/transforms.js';
import { axisKinds, lengthStatistics } from '../../profile/length-statistics.js';
import { numbersOf } from '../../values/cast.js';
import { columnIn, infoOf, unfit, type Step, type StepContext } from '../step.js';

/** Of the finite values of the training rows. The sums are float64, so every device gets the same. */
function measure(context: StepContext, features: number): { mean: number[]; deviation: number[] } {
  const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(features)) as [
    Float64Array,
    Float64Array,
    Float64Array,
  ];
  // Taken from each value first, so that large values with a small spread keep their digits.
  const origins = new Float64Array(features);
  for (const { column, isTraining } of context.training()) {
    const { levels, valid } = column;
    const numbers = numbersOf(
      column.values,
      column.values.dtype === 'float32' ? 'float32' : 'float64',
    );
    for (let row = 0; row < isTraining.length; row++) {
      const end = isTraining[row] ? descend(levels, row + 1, 0, levels.length) : 0;
      for (
        let at = descend(levels, row, 0, levels.length), feature = 0;
        at < end;
        at++, feature = feature + 1 < features ? feature + 1 : 0
      ) {
        const value = numbers[at]!;
        if (!Number.isFinite(value) || valid?.[at] === 0) continue;
        if (counts[feature]!++ === 0) origins[feature] = value;
        const offset = value - origins[feature]!;
        sums[feature]! += offset;
        squares[feature]! += offset * offset;
      }
    }
  }
  if (counts.every((count) => count === 0))
    throw new DataError(
      `${quoted(context.name)} has no values in the training split to take statistics from. Add some, or give mean and deviation in the pipeline.`,
    );
  const means = Array.from(sums, (sum, feature) => sum / (counts[feature] || 1));
  const deviation = means.map((mean, feature) =>
    Math.sqrt(Math.max(0, squares[feature]! / (counts[feature] || 1) - mean ** 2)),
  );
  const constant = deviation.filter((own) => own === 0).length;
  if (constant > 0)
    context.job.notice({
      text: `${quoted(context.name)} has ${counted(constant, 'feature')} with one value throughout, which normalize only centres.`,
      column: context.name,
    });
  return {
    mean: means.map((mean, feature) => mean + origins[feature]!),
    deviation: deviation.map((own) => own || 1),
  };
}

export async function normalizeStep(
  given: TransformOf<'normalize'>,
  context: StepContext,
): Promise<Step> {
  const { name, dataset } = context;
  const info = infoOf(context);
  if (isText(info.dtype) || info.dtype === 'bool') throw unfit(info, 'normalize', 'numbers');
  if (given.mean?.length !== given.deviation?.length)
    throw new UsageError('normalize: give mean and deviation, equally long, or neither.');
  const last = axisKinds(lengthStatistics(dataset, 'error')[dataset.columns.indexOf(info)]!).at(-1);
  const found = typeof last === 'number' && last > 0 ? last : 1;
  const features = given.mean?.length ?? found;
  if (features !== 1 && features !== found) {
    throw new DataError(
      `The pipeline has statistics for ${features} features of ${quoted(name)}, but its last axis is not that long in every row. Correct the data, or take the statistics out.`,
    );
  }
  const { mean, deviation } = given.mean
    ? { mean: given.mean, deviation: given.deviation! }
    : measure(context, features);
  const tensors = await context.tensors();
  const { tf } = tensors;

  return {
    replaces: [name],
    apply(batch) {
      const column = columnIn(batch, name);
      const { values } = column;
      // tfjs has no float64, so wider values are centred before they are narrowed.
      const isWide = values.dtype !== 'float32';
      const input = isWide
        ? Float32Array.from(
            numbersOf(values, 'float64').map((value, at) => value - mean[at % features]!),
          )
        : numbersOf(values, 'float32');
      const result = new Float32Array(values.length);
      tensors.inPieces(values.length / features, features * 4, (start, end) => {
        const piece = tf.tensor2d(input.subarray(start * features, end * features), [
          end - start,
          features,
        ]);
        result.set(
          tf.div(isWide ? piece : tf.sub(piece, mean), deviation).dataSync(),
          start * features,
        );
      });
      return [{ ...column, dtype: 'float32', values: valuesOf('float32', result) }];
    },
    finish: () => ({ kind: 'normalize', mean, deviation }),
  };
}
