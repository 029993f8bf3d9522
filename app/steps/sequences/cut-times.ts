// Compares the times in a column with the times at which held-out splits start.
import { quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { partsOfUnit } from '../../columns/traits.js';
import { instantOf } from '../../values/iso-time.js';
import { checkValues } from '../check-values.js';
import type { StepContext } from '../context.js';
import { vectorOf } from '../expressions/vector.js';
import type { Fail } from '../kind.js';
import { checkedInstants, requireTimes } from './times.js';

export type Start = string | number | bigint;

/** Text is compared in nanoseconds, and numbers in their own unit. */
function valueOfStart(
  start: Start,
  split: string,
  info: ColumnInfo,
  { refusal }: StepContext,
): number | bigint {
  const name = quoted(info.name);
  const isText = info.dtype === 'string';
  if (typeof start !== 'string' && !isText)
    return info.dtype === 'float32' ? Math.fround(Number(start)) : start;
  const instant = instantOf(String(start));
  if (!instant)
    throw refusal(
      `${split} must be the ${isText ? 'ISO 8601 time, such as 2017-07-01,' : 'number'} in ${name} at which the split starts, and not ${quoted(String(start))}. For a count or a share of the last items, leave out by.`,
    );
  const nanoseconds = BigInt(instant.seconds) * 10n ** 9n + BigInt(instant.nanoseconds);
  if (isText) return nanoseconds;
  if (!info.timeUnit)
    throw refusal(
      `${name} holds numbers, so ${split} must be a number too. In seconds since 1970, ${start} is ${instant.seconds}.`,
    );
  const unit = partsOfUnit(info.timeUnit).nanoseconds;
  return nanoseconds / unit + BigInt(nanoseconds % unit > 0n);
}

/**
 * The function gives, for each value of the column, how many of the `starts` it has reached. A row
 * with a value that is missing, or is no time, is a bad row.
 */
export function periodFinder(
  starts: readonly (readonly [split: string, start: Start])[],
  info: ColumnInfo,
  context: StepContext,
): (column: Column, rows: number, fail: Fail) => Uint8Array {
  requireTimes(info, context, 'by');
  const bounds = starts.map(([split, start]) => valueOfStart(start, split, info, context));
  if (bounds.length > 1 && bounds[0]! >= bounds[1]!)
    throw context.refusal(
      `${starts[0]![0]} must start before ${starts[1]![0]}. Correct the times.`,
    );

  return (column, rows, fail) => {
    const { values, valid } = column;
    const periods = new Uint8Array(values.length);
    let isMissing = (at: number): boolean => valid?.[at] === 0;
    if (values.offsets) {
      const { seconds, nanoseconds } = checkedInstants(column, rows, fail);
      for (const bound of bounds as bigint[]) {
        const rest = ((bound % 10n ** 9n) + 10n ** 9n) % 10n ** 9n;
        const [whole, part] = [Number((bound - rest) / 10n ** 9n), Number(rest)];
        for (let at = 0; at < periods.length; at++)
          if (seconds[at]! > whole || (seconds[at] === whole && nanoseconds[at]! >= part))
            periods[at]!++;
      }
    } else {
      const numberAt = vectorOf(column).at;
      isMissing = (at) => Number.isNaN(numberAt(at) ?? NaN);
      for (const bound of bounds)
        for (let at = 0; at < periods.length; at++)
          if ((numberAt(at) as number) >= bound) periods[at]!++;
    }
    checkValues(
      column,
      rows,
      fail,
      isMissing,
      () => `${quoted(info.name)} lacks a time. Give it one, or filter the row out first.`,
    );
    return periods;
  };
}
