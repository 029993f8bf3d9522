// Fills the gaps in a column of numbers, and adds a mask that tells where they were.
import * as z from 'zod';
import { VALID_SUFFIX } from '../../base/conventions.js';
import { grouped, listed, quoted } from '../../base/wording.js';
import { columnIn, descend, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isFloat, isText, type Dtype } from '../../columns/dtype.js';
import { fillNulls } from '../../columns/take.js';
import { valuesOf, type Values } from '../../columns/values.js';
import { countUp } from '../../columns/vectors.js';
import { TRANSFORM_SETTINGS } from '../../config/transforms.js';
import { toPadValue } from '../../plan/pad-values.js';
import { castValues, scalarOf } from '../../values/cast.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Fail, type Operation } from '../kind.js';
import { exactFloats, narrowingFor } from '../made-floats.js';
import {
  countFeatures,
  kindsOfColumn,
  measureFeatures,
  requireFeatures,
} from '../tensors/features.js';

const settings = z.strictObject({
  column: columnName.describe('the column of numbers'),
  with: z
    .union([z.enum(['forward', 'mean']), z.number()], 'expected forward, mean or a number')
    .optional()
    .describe(
      'what fills a gap; the default, forward, takes the value before it, and mean takes the mean of the training split',
    ),
  mean: TRANSFORM_SETTINGS.normalize.mean,
  learned: TRANSFORM_SETTINGS.normalize.learned,
});
type Settings = z.output<typeof settings>;

/** An item that is null as a whole, such as a missing frame, becomes `features` null values. */
function withNullItems(column: Column, features: number | undefined): Column {
  const { levels, values } = column;
  const { offsets, valid: hasList } = levels.at(-1) ?? {};
  if (levels.length < 2 || !hasList || features === undefined) return column;
  const valueBytes = values.data.length / (values.length || 1);
  const valid = new Uint8Array(hasList.length * features);
  const stored = values.length > 0 ? values.dtype : 'bool';
  const data = new Uint8Array(valid.length * (valueBytes || 1));
  for (const [list, isThere] of hasList.entries()) {
    if (!isThere) continue;
    const [start, end] = [offsets![list]!, offsets![list + 1]!];
    data.set(
      values.data.subarray(start * valueBytes, end * valueBytes),
      list * features * valueBytes,
    );
    for (let at = start; at < end; at++)
      valid[list * features + at - start] = column.valid?.[at] ?? 1;
  }
  return {
    ...column,
    levels: [...levels.slice(0, -1), { offsets: countUp(hasList.length + 1, features) }],
    values: { dtype: stored, length: valid.length, data },
    valid,
  };
}

/** Copies into each gap the value at the same place of the item before. The first item stays. */
function fillForward(
  numbers: Float64Array,
  observed: Uint8Array,
  { name, levels }: Column,
  fail: Fail,
): void {
  const { offsets } = levels[0]!;
  const startOf = (item: number): number => descend(levels, item, 1, levels.length);
  for (let row = 0; row < offsets.length - 1; row++) {
    for (let item = offsets[row]! + 1; item < offsets[row + 1]!; item++) {
      const [start, end] = [startOf(item), startOf(item + 1)];
      const step = start - startOf(item - 1);
      if (end - start !== step) {
        fail(
          row,
          `the items of ${quoted(name)} differ in length, so a gap has no value before it. Correct the row, or fill with mean or a number.`,
        );
        break;
      }
      for (let at = start; at < end; at++) if (!observed[at]) numbers[at] = numbers[at - step]!;
    }
  }
}

async function learnMeans(
  info: ColumnInfo,
  features: number,
  context: StepContext,
): Promise<number[]> {
  const { counts, mean } = await measureFeatures(info.name, features, context);
  const unseen = [...counts.keys()].filter((feature) => counts[feature] === 0);
  const names = unseen.map((at) => (info.features ? quoted(info.features[at]!) : grouped(at)));
  if (unseen.length > 0)
    context.job.notice({
      text: `${quoted(info.name)}: these features have no value in the training split, so their mean is taken as 0: ${listed(names)}.`,
      column: info.name,
    });
  return mean;
}

function requireFillable(info: ColumnInfo, filler: Settings['with'], context: StepContext): void {
  if (isText(info.dtype) && info.isFromCells)
    throw context.refusal(
      `${quoted(info.name)} holds text, and only numbers can be filled. If a word such as NA marks its gaps, pass --missing NA.`,
    );
  if (isText(info.dtype)) throw context.unfit(info, 'numbers');
  const isOneItem = info.rank === 0 || (info.rank === 1 && info.features);
  if (filler === 'forward' && isOneItem)
    throw context.refusal(
      `${quoted(info.name)} has one item in each row, and none before it. Put this step after sequence, or fill with mean or a number.`,
    );
}

async function prepareFill(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { column: name, with: filler = 'forward' } = given;
  const info = context.column(name);
  requireFillable(info, filler, context);
  const kinds = info.rank > 1 || info.features ? kindsOfColumn(await context.allRows(), name) : [];
  const features = countFeatures(info, kinds);
  const itemLength = typeof kinds.at(-1) === 'number' ? (kinds.at(-1) as number) : undefined;
  const fills =
    typeof filler === 'number'
      ? [filler]
      : (given.mean ?? (await learnMeans(info, features, context)));
  // Integers stay integers only where the number that fills them is one, since a mean seldom is.
  const staysWhole =
    !isFloat(info.dtype) &&
    typeof filler === 'number' &&
    toPadValue(String(filler), info.dtype) !== undefined;
  const dtype: Dtype = staysWhole || isFloat(info.dtype) ? info.dtype : 'float64';
  const { sequenceAxes, narrowsTo, rounded, timeUnit } = info;
  const axes = { sequenceAxes, features: info.features };
  const found = { filled: 0 };

  function filledFloats(column: Column, observed: Uint8Array, rows: number, fail: Fail): Values {
    const numbers = exactFloats(column, rows, fail).slice();
    for (let at = 0; at < numbers.length; at++) {
      if (Number.isNaN(numbers[at])) observed[at] = 0;
      if (!observed[at]) numbers[at] = fills[at % fills.length]!;
    }
    if (filler === 'forward') fillForward(numbers, observed, column, fail);
    return castValues(valuesOf('float64', numbers), dtype);
  }

  return {
    found,
    traits: new Map([
      [
        name,
        {
          ...axes,
          narrowsTo,
          rounded,
          timeUnit,
          ...(dtype !== info.dtype && narrowingFor([info])),
        },
      ],
      [name + VALID_SUFFIX, { ...axes, sharesPadValue: true }],
    ]),
    map(batch, fail) {
      const column = withNullItems(columnIn(batch, name), itemLength);
      if (given.mean) requireFeatures(column, batch.rows, fills.length);
      const { levels, values, shapes } = column;
      const observed = column.valid
        ? new Uint8Array(column.valid)
        : new Uint8Array(values.length).fill(1);
      const filled = staysWhole
        ? fillNulls(castValues(values, dtype), observed, scalarOf(dtype, filler))
        : filledFloats(column, observed, batch.rows, fail);
      for (let at = 0; at < observed.length; at++) found.filled += 1 - observed[at]!;
      return [
        { name, dtype, levels, shapes, values: filled },
        {
          name: name + VALID_SUFFIX,
          dtype: 'bool',
          levels,
          shapes,
          values: valuesOf('bool', observed),
        },
      ];
    },
    finish: () =>
      typeof filler === 'number'
        ? undefined
        : { mean: fills, learned: given.learned ?? (!given.mean && context.trainingMark) },
  };
}

export const fill = defineStep({
  name: 'fill',
  primitive: 'map',
  summary:
    'Replaces nulls and NaN by the value before, by the mean or by a number, and adds COL_valid, which is false there. A gap at the start takes the mean of the training split.',
  examples: ['fill: {column: x, with: forward}', 'fill: {column: x, with: 0}'],
  settings,
  shorthand: 'column',
  columns(names, { column }) {
    names.replace(column);
    names.add(column + VALID_SUFFIX);
  },
  learns: ['mean'],
  learnsNothing: (given) => typeof given.with === 'number',
  preparesOnAllRows: true,
  prepare: prepareFill,
});
