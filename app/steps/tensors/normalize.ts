// Scales each feature on the last axis to mean 0 and deviation 1. If that axis varies in length,
// all the values count as one feature.
import * as z from 'zod';
import { auditPadding } from '../../audit/audit.js';
import { describePadding } from '../../audit/notice.js';
import { UsageError } from '../../base/errors.js';
import { counted, quoted } from '../../base/wording.js';
import { columnIn } from '../../columns/batch.js';
import type { Dataset } from '../../columns/dataset.js';
import { isText } from '../../columns/dtype.js';
import { valuesOf } from '../../columns/values.js';
import { STRIP_PADDING } from '../../config/advice.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { numbersOf } from '../../values/cast.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';
import { countFeatures, kindsOfColumn, measureFeatures, requireFeatures } from './features.js';

/** Each feature's mean and deviation in the training split. */
async function measure(
  name: string,
  features: number,
  context: StepContext,
): Promise<{ mean: number[]; deviation: number[] }> {
  const { mean, deviation } = await measureFeatures(name, features, context, context.rowsToDrop);
  const constant = deviation.filter((own) => own === 0).length;
  if (constant > 0)
    context.job.notice({
      text: `${quoted(name)} has ${counted(constant, 'feature')} with one value throughout, which normalize only centres.`,
      column: name,
    });
  return { mean, deviation: deviation.map((own) => own || 1) };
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

async function learn(name: string, context: StepContext): ReturnType<typeof measure> {
  const rows = await context.allRows();
  const kinds = kindsOfColumn(rows, name);
  const info = context.column(name);
  if (typeof kinds[0] === 'number' && !info.sequenceAxes?.length && !info.features)
    noticePadding(rows, name, context);
  return measure(name, countFeatures(info, kinds), context);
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
    traits: new Map([[name, { sequenceAxes: info.sequenceAxes, features: info.features }]]),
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
      learned: given.learned ?? (!given.mean && context.trainingMark),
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
