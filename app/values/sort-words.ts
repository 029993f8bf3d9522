// Turns numbers and times into signed 32-bit words that sort exactly as they do, for the addon's sort.
import { isFloat, sizeBytes } from '../columns/dtype.js';
import { valuesOf, type Values } from '../columns/values.js';
import { castValues, numbersOf } from './cast.js';
import { readInstants } from './iso-time.js';

const SIGN = 1 << 31;

/** The high and the low word of each 64-bit value. */
function halvesOf(data: Uint8Array): [high: Int32Array, low: Int32Array] {
  const words = numbersOf({ dtype: 'int32', length: data.length / 4, data }, 'int32');
  const [high, low] = [new Int32Array(words.length / 2), new Int32Array(words.length / 2)];
  for (let at = 0; at < high.length; at++) {
    low[at] = words[2 * at]!;
    high[at] = words[2 * at + 1]!;
  }
  return [high, low];
}

/** Makes unsigned words sort as signed ones. */
function flipSigns(words: Int32Array): Int32Array {
  for (let at = 0; at < words.length; at++) words[at]! ^= SIGN;
  return words;
}

function floatWords(values: Values): Int32Array[] {
  const [high, low] = halvesOf(castValues(values, 'float64').data);
  for (let at = 0; at < high.length; at++) {
    // -0 sorts as 0. The other bits of a negative float grow as it falls.
    if (high[at] === SIGN && low[at] === 0) high[at] = 0;
    if (high[at]! >= 0) continue;
    high[at]! ^= ~SIGN;
    low[at] = ~low[at]!;
  }
  return [high, flipSigns(low)];
}

/** The words of each value, the most significant first. Text must be ISO 8601 times. */
export function sortWords(values: Values): Int32Array[] {
  const { dtype } = values;
  if (values.offsets) {
    const { seconds, nanoseconds } = readInstants(values);
    return [...sortWords(castValues(valuesOf('float64', seconds), 'int64')), nanoseconds];
  }
  if (isFloat(dtype)) return floatWords(values);
  if (dtype === 'int32' || sizeBytes(dtype) < 4) return [numbersOf(values, 'int32')];
  const [high, low] = halvesOf((dtype === 'uint64' ? values : castValues(values, 'int64')).data);
  return [dtype === 'uint64' ? flipSigns(high) : high, flipSigns(low)];
}
