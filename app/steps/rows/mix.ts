// Repeats or leaves out training rows, so that each value of a column has its share of them.
import * as z from 'zod';
import { counted, grouped, listed, quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import { isFloat } from '../../columns/dtype.js';
import { countUp, differences, groupStarts, orderByGroup, pick } from '../../columns/vectors.js';
import { byName } from '../../config/forms.js';
import { mix as hash } from '../../profile/mix.js';
import { valueReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import { checkKeys } from '../keys.js';
import { columnName, defineStep, type RowsOfSplit } from '../kind.js';

const MOST_VALUES = 100_000;

const settings = z.strictObject({
  by: columnName.describe('the column whose values are mixed, such as a corpus or a class'),
  weights: z
    .union(
      [z.literal('equal'), byName(z.number().min(0))],
      'expected equal, or a number for each value, as in {web: 0.7, code: 0.3}',
    )
    .describe("each value's weight, or equal"),
  of: columnName
    .optional()
    .describe("makes the weights shares of this column's items or characters, and not of the rows"),
});

type Settings = z.output<typeof settings>;

/** The items of each row's list, or the code points of its text. */
function sizesOf({ levels, values }: Column): Int32Array {
  if (levels.length > 0) return differences(levels[0]!.offsets);
  const { data, offsets } = values;
  return countUp(values.length).map((row) => {
    let size = 0;
    for (let at = offsets![row]!; at < offsets![row + 1]!; at++)
      if ((data[at]! & 0xc0) !== 0x80) size++;
    return size;
  });
}

/** The rows of each value, in order, and what each row counts for. */
function rowsByValue(
  rows: RowsOfSplit,
  { by, of }: Settings,
  context: StepContext,
): { groups: Map<string, Int32Array>; sizes?: Int32Array } {
  const [count] = [...rows.splitRows.values()] as [number];
  const [codes, sizes] = [
    new Int32Array(count),
    of === undefined ? undefined : new Int32Array(count),
  ];
  const known = new Map<string, number>();
  let done = 0;
  for (const batch of rows.batches()) {
    if (of !== undefined) sizes!.set(sizesOf(columnIn(batch, of)), done);
    const valueAt = valueReader(columnIn(batch, by).values);
    for (let row = 0; row < batch.rows; row++) {
      const value = String(valueAt(row));
      if (!known.has(value)) known.set(value, known.size);
      codes[done++] = known.get(value)!;
    }
    if (known.size > MOST_VALUES)
      throw context.refusal(
        `${quoted(by)} has over ${counted(MOST_VALUES, 'distinct value')}. Choose another column.`,
      );
  }
  const [order, starts] = [orderByGroup(codes, known.size), groupStarts(codes, known.size)];
  const groups = new Map(
    [...known].map(([value, code]) => [value, order.subarray(starts[code], starts[code + 1])]),
  );
  return { groups, sizes };
}

function checkWeights(
  weights: ReadonlyMap<string, number>,
  values: readonly string[],
  by: string,
  { refusal }: StepContext,
): void {
  const unweighted = values.filter((value) => !weights.has(value));
  if (unweighted.length > 0)
    throw refusal(
      `${quoted(by)} also holds ${listed(unweighted.map(quoted))}. Give each a weight, which may be 0.`,
    );
  const absent = [...weights].find(([value, weight]) => weight > 0 && !values.includes(value));
  if (absent)
    throw refusal(
      `no training row has ${quoted(absent[0])} in ${quoted(by)}, which holds ${listed(values.map(quoted))}. Correct the weights.`,
    );
  if (![...weights.values()].some((weight) => weight > 0))
    throw refusal('all the weights are 0. Raise one.');
}

/**
 * Every row for each whole epoch, and then a random part of them. `sizeOf` says what a row counts
 * for, and the part comes as near to `rest` of that as it can.
 */
function repeat(
  rows: Int32Array,
  whole: number,
  rest: number,
  sizeOf: (row: number) => number,
  seed: number,
): Int32Array {
  const shuffled = rows.slice();
  let taken = 0;
  for (let left = rest; taken < rows.length; taken++) {
    const other = taken + (hash(seed, rows[taken]!) % (rows.length - taken));
    [shuffled[taken], shuffled[other]] = [shuffled[other]!, shuffled[taken]!];
    if (left <= sizeOf(shuffled[taken]!) / 2) break;
    left -= sizeOf(shuffled[taken]!);
  }
  const all = new Int32Array(whole * rows.length + taken);
  for (let epoch = 0; epoch < whole; epoch++) all.set(rows, epoch * rows.length);
  all.set(shuffled.subarray(0, taken).toSorted(), whole * rows.length);
  return all;
}

/** Spreads each list evenly over the result, and keeps its order. */
function interleave(lists: readonly Int32Array[]): Int32Array {
  const count = lists.reduce((sum, { length }) => sum + length, 0);
  const [rows, places] = [new Int32Array(count), new Int32Array(count)];
  let done = 0;
  for (const list of lists)
    for (const [at, row] of list.entries()) {
      rows[done] = row;
      places[done++] = ((at + 0.5) / list.length) * count;
    }
  return pick(rows, orderByGroup(places, count));
}

export const mix = defineStep({
  name: 'mix',
  primitive: 'sample',
  summary:
    'Repeats or leaves out training rows so that each value of a column has its share of them, and interleaves the values.',
  examples: [
    'mix: {by: corpus, weights: {web: 0.7, code: 0.3}, of: text}',
    'mix: {by: label, weights: equal}',
  ],
  settings,
  columns: (names, { by, of = by }) => names.read(by, of),
  prepare(given, context) {
    const { by, of } = given;
    const key = context.column(by);
    if (key.rank > 0 || isFloat(key.dtype) || key.dtype === 'bytes')
      throw context.unfit(key, 'single strings or integers');
    const measured = of === undefined ? undefined : context.column(of);
    if (measured?.rank === 0 && measured.dtype !== 'string')
      throw context.unfit(measured, 'lists or text', 'of');
    const epochs: Record<string, number> = {};
    return {
      cause: 'left-out',
      epochs,
      check: (batch, fail) => checkKeys(batch, [key], fail),
      sample(rows) {
        const { groups, sizes } = rowsByValue(rows, given, context);
        const values = [...groups.keys()];
        const weights =
          given.weights === 'equal' ? new Map(values.map((value) => [value, 1])) : given.weights;
        if (given.weights !== 'equal') checkWeights(weights, values, by, context);
        const sizeOf = (row: number): number => sizes?.[row] ?? 1;
        const parts = [...groups].map(([value, own]) => {
          const size = own.reduce((sum, row) => sum + sizeOf(row), 0);
          const weight = weights.get(value)!;
          if (size === 0 && weight > 0)
            throw context.refusal(
              `${quoted(of!)} is empty in every row of ${quoted(value)}. Give that the weight 0.`,
            );
          return { value, own, size, rate: weight && weight / size };
        });
        // The rates are scaled so that there are as many rows as before.
        const scale =
          parts.reduce((sum, { own }) => sum + own.length, 0) /
          parts.reduce((sum, { own, rate }) => sum + own.length * rate, 0);
        return interleave(
          parts.map(({ value, own, size, rate }) => {
            const times = rate * scale;
            const all = repeat(
              own,
              Math.floor(times),
              (times % 1) * size,
              sizeOf,
              context.config.seed,
            );
            const rounded = Number((all.length / own.length).toPrecision(4));
            Object.defineProperty(epochs, value, { value: rounded, enumerable: true });
            return all;
          }),
        );
      },
      finish() {
        const each = Object.entries(epochs)
          .toSorted((a, b) => b[1] - a[1])
          .map(([value, times]) => `${quoted(value)} ${times < 1000 ? times : grouped(times)}`);
        context.job.notice(
          `${context.label}: the epochs of each value of ${quoted(by)} are ${listed(each)}. Under 1, some of its rows are left out, and over 1, some are repeated.`,
        );
        return undefined;
      },
    };
  },
});
