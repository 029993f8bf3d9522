// Scales each feature on the last axis to mean 0 and deviation 1. If that axis varies in length,
// all the values count as one feature.
import * as z from 'zod';
import { auditPadding } from '../../audit/audit.js';
import { describePadding } from '../../audit/notice.js';
import { DataError, UsageError } from '../../base/errors.js';
import { counted, quoted } from '../../base/wording.js';
import { columnIn, descend, type Column } from '../../columns/batch.js';
import type { Dataset } from '../../columns/dataset.js';
import { isText } from '../../columns/dtype.js';
import { narrow } from '../../columns/narrow.js';
import { valuesOf } from '../../columns/values.js';
import { STRIP_PADDING } from '../../config/advice.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { describeDraw } from '../../plan/split-draw.js';
import { axisKinds, lengthStatistics } from '../../profile/length-statistics.js';
import { measureAxes, NO_LIST } from '../../profile/row-shapes.js';
import { numbersOf } from '../../values/cast.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';

/**
 * Each feature's mean and deviation over the finite values of the training rows. The sums are
 * float64, so the result is the same on every device.
 */
async function measure(
  name: string,
  features: number,
  context: StepContext,
): Promise<{ mean: number[]; deviation: number[] }> {
  const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(features)) as [
    Float64Array,
    Float64Array,
    Float64Array,
  ];
  // Each feature's first value, which is subtracted before summing so that large values with a
  // small spread keep their precision.
  const origins = new Float64Array(features);
  for (const { batch, isTraining } of await context.trainingRows()) {
    const column = columnIn(batch, name);
    const { levels, valid } = column;
    const dropped = context.rowsToDrop(batch);
    const numbers = numbersOf(
      column.values,
      column.values.dtype === 'float32' ? 'float32' : 'float64',
    );
    for (let row = 0; row < isTraining.length; row++) {
      const end =
        isTraining[row] && !dropped?.[row] ? descend(levels, row + 1, 0, levels.length) : 0;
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
      `${quoted(name)} has no values in the training split to take statistics from. Add some, or give mean and deviation in the pipeline.`,
    );
  const means = Array.from(sums, (sum, feature) => sum / (counts[feature] || 1));
  const deviation = means.map((mean, feature) =>
    Math.sqrt(Math.max(0, squares[feature]! / (counts[feature] || 1) - mean ** 2)),
  );
  const constant = deviation.filter((own) => own === 0).length;
  if (constant > 0)
    context.job.notice({
      text: `${quoted(name)} has ${counted(constant, 'feature')} with one value throughout, which normalize only centres.`,
      column: name,
    });
  return {
    mean: means.map((mean, feature) => mean + origins[feature]!),
    deviation: deviation.map((own) => own || 1),
  };
}

/** Warns if the rows are already padded, since the padding would count in the statistics. */
function noticePadding(rows: Dataset, name: string, { job }: StepContext): void {
  const padded = auditPadding(rows, job).filter((own) => own.name === name && own.padding);
  if (padded.length > 0)
    job.notice({
      text: `This data is already padded: ${describePadding(padded)}. normalize counts that padding as values, and changes it. --unpad strips it first.`,
      column: name,
      fixes: [STRIP_PADDING],
    });
}

/** Learns the statistics. If the last axis varies in length, all the values are one feature. */
async function learn(name: string, context: StepContext): ReturnType<typeof measure> {
  const rows = await context.allRows();
  const kinds = axisKinds(lengthStatistics(narrow(rows, [name]), 'error')[0]!);
  if (typeof kinds[0] === 'number') noticePadding(rows, name, context);
  const last = kinds.at(-1);
  return measure(name, typeof last === 'number' && last > 0 ? last : 1, context);
}

/** Throws unless statistics that were given for some features fit the last axis of these rows. */
function requireFeatures(column: Column, rows: number, features: number): void {
  if (features === 1) return;
  const last = measureAxes(column, rows, {}).at(-1);
  const fits = (length: number): boolean => length === features || length === NO_LIST;
  if (last?.longest.every(fits) && last.firstJagged < 0) return;
  throw new DataError(
    `The pipeline has statistics for ${features} features of ${quoted(column.name)}, but its last axis is not that long in every row. Correct the data, or take the statistics out.`,
  );
}

type Settings = SettingsOf<'normalize'> & { column: string };

async function prepareNormalize(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { column: name } = given;
  const info = context.column(name);
  if (isText(info.dtype) || info.dtype === 'bool') throw context.unfit(info, 'numbers');
  if (given.mean?.length !== given.deviation?.length)
    throw new UsageError('normalize: give mean and deviation, equally long, or neither.');
  const { mean, deviation } = given.mean
    ? { mean: given.mean, deviation: given.deviation! }
    : await learn(name, context);
  const features = mean.length;
  const tensors = await context.tensors();
  const { tf } = tensors;

  return {
    map(batch) {
      const column = columnIn(batch, name);
      if (given.mean) requireFeatures(column, batch.rows, features);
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
    finish: () => ({
      mean,
      deviation,
      learned: given.learned ?? (!given.mean && describeDraw(context.config)),
    }),
  };
}

export const normalize = defineStep({
  name: 'normalize',
  primitive: 'map',
  summary:
    'Gives each feature on the last axis mean 0 and deviation 1, by the statistics of the training split.',
  examples: ['normalize: frames'],
  settings: z.strictObject({
    column: columnName.describe('the column of numbers'),
    ...TRANSFORM_SETTINGS.normalize,
  }),
  shorthand: 'column',
  columns: (names, { column }) => names.replace(column),
  learns: ['mean', 'deviation'],
  usesTensors: true,
  prepare: prepareNormalize,
});
