// Applies a model to a column. Rows are batched without padding, so each row's result is the same
// as if it ran alone.
import * as z from 'zod';
import { HemlineError } from '../../base/errors.js';
import { quoted, shapeText } from '../../base/wording.js';
import { columnOf, joinValues, type Tensor } from '../../columns/builder.js';
import { isFloat, isText, sizeBytes } from '../../columns/dtype.js';
import { takeValues } from '../../columns/take.js';
import { bytesOf } from '../../columns/values.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { causeOf, faultOf } from '../../engines/faults.js';
import { cellsOf } from '../../plan/types.js';
import { native } from '../../system/native.js';
import { numbersOf } from '../../values/cast.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';
import { loadModel } from './load-model.js';
import { tensorsOf } from './row-tensors.js';

/**
 * The assumed ratio of a model's memory use to its input size, for sizing batches. It can be far
 * higher than for a fixed op: an embedding turns one id into a vector.
 */
const ASSUMED_GROWTH = 16;

type Settings = SettingsOf<'model'> & { column: string };

async function prepareModel(
  settings: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { column: name } = settings;
  const { unfit } = context;
  const info = context.column(name);
  if (isText(info.dtype)) throw unfit(info, 'numbers, such as vocab or tokenize give');
  const tensors = await context.tensors();
  const { tf } = tensors;
  const model = await loadModel(settings, tensors);
  const rank = model.shape?.length ?? info.rank + 1;
  /** Whether the model's batch axis is the column's first axis (frames or ids) and not the rows. */
  const byItem = rank === info.rank;
  if ((!byItem && rank !== info.rank + 1) || (isFloat(info.dtype) && model.input !== 'float32')) {
    model.dispose();
    throw unfit(info, `${model.input} of shape ${shapeText(model.shape ?? [])}`, settings.path);
  }
  const stored = model.input === 'float32' ? 'float32' : 'int32';
  const wanted = model.shape?.slice(1);

  /** Runs items of one shape. The result has them on its first axis too. */
  function run(items: readonly Tensor[]): Tensor {
    const count = items.reduce((sum, { shape }) => sum + shape[0]!, 0);
    const inner = items[0]!.shape.slice(1);
    const cells = cellsOf(inner);
    const input = numbersOf(
      joinValues(
        items[0]!.values.dtype,
        items.map(({ values }) => values),
      ),
      stored,
    );
    const parts: Tensor[] = [];
    // A model that was exported with a batch size of 1 is given one item at a time.
    const itemBytes = model.shape?.[0] === 1 ? Infinity : Math.max(1, cells) * 4 * ASSUMED_GROWTH;
    tensors.inPieces(count, itemBytes, (start, end) => {
      const output = model.run(
        tf.tensor(input.subarray(start * cells, end * cells), [end - start, ...inner], model.input),
      );
      if (
        output.shape[0] !== end - start ||
        output.dtype === 'string' ||
        output.dtype === 'complex64'
      )
        throw new Error(
          `it gives ${output.dtype} of shape ${shapeText(output.shape)} for a batch of ${end - start}`,
        );
      const dtype = model.output ?? output.dtype;
      const data = bytesOf(output.dataSync()).slice();
      parts.push({
        shape: output.shape,
        values: { dtype, length: data.length / sizeBytes(dtype), data },
      });
    });
    const { shape, values } = parts[0]!;
    if (parts.some((part) => part.shape.slice(1).join() !== shape.slice(1).join()))
      throw new Error('the shape of its output depends on the batch');
    return {
      shape: [count, ...shape.slice(1)],
      values: joinValues(
        values.dtype,
        parts.map((part) => part.values),
      ),
    };
  }

  return {
    map(batch, fail) {
      const results: (Tensor | undefined)[] = Array.from({ length: batch.rows }, () => undefined);
      const inputs = tensorsOf(batch, name, fail).map(
        (tensor) => tensor && (byItem ? tensor : { ...tensor, shape: [1, ...tensor.shape] }),
      );
      const groups = new Map<string, number[]>();
      const empty: number[] = [];
      for (const [row, input] of inputs.entries()) {
        if (!input) continue;
        const inner = input.shape.slice(1);
        // The binding wraps integers beyond int32, and corrupts negative ones when it widens them
        // to int64, so the range is checked first.
        const { min, max } =
          stored === 'int32' && info.dtype !== 'bool'
            ? native().summarizeValues(input.values)
            : { min: 0, max: 0 };
        if (input.shape[0] === 0) empty.push(row);
        else if (wanted?.some((length, axis) => length !== null && length !== inner[axis]))
          fail(
            row,
            `${quoted(name)} has the shape ${shapeText(byItem ? input.shape : inner)}, but ${settings.path} takes batches of ${shapeText(wanted)}. Correct the row, or export the model for any length.`,
          );
        else if (min < (model.takesInt64 ? 0 : -(2 ** 31)) || max >= 2 ** 31)
          fail(
            row,
            `${quoted(name)} holds ${min < 0 ? min : max}, which tfjs cannot pass to ${settings.path}. Correct the row, or export the model for int32.`,
          );
        else if (groups.has(inner.join())) groups.get(inner.join())!.push(row);
        else groups.set(inner.join(), [row]);
      }

      /** Runs the rows as one batch. If that fails, it bisects them to find the rows at fault. */
      const runRows = (rows: readonly number[]): void => {
        try {
          const { shape, values } = run(rows.map((row) => inputs[row]!));
          const [inner, cells] = [shape.slice(1), cellsOf(shape.slice(1))];
          let at = 0;
          for (const row of rows) {
            const count = inputs[row]!.shape[0]!;
            results[row] = {
              shape: byItem ? [count, ...inner] : inner,
              values: takeValues(values, [[at * cells, (at += count) * cells]]),
            };
          }
        } catch (error) {
          if (error instanceof HemlineError || faultOf(error, tensors.device) !== 'input')
            throw error;
          if (rows.length > 1)
            for (const half of [rows.slice(0, rows.length >> 1), rows.slice(rows.length >> 1)])
              runRows(half);
          else
            fail(
              rows[0]!,
              `${settings.path} fails on ${quoted(name)} (${causeOf(error).slice(0, 300)}). Correct the row, or the model.`,
            );
        }
      };
      for (const rows of groups.values()) runRows(rows);
      const like = results.find((result) => result);
      const none: Tensor = like
        ? { shape: [0, ...like.shape.slice(1)], values: takeValues(like.values, []) }
        : { shape: [0], values: joinValues('float32', []) };
      for (const row of empty) results[row] = none;
      return [columnOf(name, results)];
    },
    close: () => model.dispose(),
  };
}

export const model = defineStep({
  name: 'model',
  primitive: 'map',
  summary: 'Applies a SavedModel or a tfjs model with one input to a column.',
  examples: ['model: {column: ids, path: encoder}'],
  settings: z.strictObject({
    column: columnName.describe('the column of numbers'),
    ...TRANSFORM_SETTINGS.model,
  }),
  columns: (names, { column }) => names.replace(column),
  files: ({ path }, locate) => ({ path: locate(path) }),
  usesTensors: true,
  prepare: prepareModel,
});
